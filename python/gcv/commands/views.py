"""The pairs of views that a command is given: pictures, folders, patterns, videos or cameras."""

import argparse
import glob
import re
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ..errors import InputError
from ..pipeline import AS_PICTURE, Pipeline, Properties, Setting

Result = TypeVar("Result")
Picture = NDArray[Any]

PICTURE_SUFFIXES = {
    ".bmp",
    ".jpeg",
    ".jpg",
    ".pgm",
    ".png",
    ".pnm",
    ".ppm",
    ".tif",
    ".tiff",
    ".webp",
}
# For push_pair(). The matcher's name is that of its properties' keys.
FED_MATCHER = "appsrc name=views format=time ! cudasgm name=matcher layout=top-bottom"


def add_view_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "left",
        help="a picture, a folder, a pattern in quotes, a video, or a camera such as /dev/video0",
    )
    parser.add_argument(
        "right", nargs="?", help="the same, unless the first has both views side by side"
    )


def push_pair(pipeline: Pipeline, left: Picture, right: Picture, pts: int) -> None:
    if left.ndim != right.ndim and left.dtype == right.dtype:
        left, right = (
            np.broadcast_to(np.atleast_3d(view)[..., :3], (*view.shape[:2], 3))
            for view in (left, right)
        )
    if left.shape != right.shape or left.dtype != right.dtype:
        raise InputError(
            f"The left view is {left.dtype} of {left.shape}, but the right one {right.dtype} of "
            f"{right.shape}"
        )
    pipeline.push_picture("views", np.concatenate([left, right]), pts)


def read_picture(path: Path) -> Picture:
    try:
        with Image.open(path) as image:
            if image.mode.startswith("I"):
                return np.asarray(image).astype(np.uint16)
            return np.asarray(image.convert("L" if image.mode in ("1", "L", "LA") else "RGB"))
    except (OSError, Image.DecompressionBombError) as error:
        raise InputError(f"Cannot read the picture {path}: {error}") from error


def by_number(path: Path) -> list[int | str]:
    """So that 9 comes before 10."""
    return [int(part) if part.isdecimal() else part for part in re.split(r"(\d+)", str(path))]


def find_files(source: str) -> list[Path]:
    path = Path(source)
    if path.exists() and not path.is_dir():
        return [path]
    found = path.iterdir() if path.is_dir() else map(Path, glob.glob(source))
    pictures = [
        file
        for file in found
        if file.suffix.lower() in PICTURE_SUFFIXES and not file.name.startswith(".")
    ]
    if not pictures:
        raise InputError(f"There are no pictures, no video and no camera at {source}")
    return sorted(pictures, key=by_number)


def kind_of(file: Path) -> str:
    if file.is_char_device():
        return "camera"
    return "picture" if file.suffix.lower() in PICTURE_SUFFIXES else "video"


def read_pair(files: tuple[Path, ...]) -> list[Picture]:
    pictures = [read_picture(file) for file in files]
    if len(pictures) == 1 and pictures[0].shape[1] % 2 == 1:
        raise InputError("Its width is odd, so it does not hold two views. Give the right view too")
    return pictures if len(pictures) == 2 else np.hsplit(pictures[0], 2)


class Views:
    def __init__(self, left: str, right: str | None, size: tuple[int, int] | None = None) -> None:
        """Without `right`, each frame has both views side by side. Cameras are asked for `size`."""
        self.files = [find_files(source) for source in (left, right) if source is not None]
        kinds, counts = {kind_of(files[0]) for files in self.files}, list(map(len, self.files))
        if len(kinds) > 1:
            raise InputError(f"One view is a {' and the other a '.join(sorted(kinds))}")
        if counts[0] != counts[-1]:
            raise InputError(f"There are {counts[0]} left pictures, but {counts[1]} right ones")
        if self.files[:1] == self.files[1:]:
            raise InputError("The left and the right views are the same files")
        self.kind, self.size = kinds.pop(), size
        self.count = counts[0] if self.kind == "picture" else None

    def _describe_streams(self) -> tuple[str, dict[str, Setting]]:
        is_camera = self.kind == "camera"
        mode = f"width={self.size[0]},height={self.size[1]}" if self.size else None
        caps = f"! video/x-raw,{mode};image/jpeg,{mode}" if is_camera and mode else ""
        element, key = ("v4l2src", "device") if is_camera else ("filesrc", "location")
        sides = dict(zip(("left", "right"), self.files, strict=False))
        branches = " ".join(
            f"{element} name={side} {caps} ! decodebin ! videoconvert ! queue ! matcher.sink_{side}"
            for side in sides
        )
        layout = "separate" if len(sides) == 2 else "side-by-side"
        paths: dict[str, Setting] = {f"{side}.{key}": files[0] for side, files in sides.items()}
        return f"{branches} cudasgm name=matcher layout={layout}", paths

    def match(
        self,
        elements: str,
        properties: Properties,
        pull: Callable[[Pipeline], Result | None],
        ending: str = AS_PICTURE,
    ) -> Iterator[tuple[str, Result]]:
        """Each pair's name, and what `pull` takes of it. `elements` follows the word cudasgm."""
        if self.kind == "picture":
            with Pipeline(f"{FED_MATCHER} {elements}", properties, ending) as pipeline:
                for number, files in enumerate(zip(*self.files, strict=True)):
                    try:
                        left, right = read_pair(files)
                        push_pair(pipeline, left, right, number)
                    except InputError as error:
                        names = " and ".join(file.name for file in files)
                        raise InputError(f"{names}: {error}") from error
                    if (result := pull(pipeline)) is not None:
                        yield files[0].stem, result
            return
        sources, paths = self._describe_streams()
        with Pipeline(f"{sources} {elements}", paths | dict(properties), ending) as pipeline:
            for number in count():
                if (result := pull(pipeline)) is None:
                    return
                yield f"{number:06}", result
