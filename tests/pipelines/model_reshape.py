"""The cut under compactness and temporal, written from docs/cudasegtree.md. It has no min-size."""

from typing import NamedTuple

import numpy as np
from model_segtree import merge_round, to_lab
from scipy import ndimage, sparse
from scipy.sparse import csgraph

UNIT = 64
single = np.float32


class Memory(NamedTuple):
    labels: np.ndarray
    anchors: np.ndarray
    shapes: np.ndarray


def adjacent(plane):
    return np.append(plane[:, :-1], plane[:-1]), np.append(plane[:, 1:], plane[1:])


def connected_parts(*planes):
    a, b = adjacent(np.arange(planes[0].size).reshape(planes[0].shape))
    same = np.all([np.equal(*adjacent(plane)) for plane in planes], axis=0)
    graph = sparse.coo_matrix((np.ones(same.sum()), (a[same], b[same])), (planes[0].size,) * 2)
    return csgraph.connected_components(graph, directed=False)[1].reshape(planes[0].shape)


def sum_by(labels, values):
    return np.bincount(labels.ravel(), values.ravel()).astype(int)


def shapes_of(labels, lab):
    """A row for each label: L, a, b, x, y."""
    area = np.bincount(labels.ravel()).clip(1)
    colors = [(2 * sum_by(labels, lab[..., i]) + area) // (2 * area) for i in range(3)]
    centroid = [8 * sum_by(labels, place) // area for place in np.indices(labels.shape)[::-1]]
    return np.transpose(colors + centroid)


class Measure:
    def __init__(self, compactness, count, pixels):
        self.side = int((UNIT * compactness) ** 2)
        self.step = single(self.side) * single(count) / single(pixels) / single(64)

    def distance(self, a, b):
        squares = (a - b) ** 2
        spatial = self.step * squares[..., 3:].sum(axis=-1).astype(single)
        return squares[..., :3].sum(axis=-1) + spatial.astype(int)


def fine_pieces(lab, count, cell):
    level = merge_round(np.arange(lab[..., 0].size).reshape(lab.shape[:2]), lab)
    while (coarser := merge_round(level, lab)).max() + 1 >= 16 * count:
        level = coarser
    return connected_parts(level, *np.indices(level.shape) // cell)


def merge(labels, lab, count, measure, heirs):
    """Each pixel's region, named by the piece that was joined last."""
    while (surplus := len(np.unique(labels)) - count) > 0:
        shapes, area = shapes_of(labels, lab), np.bincount(labels.ravel())
        has_heir = np.isin(np.arange(len(area)), labels[heirs])
        a, b = np.hstack([adjacent(labels), adjacent(labels)[::-1]])
        a, b = np.array([a, b])[:, (area[a] < area[b]) | (area[a] == area[b]) & (a > b)]
        sizes = (area[a] * area[b]).astype(single) / (area[a] + area[b]).astype(single)
        weight = measure.distance(shapes[a], shapes[b]).astype(single) * sizes
        weight[has_heir[a] & has_heir[b]] *= 4

        picks = {}
        for cost, neighbour, region in sorted(zip(weight.view(np.uint32) >> 2, b, a, strict=True)):
            picks.setdefault(region, (cost, region, neighbour))
        parents = np.arange(len(area))
        quota = min(surplus, max(surplus // 2, count // 4) + 1)
        for _, region, neighbour in sorted(picks.values())[:quota]:
            parents[region] = neighbour
        while np.any(parents[labels] != labels):
            labels = parents[labels]
    return labels


def number(regions, pieces, heirs):
    """`heirs` maps an old number to its heir among the pieces."""
    count, area = len(np.unique(regions)), np.bincount(pieces.ravel())
    numbers = {}
    for old in sorted(heirs, key=lambda old: (area[heirs[old]], old)):
        if old < count:
            numbers[regions[pieces == heirs[old]][0]] = old
    free = iter(sorted(set(range(count)) - set(numbers.values())))
    numbers |= {region: next(free) for region in np.unique(regions) if region not in numbers}
    return np.vectorize(numbers.get)(regions)


def relax(labels, lab, measure, movable):
    ring_costs = np.array([[2, 3, 2], [3, 0, 3], [2, 3, 2]])
    sides = [1, 2, 1, 0], [2, 1, 0, 1]
    padded = np.pad(labels, 1, constant_values=-1)
    labels = padded[1:-1, 1:-1]
    visits = sorted(np.argwhere(movable).tolist(), key=lambda at: (at[0] % 2, at[1] % 2))
    for _ in range(2):
        shapes = shapes_of(labels, lab)
        for y, x in visits * 2:
            window = padded[y : y + 3, x : x + 3]
            candidates = [
                label for label in dict.fromkeys([labels[y, x], *window[sides]]) if label >= 0
            ]
            if len(candidates) == 1:
                continue
            arcs = ndimage.label((window == labels[y, x]) & (ring_costs > 0))[0]
            if len(set(arcs[sides]) - {0}) != 1:
                continue
            costs = measure.distance(np.r_[lab[y, x], 8 * x, 8 * y], shapes[candidates])
            costs += [measure.side // 10 * ring_costs[window != c].sum() for c in candidates]
            labels[y, x] = candidates[np.argmin(costs)]
    return labels


def shifted(plane, dx, dy):
    y, x = np.indices(plane.shape[:2])
    return plane[(y + dy).clip(0, len(plane) - 1), (x + dx).clip(0, plane.shape[1] - 1)]


def move(memory, lab):
    """The labels and anchors, and where they have moved. The picture is at least a tile large."""
    height, width = memory.labels.shape
    shifts = [(dx, dy) for dy in range(-7, 8) for dx in range(-7, 8)]
    lightness = np.array([shifted(memory.anchors[..., 0], *shift) for shift in shifts])
    steps = abs(np.array(shifts)).sum(axis=1)
    labels, anchors, moved = (
        memory.labels.copy(),
        memory.anchors.copy(),
        np.zeros(lab.shape[:2], bool),
    )
    for top in range(0, height, 16):
        for left in range(0, width, 16):
            y, x = min(top, height - 16), min(left, width - 16)
            now, before = lab[y : y + 16, x : x + 16, 0], lightness[:, y : y + 16, x : x + 16]
            difference = abs(now // 32 - before // 32).sum(axis=(1, 2))
            best = np.argmin(np.where(steps, 4 * difference + 400 + 16 * steps, 3 * difference))
            gain = np.clip(int(np.mean(now - before[best])), -2 * UNIT, 2 * UNIT)

            tile = np.s_[top : top + 16, left : left + 16]
            labels[tile] = shifted(memory.labels, *shifts[best])[tile]
            anchors[tile] = shifted(memory.anchors, *shifts[best])[tile]
            anchors[tile][..., 0] = (anchors[tile][..., 0] + gain).clip(0, 116 * UNIT)
            moved[tile] = steps[best] > 0
    return labels, anchors, moved


def follow(memory, lab, pieces, measure):
    """The labels and anchors after the revision, and where anything has moved or changed."""
    labels, anchors, moved = move(memory, lab)
    shapes = shapes_of(pieces, lab)
    drift, spread = (((lab - other) ** 2).sum(axis=2) for other in (anchors, shapes[pieces, :3]))
    changed = sum_by(pieces, drift - 4 * spread - 9 * UNIT**2) > 0

    around = np.array([shifted(labels, *at) for at in [(0, 0), (3, 0), (-3, 0), (0, 3), (0, -3)]])
    distances = measure.distance(shapes[pieces], memory.shapes[around])
    distances[1:] += 4 * UNIT**2
    for piece in np.flatnonzero(changed):
        inside = pieces == piece
        distance, label = min(zip(distances[:, inside].flat, around[:, inside].flat, strict=True))
        is_near = distance < 36 * UNIT**2 + measure.side // 2
        labels[inside] = label if is_near else len(memory.shapes) + piece
        anchors[inside] = lab[inside]
    return labels, anchors, moved | changed[pieces]


def cut_frames(pictures, count, compactness, first_plain_cut):
    """Each frame's labels, with metric=region and temporal=true."""
    memory, pixels = None, first_plain_cut.size
    side, measure = int(np.sqrt(pixels // count)), Measure(max(compactness, 5), count, pixels)
    for lab in map(to_lab, pictures):
        anchors, movable, heirs = lab, np.ones(lab.shape[:2], bool), {}
        pieces = fine_pieces(lab, count, np.clip(side // 4, 1, 16) if memory else side)
        if memory:
            labels, anchors, movable = follow(memory, lab, pieces, measure)
            pieces = connected_parts(labels)
            if pieces.max() + 1 < count:
                pieces = connected_parts(labels, memory.labels)
            for piece in np.argsort(np.bincount(pieces.ravel()), kind="stable"):
                heirs[labels[pieces == piece][0]] = piece
            heirs = {old: piece for old, piece in heirs.items() if old < len(memory.shapes)}

        labels = first_plain_cut
        if memory or compactness > 0:
            regions = merge(pieces, lab, count, measure, np.isin(pieces, list(heirs.values())))
            labels = number(regions, pieces, heirs)
        if compactness > 0:
            labels = relax(labels, lab, Measure(compactness, count, pixels), movable)
        memory = Memory(labels, anchors, shapes_of(labels, lab))
        yield labels
