"""Matching up to the sub-pixel fit, written from docs/cudasgm.md and not from the code."""

import numpy as np
from launching import HOLE

WINDOW = [(dx, dy) for dy in range(-3, 4) for dx in range(-4, 5) if dx or dy]
DIRECTIONS = [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, -1), (1, -1), (-1, 1)]
NEIGHBOURS = {
    "sparse": [(dx, dy) for dx, dy in WINDOW if (dx + dy) % 2 == 0],
    "full": WINDOW,
    "quadrants": [(dx, dy) for dx, dy in WINDOW if dx and dy],
    "symmetric": WINDOW[:31],
    "gradient": [(dx, dy) for dx, dy in WINDOW if (dx + dy) % 2 == 0 and abs(dx) != 3],
}
ABSENT = 1 << 20


def shifted(picture, dx, dy):
    """At each pixel, the one at (dx, dy) from it, with coordinates clamped to the picture."""
    y, x = np.indices(picture.shape)
    return picture[np.clip(y + dy, 0, y.max()), np.clip(x + dx, 0, x.max())]


def gradient_bits(view, bit_depth):
    g = sum(
        k * (shifted(view, 1, dy) - shifted(view, -1, dy)) for dy, k in [(-1, 1), (0, 2), (1, 1)]
    )
    thresholds = [t * 2 ** (bit_depth - 8) for t in (2, 5, 10, 20, 40)]
    return [g >= t for t in thresholds] + [g <= -t for t in thresholds]


def census_bits(view, settings):
    census = settings["census"]

    def is_darker(dx, dy):
        return shifted(view, dx, dy) < (shifted(view, -dx, -dy) if census == "symmetric" else view)

    more = gradient_bits(view, settings["bit-depth"]) if census == "gradient" else []
    return np.dstack([is_darker(*offset) for offset in NEIGHBOURS[census]] + more)


def matching_costs(left, right, settings, disparities):
    left, right = census_bits(left, settings), census_bits(right, settings)
    _, width, bits = left.shape

    def cost(disparity):
        x = np.arange(width) - disparity
        inside = (x >= 0) & (x < width)
        return np.where(inside, (left != right[:, x % width]).sum(axis=2), 2 * bits // 5)

    return np.dstack([cost(disparity) for disparity in disparities])


def adaptive_p2(difference, settings):
    p1, p2, edge = settings["p1"], settings["p2"], settings["p2-edge"]
    if edge == 0:
        return np.full_like(difference, p2)
    step = np.minimum(np.abs(difference) >> (settings["bit-depth"] - 8), 255)
    return np.maximum(p2 * edge // (edge + step), min(p1, p2))


def step_path(before, difference, settings):
    """What a path adds to the costs of the next pixels. The last axis is that of disparities."""
    least = before.min(axis=-1, keepdims=True)
    padded = np.pad(before, [(0, 0), (1, 1)], constant_values=ABSENT)
    step = np.minimum(padded[:, :-2], padded[:, 2:]) + settings["p1"]
    jump = least + adaptive_p2(difference, settings)[:, None]
    return np.minimum(np.minimum(before, step), jump) - least


def path_costs(costs, left, dx, dy, settings):
    if dy == 0:
        return path_costs(costs.swapaxes(0, 1), left.T, 0, dx, settings).swapaxes(0, 1)
    height, width = left.shape
    paths = costs.copy()
    x = np.arange(max(dx, 0), width + min(dx, 0))
    for y in range(height)[::dy][1:]:
        paths[y, x] += step_path(paths[y - dy, x - dx], left[y, x] - left[y - dy, x - dx], settings)
    return paths


def subpixel_offset(sums, winner):
    last = sums.shape[2] - 1
    below, best, above = (
        np.take_along_axis(sums, np.clip(winner + side, 0, last)[..., None], axis=2)[..., 0]
        for side in (-1, 0, 1)
    )
    slope = np.maximum(below, above) - best
    offset = (16 * np.abs(below - above) + slope) // np.maximum(2 * slope, 1)
    return np.where((winner == 0) | (winner == last), 0, np.where(below > above, offset, -offset))


def choose(sums, candidates, settings):
    """The disparity and confidence, from the sums of ascending candidates."""
    place, best = sums.argmin(axis=2), sums.min(axis=2)
    rival = np.where(np.abs(np.arange(len(candidates)) - place[..., None]) > 1, sums, ABSENT).min(
        axis=2
    )
    hole = (rival != ABSENT) & (rival * (100 - settings["uniqueness"]) < best * 100)
    confidence = np.where(rival == ABSENT, 255, 1 + 254 * (rival - best) // np.maximum(rival, 1))
    disparity = 16 * candidates[place]
    if settings["subpixel"]:
        has_neighbours = np.isin(candidates - 1, candidates) & np.isin(candidates + 1, candidates)
        disparity += subpixel_offset(sums, place) * has_neighbours[place]
    return np.where(hole, HOLE, disparity), np.where(hole, 0, confidence)


def match(left, right, settings):
    """The disparity and confidence of two grey views. The settings are cudasgm's properties."""
    left, right = left.astype(int), right.astype(int)
    disparities = np.arange(settings["num-disparities"]) + settings["min-disparity"]
    costs = matching_costs(left, right, settings, disparities)
    sums = sum(path_costs(costs, left, *step, settings) for step in DIRECTIONS[: settings["paths"]])
    return choose(sums, disparities, settings)
