"""The lattice and disparity refinement, written from docs/cudapermuto.md and not from the code."""

import numpy as np
from launching import HOLE
from model_sgm import shifted


def enclosing_simplices(features):
    """Each point's n + 1 vertices and their barycentric weights, by Adams, Baek and Davis."""
    n = features.shape[1]
    i, axes = np.arange(n), np.arange(n + 1)
    scaled = features * (n + 1) * np.sqrt(2 / (3 * (i + 1) * (i + 2)))
    embedded = scaled @ (np.tri(n, n + 1) - np.eye(n, n + 1, 1) * (i + 1)[:, None])

    nearest = np.rint(embedded / (n + 1)).astype(int)
    rank = np.argsort(np.argsort(nearest * (n + 1) - embedded, kind="stable"))
    wraps, rank = np.divmod(rank + nearest.sum(axis=1, keepdims=True), n + 1)
    origin = (nearest - wraps) * (n + 1)

    gaps = np.diff(np.sort(embedded - origin)) / (n + 1)
    weights = np.column_stack([1 - gaps.sum(axis=1), gaps])
    k = axes[:, None]
    return origin[:, None] + k - (n + 1) * (rank[:, None] > n - k), weights


def lattice_filter(features, values):
    n = features.shape[1]
    corners, weights = enclosing_simplices(features)
    vertices, touched = np.unique(corners.reshape(-1, n + 1), axis=0, return_inverse=True)
    touched = touched.reshape(weights.shape)
    numbers = {tuple(vertex): number for number, vertex in enumerate(vertices.tolist())}

    def find(places):
        return [numbers.get(tuple(place), -1) for place in places.tolist()]

    # The last row stays zero, and stands for the vertices that no point touches.
    sums = np.zeros((len(vertices) + 1, values.shape[1]))
    np.add.at(sums, touched, weights[..., None] * values[:, None])
    for step in (n + 1) * np.eye(n + 1, dtype=int) - 1:
        sums[:-1] += (sums[find(vertices + step)] + sums[find(vertices - step)]) / 2
    return (weights[..., None] * sums[touched]).sum(axis=1) / (1 + 2.0**-n)


def filtered_mean(features, values, weights):
    def per_pixel(planes):
        return np.dstack(planes).reshape(values.size, -1)

    total, weight = lattice_filter(per_pixel(features), per_pixel([weights * values, weights])).T
    return (total / weight).reshape(values.shape)


def neighbours(picture, k):
    return [shifted(picture, *offset) for offset in [(-k, 0), (k, 0), (0, -k), (0, k)]]


def fill_holes(disparity, min_disparity):
    filled = disparity.copy()
    for y, x in np.argwhere(disparity == HOLE):
        sides = disparity[y, x::-1], disparity[y, x:]
        nearest = [match for side in sides for match in side[side != HOLE][:1]]
        filled[y, x] = min(nearest, default=16 * min_disparity)
    return filled


def refine(guide, disparity, confidence, min_disparity, sigma_space, sigma_color):
    """The new disparity, before it is rounded, and the new confidence. The guide has 8 bits."""
    disparity, weights = disparity.astype(int), confidence + 3.0
    position = [axis / sigma_space for axis in np.indices(disparity.shape)[::-1]]
    color = guide / (sigma_color * 255)

    filled = fill_holes(disparity, min_disparity)
    widened = filled > np.min(neighbours(filled, 3), axis=0) + 32
    vote = np.rint(filtered_mean([*position, color], filled, weights / np.where(widened, 2, 1)))

    around = [filled, *neighbours(filled, 3), *neighbours(filled, 7)]
    low, high = np.min(around, axis=0), np.max(around, axis=0)
    moves = np.abs(vote - filled) > np.minimum(vote - low, high - vote) + 5
    surface = np.where(moves, np.where(vote - low < high - vote, low, high), filled)

    refined = filtered_mean([*position, color / 2, surface / 24], surface, weights)
    guessed = (disparity == HOLE) | (np.abs(np.rint(refined) - disparity) > 16)
    return refined, np.where(guessed, 1, confidence)
