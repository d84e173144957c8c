"""Disparity refinement by planes, written from docs/cudapermuto.md and not from the code."""

import itertools
from typing import NamedTuple

import numpy as np
from launching import HOLE

RAYS = [(u, v) for u in range(-2, 3) for v in range(-2, 3) if np.gcd(u, v) == 1]


class Plane(NamedTuple):
    disparity: int
    slope_x: int
    slope_y: int
    support: int

    def at(self, dx, dy):
        return (self.disparity + self.slope_x * dx + self.slope_y * dy + 32) >> 6


def towards_zero(dividend, divisor):
    return int(np.sign(dividend)) * (abs(int(dividend)) // int(divisor))


def fit_once(plane, taps, tolerance):
    i, j, disparity, weight, halvings = taps
    z = disparity - plane.at(4 * i, 4 * j)
    t = weight * np.maximum(tolerance - abs(z), 0) >> halvings

    def total(u):
        return int(np.sum(t * u))

    def covariance(u, v):
        return towards_zero(256 * (total(1) * total(u * v) - total(u) * total(v)), total(1) ** 2)

    support = 1 + total(1) * (256 // tolerance) // int(np.sum(256 >> halvings))
    if total(1) == 0:
        return plane._replace(support=support)

    a, b, e = covariance(i, i) + 16, covariance(j, j) + 16, covariance(i, j)
    iz, jz = covariance(i, z), covariance(j, z)
    slope_x, slope_y = (
        min(max(slope + towards_zero(16 * change, a * b - e * e), -2048), 2048)
        for slope, change in [(plane.slope_x, iz * b - jz * e), (plane.slope_y, jz * a - iz * e)]
    )
    tilt = (slope_x - plane.slope_x) * total(i) + (slope_y - plane.slope_y) * total(j)
    shift = towards_zero(64 * total(z) - 4 * tilt, total(1))
    return Plane(plane.disparity + shift, slope_x, slope_y, support)


def choose(votes):
    total = sum(weight for _, weight in votes)
    running = itertools.accumulate(sorted(votes), lambda a, b: (b[0], a[1] + b[1]))
    return next(disparity for disparity, below in running if 100 * below >= 40 * total)


def run_around(line, at):
    """The first and last place of the run of true values that holds this one."""
    breaks = np.flatnonzero(~np.r_[False, line, False]) - 1
    return breaks[breaks < at].max() + 1, breaks[breaks > at].min() - 1


class Refiner:
    def __init__(self, guide, disparity, confidence):
        """The guide is 8-bit RGB or grey."""
        self.guide = np.broadcast_to(np.atleast_3d(guide), (*disparity.shape, 3)).astype(int)
        self.disparity = disparity.astype(int)
        self.is_hole = disparity == HOLE
        self.is_black = np.rint(self.guide @ [0.299, 0.587, 0.114]) == 0
        self.weight = np.where(self.is_hole, 0, np.minimum(confidence.astype(int), 128) + 1)

        nodes = [(x, y) for y, x in np.ndindex(disparity.shape) if x % 2 == y % 2 == 0]
        self.fitted = {(x, y): self.fit(x, y) for x, y in nodes if not self.is_hole[y, x]}
        self.filled = {node: self.fitted.get(node) or self.fill(*node) for node in nodes}
        self.planes = {node: self.settle(*node) for node in nodes if self.filled[node]}

    def holds(self, x, y):
        height, width = self.disparity.shape
        return (x >= 0) & (x < width) & (y >= 0) & (y < height)

    def difference(self, x, y, other_x, other_y):
        return abs(self.guide[y, x] - self.guide[other_y, other_x]).sum(axis=-1)

    def fit(self, x, y):
        i, j = np.mgrid[-5:6, -5:6]
        inside = self.holds(x + 4 * i, y + 4 * j)
        i, j = i[inside], j[inside]
        tap_x, tap_y = x + 4 * i, y + 4 * j
        halvings = np.minimum(self.difference(x, y, tap_x, tap_y) // 8, 16)
        taps = i, j, self.disparity[tap_y, tap_x], self.weight[tap_y, tap_x], halvings
        return fit_once(
            fit_once(Plane(64 * int(self.disparity[y, x]), 0, 0, 0), taps, 64), taps, 32
        )

    def vote_weight(self, plane, node, x, y):
        return plane.support << (7 - min(self.difference(x, y, *node) // 16, 7))

    def cast(self, x, y, u, v):
        t, probe = 1, 1
        while self.holds(*(node := (x + 2 * t * u, y + 2 * t * v))):
            plane = self.fitted.get(node)
            if plane and plane.support >= 24:
                offset = np.clip([x - node[0], y - node[1]], -64, 64)
                return plane.at(*offset), -(-self.vote_weight(plane, node, x, y) // probe)
            t, probe = t + 1 + t // 4, probe + 1
        return None

    def fill(self, x, y):
        votes = [vote for ray in RAYS if (vote := self.cast(x, y, *ray))]
        return Plane(64 * choose(votes), 0, 0, 6) if votes else None

    def hear(self, planes, x, y, reach):
        """The disparity, weight and support of each vote."""
        for dx, dy in itertools.product(range(-reach, reach + 1), repeat=2):
            node = x - dx, y - dy
            if plane := planes.get(node):
                yield plane.at(dx, dy), self.vote_weight(plane, node, x, y), plane.support

    def settle(self, x, y):
        votes = list(self.hear(self.filled, x, y, 4))
        chosen = choose([vote[:2] for vote in votes])
        if abs(chosen - self.filled[x, y].at(0, 0)) <= 32:
            return self.filled[x, y]
        return Plane(64 * chosen, 0, 0, max(vote[2] for vote in votes if vote[0] == chosen))

    def stays_hole(self, x, y, max_fill):
        widths = []
        for line, at in [(np.s_[y], x), (np.s_[:, x], y)]:
            black = self.is_black[line]
            if black[: at + 1].all() or black[at:].all():
                return True
            first, last = run_around(self.is_hole[line], at)
            widths.append(last - first + 1)
        return 0 <= max_fill < min(widths)

    def pick(self, x, y, limits, max_fill):
        if self.is_hole[y, x] and self.stays_hole(x, y, max_fill):
            return HOLE
        votes = [] if self.is_hole[y, x] else [(self.disparity[y, x], 128 * self.weight[y, x])]
        votes += [vote[:2] for vote in self.hear(self.planes, x, y, 2)]
        if not votes:
            return HOLE

        chosen = choose(votes)
        disparities, weights = np.array([vote for vote in votes if abs(vote[0] - chosen) <= 32]).T
        return np.clip((disparities @ weights + weights.sum() // 2) // weights.sum(), *limits)


def refine(guide, disparity, confidence, settings, max_fill):
    """The new disparity and confidence. The settings are cudasgm's properties."""
    refiner = Refiner(guide, disparity, confidence)
    limits = 16 * (settings["min-disparity"] + np.array([0, settings["num-disparities"] - 1]))
    refined = np.reshape(
        [refiner.pick(x, y, limits, max_fill) for y, x in np.ndindex(disparity.shape)],
        disparity.shape,
    )
    guessed = (disparity == HOLE) | (abs(refined - disparity) > 16)
    return refined, np.where(refined == HOLE, 0, np.where(guessed, 1, confidence))
