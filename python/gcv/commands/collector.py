"""Chooses the pairs to calibrate from, and tells how much of the picture they cover."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from .boards import Sighting

GRID = (8, 6)
# As shares of the picture's width: a board that has moved less is no new view of it, and one that
# moves more from frame to frame is not held still.
NEW_PLACE, STILL = 0.02, 0.002


def outline(sighting: Sighting) -> NDArray[np.float32]:
    """Where the board is, whichever of its corners were found."""
    return np.asarray(np.percentile(sighting.views[0], (0, 25, 50, 75, 100), axis=0), np.float32)


@dataclass
class Collector:
    """Two cameras need not expose at once, so with `needs_stillness` the board must stand still."""

    size: tuple[int, int]
    needs_stillness: bool
    sightings: list[Sighting] = field(default_factory=list)
    reasons: Counter[str] = field(default_factory=Counter)
    last: Sighting | None = None

    def _distance(self, first: Sighting, second: Sighting) -> float:
        return float(abs(outline(first) - outline(second)).max()) / self.size[0]

    def add(self, found: Sighting | str) -> str | None:
        """Why it is left out, if it is."""
        last, self.last = self.last, None if isinstance(found, str) else found
        if isinstance(found, str):
            reason = found
        elif self.needs_stillness and (not last or self._distance(found, last) > STILL):
            reason = "the board is moving"
        elif any(self._distance(found, other) < NEW_PLACE for other in self.sightings):
            reason = "the board has been there before"
        else:
            self.sightings.append(found)
            return None
        self.reasons[reason] += 1
        return reason


def coverage(sightings: list[Sighting], size: tuple[int, int]) -> NDArray[np.bool_]:
    """For each view, which cells of the grid have had a corner."""
    covered = np.zeros((2, *GRID[::-1]), bool)
    for sighting in sightings:
        for cells, corners in zip(covered, sighting.views, strict=True):
            x, y = np.clip(corners / size * GRID, 0, np.subtract(GRID, 1)).astype(int).T
            cells[y, x] = True
    return covered


def draw_coverage(covered: NDArray[np.bool_]) -> str:
    return "\n".join(
        "  " + "    ".join("".join("##" if cell else ". " for cell in row) for row in rows)
        for rows in covered.swapaxes(0, 1)
    )
