"""Calibrates a stereo rig from views of a chessboard or a ChArUco board.

Show the board at 20 or more places, distances and angles, and into the corners of the picture.
With cameras, hold it still at each place; Ctrl-C solves with the pairs so far.
"""

import argparse
import re
from pathlib import Path

from .options import import_extra
from .views import add_view_arguments

METRES = {"mm": 0.001, "cm": 0.01, "m": 1, "in": 0.0254}


def read_size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,4})[xX](\d{1,4})", text)
    if not match or min(map(int, match.groups())) < 3:
        raise argparse.ArgumentTypeError(f"{text} must be two numbers from 3 up, as in 9x6")
    return int(match[1]), int(match[2])


def read_length(text: str) -> float:
    match = re.fullmatch(r"(\d*\.?\d+) ?(mm|cm|m|in)", text)
    if not match or float(match[1]) == 0:
        raise argparse.ArgumentTypeError(
            f"{text} must be a length with its unit, as in 25mm, 2.5cm or 1in"
        )
    return float(match[1]) * METRES[match[2]]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_view_arguments(parser)
    parser.add_argument(
        "--board",
        type=read_size,
        required=True,
        metavar="9x6",
        help="a chessboard's inner corners, or a ChArUco board's squares, across and down",
    )
    parser.add_argument(
        "--square",
        type=read_length,
        required=True,
        metavar="25mm",
        help="the side of a square, as printed",
    )
    parser.add_argument(
        "--marker",
        type=read_length,
        metavar="18mm",
        help="the side of a marker, for a ChArUco board",
    )
    parser.add_argument("--dictionary", default="4X4_50", help="the markers' dictionary (4X4_50)")
    parser.add_argument(
        "--legacy-pattern", action="store_true", help="for a ChArUco board from OpenCV before 4.6"
    )
    parser.add_argument(
        "--fisheye", action="store_true", help="for lenses that see more than about 110 degrees"
    )
    parser.add_argument(
        "--size", type=read_size, metavar="1280x720", help="what cameras are to capture"
    )
    parser.add_argument(
        "--pairs",
        type=int,
        choices=range(5, 201),
        default=40,
        metavar="COUNT",
        help="the most pairs to use (40)",
    )
    parser.add_argument(
        "-o", "--output", type=Path, default=Path("rig.yaml"), help="the file to write (rig.yaml)"
    )


def run(options: argparse.Namespace) -> None:
    import_extra(".calibration_run", "'opencv-python-headless>=4.8,<5'").run(options)
