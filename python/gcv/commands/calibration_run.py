"""The course of `gcv calibrate`. It needs OpenCV, so it is imported only when it runs."""

import argparse
from contextlib import suppress
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image
from tqdm import tqdm

from ..calibration import Calibration
from ..errors import InputError, SettingsError
from ..pipeline import Pipeline
from ..stereo import Rectifier
from . import inspect, solver
from .boards import Charuco, Chessboard, sight
from .collector import Collector, coverage, draw_coverage
from .views import Views

# The matcher only pairs the frames here, and puts them side by side.
PAIRER = "backend=cpu num-disparities=1 alignment=off speckle-size=0 output=rectified"
ENOUGH_COVERAGE = 0.7
LINE_SPACING, LINE_COLOR = 32, (0, 255, 0)


def make_board(options: argparse.Namespace) -> Chessboard:
    if options.marker:
        return Charuco(
            options.board,
            options.square,
            options.marker,
            options.dictionary,
            options.legacy_pattern,
        )
    return Chessboard(options.board, options.square)


def collect(
    views: Views, board: Chessboard, limit: int
) -> tuple[Collector, dict[str, NDArray[Any]]]:
    """The sightings, and the pictures of the first few. Ctrl-C ends the collecting."""
    collector = None
    pictures: dict[str, NDArray[Any]] = {}
    progress = tqdm(views.match(PAIRER, {}, Pipeline.pull_frame), total=views.count, unit="pair")
    with suppress(KeyboardInterrupt), progress:
        for name, frame in progress:
            pair = np.hsplit(frame.picture[..., :3], 2)
            size = pair[0].shape[1::-1]
            collector = collector or Collector((size[0], size[1]), views.kind == "camera")
            if size != collector.size:
                raise InputError(f"{name} is {size[0]}x{size[1]}, unlike the pictures before it")
            reason = collector.add(
                sight(board, name, [cv2.cvtColor(view, cv2.COLOR_RGB2GRAY) for view in pair])
            )
            if reason and views.kind == "picture":
                progress.write(f"Left out {name}: {reason}")
            if not reason and len(pictures) < solver.MIN_PAIRS:
                pictures[name] = frame.picture[..., :3]
            kept = len(collector.sightings)
            covered = coverage(collector.sightings, collector.size).mean()
            progress.set_postfix_str(
                f"{kept} kept, {covered:.0%} covered, {reason or 'got it'}", refresh=False
            )
            if views.kind == "camera" and kept == limit:
                break
    if not collector:
        raise InputError("There were no pairs of frames")
    for reason, count in collector.reasons.items() if views.kind != "picture" else ():
        print(f"Left out {count} pairs: {reason}")
    return collector, pictures


def judge(error: float) -> str:
    if error < solver.GOOD_ERROR:
        return "That is good."
    if error < 2 * solver.GOOD_ERROR:
        return "That will do. A flatter board, more light or holding it still would improve it."
    return (
        "That is too much for good depth. Check that the board is flat and sharp in both views, "
        "and whether the lenses need --fisheye."
    )


def save_rectified(calibration: Calibration, pair: NDArray[Any], path: Path) -> None:
    picture = np.hstack(Rectifier(calibration).rectify(*np.hsplit(pair, 2)))
    picture[LINE_SPACING // 2 :: LINE_SPACING] = LINE_COLOR
    Image.fromarray(picture).save(path)


def run(options: argparse.Namespace) -> None:
    output: Path = options.output
    if not output.parent.is_dir():
        raise SettingsError(f"There is no folder {output.parent} to write {output.name} into")
    board, views = make_board(options), Views(options.left, options.right, options.size)
    collector, pictures = collect(views, board, options.pairs)
    found = collector.sightings
    chosen = [
        found[i] for i in np.linspace(0, len(found) - 1, min(len(found), options.pairs), dtype=int)
    ]

    print(f"Solving with {len(chosen)} pairs")
    rig, dropped = solver.solve(chosen, collector.size, options.fisheye)
    for name, error in dropped.items():
        print(
            f"Left out {name}: it is {error:.1f} pixels off. The board may have moved between the "
            "views"
        )
    used = [sighting for sighting in chosen if sighting.name not in dropped]
    covered, error = coverage(used, rig.size), np.sqrt(np.mean(rig.errors(used) ** 2))
    print(
        f"The board covered {covered.mean():.0%} of the left and the right "
        f"view:\n{draw_coverage(covered)}"
    )
    if covered.mean() < ENOUGH_COVERAGE:
        print("Depth may be poor where there are dots. Show the board there too.")
    print(
        f"In {len(used)} pairs, corners are {error:.2f} pixels from where the calibration puts "
        f"them. {judge(error)}"
    )

    output.write_text(rig.as_yaml())
    print(f"Wrote {output}")
    if rig.transform[0, 3] > abs(rig.transform[1, 3]):
        raise InputError(
            "The first camera is the right one. Exchange LEFT and RIGHT and calibrate again, or "
            "set swap-views on cudasgm"
        )
    calibration, preview = (
        Calibration.load(output),
        output.with_name(f"{output.stem}-rectified.png"),
    )
    save_rectified(calibration, pictures[min(pictures, key=dropped.__contains__)], preview)
    print(f"Wrote {preview}. Each point should lie on the same line in both views.")
    print(f"{inspect.describe(calibration)}\nCheck the baseline with a ruler.")
