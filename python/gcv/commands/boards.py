"""Finds a printed board in a picture."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from ..errors import SettingsError

# Fewer do not pin a board's pose down.
MIN_CORNERS = 8


@dataclass
class Sighting:
    """A board's corners in both views."""

    name: str
    # In metres, on the board.
    points: NDArray[np.float32]
    views: NDArray[np.float32]


class Chessboard:
    def __init__(self, size: tuple[int, int], square: float) -> None:
        """`size` counts the inner corners."""
        self.size = size
        rows, columns = np.indices(size[::-1]).reshape(2, -1)
        self.points = (square * np.column_stack([columns, rows, 0 * rows])).astype(np.float32)

    def find(self, gray: NDArray[np.uint8]) -> dict[int, Any]:
        """The place of each corner, by its number."""
        flags = (
            cv2.CALIB_CB_ADAPTIVE_THRESH | cv2.CALIB_CB_NORMALIZE_IMAGE | cv2.CALIB_CB_FAST_CHECK
        )
        is_found, corners = cv2.findChessboardCorners(gray, self.size, flags=flags)
        if not is_found:
            return {}
        # A window that reached the next corner would be drawn towards it.
        grid = corners.reshape(*self.size[::-1], 2)
        side = min(np.linalg.norm(np.diff(grid, axis=axis), axis=2).min() for axis in (0, 1))
        reach = int(np.clip(side / 4, 2, 11))
        end = (cv2.TERM_CRITERIA_EPS | cv2.TERM_CRITERIA_MAX_ITER, 50, 0.001)
        return dict(
            enumerate(cv2.cornerSubPix(gray, corners, (reach, reach), (-1, -1), end).reshape(-1, 2))
        )


class Charuco(Chessboard):
    def __init__(
        self,
        squares: tuple[int, int],
        square: float,
        marker: float,
        dictionary: str,
        is_legacy: bool,
    ) -> None:
        super().__init__((squares[0] - 1, squares[1] - 1), square)
        if not hasattr(cv2.aruco.__dict__.get("CharucoBoard"), "setLegacyPattern"):
            raise SettingsError(
                "ChArUco needs OpenCV 4.8. Install it with: pip install "
                "'opencv-python-headless>=4.8,<5'"
            )
        name = "DICT_" + dictionary.upper().removeprefix("DICT_")
        if not hasattr(cv2.aruco, name):
            raise SettingsError(
                f"OpenCV has no dictionary {dictionary}. Its names look like 4X4_50"
            )
        if marker >= square:
            raise SettingsError("--marker must be smaller than --square")
        board = cv2.aruco.CharucoBoard(
            squares, square, marker, cv2.aruco.getPredefinedDictionary(getattr(cv2.aruco, name))
        )
        board.setLegacyPattern(is_legacy)
        self.detector = cv2.aruco.CharucoDetector(board)

    def find(self, gray: NDArray[np.uint8]) -> dict[int, Any]:
        corners, numbers, _, _ = self.detector.detectBoard(gray)
        return (
            {}
            if numbers is None
            else dict(zip(numbers.ravel(), corners.reshape(-1, 2), strict=True))
        )


def sight(board: Chessboard, name: str, pictures: list[NDArray[np.uint8]]) -> Sighting | str:
    """The board in two grey views, or what is wrong with them."""
    found = []
    for side, picture in zip(("left", "right"), pictures, strict=True):
        found.append(board.find(picture))
        if not found[-1]:
            return f"no board in the {side} view"
    common = sorted(found[0].keys() & found[1].keys())
    points = board.points[common]
    if len(common) < MIN_CORNERS or np.linalg.matrix_rank(points - points[0], 1e-5) < 2:
        return "too little of the board in both views"
    views = np.array([[corners[number] for number in common] for corners in found], np.float32)
    # A chessboard looks the same when it is turned, so its corners can be numbered from another
    # one.
    left, right = (views - views.mean(axis=1, keepdims=True)).astype(float) @ (1, 1j)
    if abs(np.angle(np.vdot(left, right))) > np.pi / 4:
        return "the board was found upside down in one view"
    return Sighting(name, points, views)
