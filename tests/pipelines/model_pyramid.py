"""search=pyramid, written from docs/cudasgm.md and not from the code."""

import numpy as np
from launching import HOLE
from model_sgm import choose, matching_costs, step_path

TILE, CANDIDATES, LEAD, MARGIN = 32, 32, 16, 8
SPREAD = [1, 1, 2, 3, 4, 8, 24, 48, 64, 48, 24, 8, 4, 3, 2, 1, 1]
NO_GUIDE = -9


def halve(view):
    even = np.pad(view.astype(int), [(0, side % 2) for side in view.shape], "edge")
    return (even[::2, ::2] + even[1::2, ::2] + even[::2, 1::2] + even[1::2, 1::2] + 2) // 4


def guide_settings(settings):
    halved = {key: (settings[key] + 1) // 2 for key in ("min-disparity", "num-disparities")}
    return (
        settings | halved | {"subpixel": True, "lr-check": True, "median": True, "speckle-size": 0}
    )


def choose_candidates(guide, top, left, count):
    rows, columns = (
        np.clip(np.arange(first - MARGIN, first + TILE + MARGIN, 2), 0, side - 1)
        for first, side in zip((top, left), guide.shape, strict=True)
    )
    votes = guide[np.ix_(rows, columns)]
    scores = np.convolve(np.bincount(votes[votes != NO_GUIDE], minlength=count), SPREAD, "same")
    return np.sort(np.argsort(-scores, kind="stable")[:CANDIDATES]) if scores.any() else None


def run_down(costs, view, guide, candidates, first, end, settings):
    """The path that runs down to the rows from first to end."""
    start = max(first - LEAD, 0)
    path = [costs[start]]
    if start > 0:
        seed = np.where(abs(candidates - guide[start - 1][:, None]) <= 1, 0, 255)
        path = [costs[start] + step_path(seed, view[start] - view[start - 1], settings)]
    for y in range(start + 1, end):
        path.append(costs[y] + step_path(path[-1], view[y] - view[y - 1], settings))
    return np.array(path[max(first, 0) - start :])


def sum_columns(arrays, candidates, top, left, settings):
    """The sum of the two vertical paths over a tile."""
    arrays, height = [a[:, left : left + TILE] for a in arrays], len(arrays[0])
    down = run_down(*arrays, candidates, top, min(top + TILE, height), settings)
    up = run_down(
        *(a[::-1] for a in arrays), candidates, height - top - TILE, height - top, settings
    )
    return down + up[::-1]


def match(left, right, half_disparity, settings):
    """The disparity and confidence of two grey views, given the result at half size."""
    left, lowest, count = left.astype(int), settings["min-disparity"], settings["num-disparities"]
    half = (
        half_disparity.astype(int).repeat(2, axis=0).repeat(2, axis=1)[: len(left), : left.shape[1]]
    )
    guide = np.where(half == HOLE, NO_GUIDE, np.clip((half + 4) // 8 - lowest, 0, count - 1))
    costs = matching_costs(left, right.astype(int), settings, np.arange(count) + lowest)
    results = np.full((2, *left.shape), [[[HOLE]], [[0]]])
    for y, x in TILE * np.argwhere(np.ones_like(left[::TILE, ::TILE])):
        candidates = choose_candidates(guide, y, x, count)
        if candidates is not None:
            arrays = costs[..., candidates], left, guide
            across = sum_columns([a.swapaxes(0, 1) for a in arrays], candidates, x, y, settings)
            sums = sum_columns(arrays, candidates, y, x, settings) + across.swapaxes(0, 1)
            results[:, y : y + TILE, x : x + TILE] = choose(sums, candidates + lowest, settings)
    return results
