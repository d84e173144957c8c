"""From sightings of a board to a rig's calibration. OpenCV does the solving."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from .boards import Sighting

Matrix = NDArray[Any]
Size = tuple[int, int]

MIN_PAIRS = 5
# A pair is dropped if its error is over this many pixels, and this many times the median.
GOOD_ERROR, OUTLIER_FACTOR = 0.5, 4
_END = (cv2.TERM_CRITERIA_EPS | cv2.TERM_CRITERIA_MAX_ITER, 100, 1e-9)


@dataclass
class Lens:
    matrix: Matrix
    distortion: Matrix
    is_fisheye: bool

    @property
    def model(self) -> Any:
        return cv2.fisheye if self.is_fisheye else cv2

    def undistort(self, pixels: Matrix) -> Matrix:
        return np.asarray(self.model.undistortPoints(pixels[:, None], self.matrix, self.distortion))

    def project(self, points: Matrix) -> Matrix:
        pixels, _ = self.model.projectPoints(
            points[:, None], np.zeros(3), np.zeros(3), self.matrix, self.distortion
        )
        return np.asarray(pixels[:, 0])

    def locate(self, points: Matrix, pixels: Matrix) -> Matrix:
        """The 4x4 transform from the board to this camera."""
        _, turn, shift = cv2.solvePnP(points, self.undistort(pixels), np.eye(3), None)
        return as_transform(cv2.Rodrigues(turn)[0], shift)


@dataclass
class Rig:
    size: Size
    lenses: list[Lens]
    # 4x4, from the left camera to the right one.
    transform: Matrix

    def errors(self, sightings: list[Sighting]) -> Matrix:
        """For each pair, how far its corners are from where the rig has them, in pixels."""
        result = []
        for sighting in sightings:
            pose = self.lenses[0].locate(sighting.points, sighting.views[0])
            places = [
                lens.project(sighting.points @ to[:3, :3].T + to[:3, 3])
                for lens, to in zip(self.lenses, (pose, self.transform @ pose), strict=True)
            ]
            result.append(np.sqrt(2 * np.mean((places - sighting.views) ** 2)))
        return np.array(result)

    def as_yaml(self) -> str:
        file = cv2.FileStorage(".yaml", cv2.FILE_STORAGE_WRITE | cv2.FILE_STORAGE_MEMORY)
        file.write("image_width", self.size[0])
        file.write("image_height", self.size[1])
        file.write("unit", "m")
        file.write("distortion_model", "fisheye" if self.lenses[0].is_fisheye else "plumb_bob")
        for number, lens in enumerate(self.lenses, 1):
            file.write(f"K{number}", lens.matrix)
            file.write(f"D{number}", lens.distortion.reshape(1, -1))
        file.write("R", self.transform[:3, :3])
        file.write("T", self.transform[:3, 3:])
        return str(file.releaseAndGetString())


def as_transform(rotation: Matrix, shift: Matrix) -> Matrix:
    return np.block([[rotation, shift.reshape(3, 1)], [np.eye(1, 4, 3)]])


def solve_lens(sightings: list[Sighting], side: int, size: Size, is_fisheye: bool) -> Lens:
    points, pixels = [s.points for s in sightings], [s.views[side] for s in sightings]
    if is_fisheye:
        flags = cv2.fisheye.CALIB_RECOMPUTE_EXTRINSIC | cv2.fisheye.CALIB_FIX_SKEW
        rows = [[array[None].astype(float) for array in arrays] for arrays in (points, pixels)]
        result = cv2.fisheye.calibrate(*rows, size, None, None, flags=flags, criteria=_END)
    else:
        result = cv2.calibrateCamera(points, pixels, size, None, None)
    return Lens(result[1], result[2], is_fisheye)


def guess_rig(sightings: list[Sighting], size: Size, is_fisheye: bool) -> Rig:
    """With the one pair's transform that suits most of the others, so that bad pairs stand out."""
    lenses = [solve_lens(sightings, side, size, is_fisheye) for side in (0, 1)]
    poses = [
        [lens.locate(s.points, view) for lens, view in zip(lenses, s.views, strict=True)]
        for s in sightings
    ]
    rigs = [Rig(size, lenses, right @ np.linalg.inv(left)) for left, right in poses]
    return min(rigs, key=lambda rig: float(np.median(rig.errors(sightings))))


def refine_rig(guess: Rig, sightings: list[Sighting]) -> Rig:
    points = [s.points for s in sightings]

    if guess.lenses[0].is_fisheye:
        # OpenCV's own function for two fisheyes needs the whole board in every view.
        rays = [
            [lens.undistort(s.views[side]) for s in sightings]
            for side, lens in enumerate(guess.lenses)
        ]
        result = cv2.stereoCalibrate(
            points,
            *rays,
            np.eye(3),
            None,
            np.eye(3),
            None,
            guess.size,
            flags=cv2.CALIB_FIX_INTRINSIC,
            criteria=_END,
        )
        return Rig(guess.size, guess.lenses, as_transform(*result[5:7]))
    pixels = [[s.views[side] for s in sightings] for side in (0, 1)]
    starts = [array.copy() for lens in guess.lenses for array in (lens.matrix, lens.distortion)]
    result = cv2.stereoCalibrate(
        points, *pixels, *starts, guess.size, flags=cv2.CALIB_USE_INTRINSIC_GUESS, criteria=_END
    )
    return Rig(
        guess.size,
        [Lens(result[i], result[i + 1], False) for i in (1, 3)],
        as_transform(*result[5:7]),
    )


def find_outliers(rig: Rig, sightings: list[Sighting]) -> dict[str, float]:
    errors = np.nan_to_num(rig.errors(sightings), nan=np.inf)
    limit = max(GOOD_ERROR, OUTLIER_FACTOR * np.median(errors))
    return {s.name: error for s, error in zip(sightings, errors, strict=True) if error > limit}


def solve(sightings: list[Sighting], size: Size, is_fisheye: bool) -> tuple[Rig, dict[str, float]]:
    """The rig, and the errors of the pairs that it leaves out."""
    dropped: dict[str, float] = {}
    while len(kept := [s for s in sightings if s.name not in dropped]) >= MIN_PAIRS:
        try:
            rig = guess_rig(kept, size, is_fisheye)
            guess_outliers = find_outliers(rig, kept)
            rig = refine_rig(rig, [s for s in kept if s.name not in guess_outliers])
        except cv2.error as error:
            raise InputError(
                "OpenCV could not solve for the lenses. Show the board nearer and at more angles, "
                f"and check --fisheye. It said: {error.err}"
            ) from error
        if not (outliers := find_outliers(rig, kept)):
            return rig, dropped
        dropped |= outliers
    raise InputError(
        f"Only {len(kept)} pairs show the board well, but at least {MIN_PAIRS} are needed, and 20 "
        "are better. Check --board, which counts the inner corners of a chessboard"
    )
