"""The pairs of views that a command is given: pictures, folders, patterns, videos or cameras."""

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
HELP = "a picture, a folder, a pattern in quotes, a video, or a camera such as /dev/video0"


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


class Views:
    def __init__(self, left: str, right: str, size: tuple[int, int] | None = None) -> None:
        """`size` is what cameras are asked for."""
        self.files, self.size = (find_files(left), find_files(right)), size
        kinds = {
            "camera"
            if files[0].is_char_device()
            else "picture"
            if files[0].suffix.lower() in PICTURE_SUFFIXES
            else "video"
            for files in self.files
        }
        if len(kinds) > 1:
            raise InputError(f"One view is a {' and the other a '.join(sorted(kinds))}")
        if len(self.files[0]) != len(self.files[1]):
            raise InputError(
                f"There are {len(self.files[0])} left pictures, but {len(self.files[1])} right ones"
            )
        if self.files[0] == self.files[1]:
            raise InputError("The left and the right views are the same files")
        self.kind = kinds.pop()
        self.count = len(self.files[0]) if self.kind == "picture" else None

    def _describe_streams(self) -> tuple[str, dict[str, Setting]]:
        is_camera = self.kind == "camera"
        mode = f"width={self.size[0]},height={self.size[1]}" if self.size else None
        caps = f"! video/x-raw,{mode};image/jpeg,{mode}" if is_camera and mode else ""
        element, key = ("v4l2src", "device") if is_camera else ("filesrc", "location")
        sides = ("left", "right")
        branches = [
            f"{element} name={side} {caps} ! decodebin ! videoconvert ! queue ! matcher.sink_{side}"
            for side in sides
        ]
        paths: dict[str, Setting] = {
            f"{side}.{key}": files[0] for side, files in zip(sides, self.files, strict=True)
        }
        return f"{' '.join(branches)} cudasgm name=matcher", paths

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
                for number, (left, right) in enumerate(zip(*self.files, strict=True)):
                    try:
                        push_pair(pipeline, read_picture(left), read_picture(right), number)
                    except InputError as error:
                        raise InputError(f"{left.name} and {right.name}: {error}") from error
                    if (result := pull(pipeline)) is not None:
                        yield left.stem, result
            return
        sources, paths = self._describe_streams()
        with Pipeline(f"{sources} {elements}", paths | dict(properties), ending) as pipeline:
            for number in count():
                if (result := pull(pipeline)) is None:
                    return
                yield f"{number:06}", result
