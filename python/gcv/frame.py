"""A pipeline's picture and metas, as copies that outlive the buffer."""

from ctypes import POINTER, byref, c_double, c_int, c_uint, c_uint64, c_void_p
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _gstreamer as gst
from . import _structs
from ._library import declare
from .calibration import Camera
from .motion import Keypoints, Pose, Tracks
from .regions import Regions
from .stereo import Disparity

# The type and the channels of each format that a picture can leave in.
FORMATS = {
    "RGB": ("u1", 3),
    "RGBA": ("u1", 4),
    "GRAY8": ("u1", 1),
    "GRAY16_LE": ("<u2", 1),
    "GRAY16_BE": (">u2", 1),
}
_FAULTS = (
    "rows",
    "unmatched",
    "swapped",
    "too-near",
    "left-covered",
    "right-covered",
    "left-frozen",
    "right-frozen",
)
_MODES = ("bilateral", "disparity", "crf", "mask")


@dataclass(frozen=True)
class Alignment:
    """The rig's health, with the meanings that visionjsonenc gives these keys."""

    row_error: float
    uncorrected_row_error: float
    highest_disparity: float
    matches: int
    correction: dict[str, float]
    faults: list[str]


@dataclass(frozen=True)
class Comparison:
    """What cudaframecompare has found."""

    order: int
    position: int
    repeats: int


@dataclass(frozen=True)
class LatticeSummary:
    """What cudapermuto has filtered, and on how many vertices."""

    mode: str
    vertex_count: int


@dataclass(frozen=True, eq=False)
class Frame:
    """A result is None if no element of the pipeline gives it."""

    picture: NDArray[Any]
    """Grey as (height, width) of uint8 or uint16, or RGB or RGBA as (height, width, channels)."""
    pts: int | None
    """The buffer's timestamp, in nanoseconds."""
    capture_time: int | None
    """In nanoseconds since 1970. A recording counts as captured from the pipeline's start on."""
    disparity: Disparity | None
    view_pts: tuple[int | None, ...] | None
    """The timestamps of the left and the right view."""
    camera: Camera | None
    rotation: NDArray[np.float64] | None
    """From the raw left camera to the rectified one."""
    alignment: Alignment | None
    keypoints: Keypoints | None
    tracks: Tracks | None
    pose: Pose | None
    regions: Regions | None
    lattice: LatticeSummary | None
    comparison: Comparison | None

    @property
    def depth(self) -> NDArray[np.float32] | None:
        """Metres, with NaN for holes."""
        return (
            self.camera.depth(self.disparity.disparity) if self.camera and self.disparity else None
        )


_declare = cache(declare)


class _Meta:
    """One kind of meta on a buffer, which is false if there is none."""

    def __init__(self, buffer: Any, kind: str) -> None:
        self.kind = kind
        self.handle = _declare(f"gcv_buffer_get_{kind}_meta", c_void_p, c_void_p)(buffer)

    def __bool__(self) -> bool:
        return self.handle is not None

    def call(self, name: str, result: Any, *arguments: Any) -> Any:
        return _declare(f"gcv_{self.kind}_meta_{name}", result, c_void_p)(self.handle, *arguments)

    def pair(self, name: str, kind: Any = c_int) -> tuple[int, int]:
        first, second = kind(), kind()
        self.call(f"get_{name}", None, byref(first), byref(second))
        return first.value, second.value

    def array(self, name: str, kind: str = "uint8") -> Any:
        memory = self.call(f"get_{name}", c_void_p)
        return gst.copy_memory(memory, kind) if memory else None

    def plane(self, name: str, kind: str) -> Any:
        return self.array(name, kind).reshape(self.pair("size")[::-1])

    def level(self, name: str, level: int) -> NDArray[np.int32]:
        memory = self.call(f"ref_{name}", c_void_p, level)
        try:
            return gst.copy_memory(memory, "int32")
        finally:
            gst.unref(memory)


def valid_time(time: int) -> int | None:
    return None if time == gst.CLOCK_TIME_NONE else time


def _read_picture(sample: int) -> NDArray[Any]:
    caps, width, height = gst.get_structure(gst.get_caps(sample), 0), c_int(), c_int()
    gst.get_int(caps, b"width", byref(width))
    gst.get_int(caps, b"height", byref(height))
    kind, channels = FORMATS[gst.get_string(caps, b"format").decode()]
    # GStreamer pads each row to four bytes.
    pitch = -(-width.value * channels * np.dtype(kind).itemsize // 4) * 4
    rows = gst.copy_buffer(sample)[: pitch * height.value].reshape(-1, pitch).view(kind)
    picture = np.ascontiguousarray(rows[:, : width.value * channels], kind[-2:])
    return picture if channels == 1 else picture.reshape(height.value, width.value, channels)


def _read_alignment(meta: _Meta) -> Alignment | None:
    if not (pointer := meta.call("get_alignment", POINTER(_structs.Alignment))):
        return None
    found = pointer.contents
    return Alignment(
        found.row_error,
        found.uncorrected_row_error,
        found.highest_disparity,
        found.matches,
        {name: getattr(found.correction, name) for name, _ in _structs.Correction._fields_},
        [name for bit, name in enumerate(_FAULTS) if found.faults >> bit & 1],
    )


def _read_keypoints(meta: _Meta) -> Keypoints:
    counts = [meta.call(name, c_uint) for name in ("get_count", "get_found")]
    sixteenths = meta.array("disparities", "int16")
    return Keypoints(
        meta.array("keypoints").reshape(Keypoints._shape(-1)),
        meta.array("angles", "float32"),
        counts,
        None if sixteenths is None else Disparity(sixteenths, None).disparity,
    )


def _read_regions(meta: _Meta) -> Regions:
    labels, levels = meta.plane("labels", "int32"), meta.call("get_n_levels", c_uint)
    counts = [meta.call("get_level_count", c_uint, level) for level in range(levels)]
    parents = [meta.level("parents", level) for level in range(levels - 1)]
    return Regions(
        meta.array("regions").reshape(Regions._shape(-1)),
        (
            labels,
            meta.level("level_labels", 0).reshape(labels.shape),
            np.concatenate([np.empty(0, np.int32), *parents]),
        ),
        [meta.call("get_count", c_uint), levels, *counts],
    )


def _read_tracks(meta: _Meta) -> Tracks:
    rows = meta.array("tracks").reshape(Tracks._shape(-1))
    return Tracks(rows, [len(rows)])


def _read_pose(meta: _Meta) -> Pose:
    pose = meta.call("get_pose", POINTER(_structs.Pose)).contents
    return Pose._from_struct(_structs.Pose.from_buffer_copy(pose))


def read_frame(sample: int, capture_time: int | None) -> Frame:
    buffer = gst.get_buffer(sample)
    stereo, rig, corners, tracks, pose, regions, lattice, compare = (
        _Meta(buffer, kind)
        for kind in (
            "disparity",
            "camera",
            "keypoint",
            "track",
            "pose",
            "region",
            "lattice",
            "compare",
        )
    )
    camera = stereo.call("get_camera", POINTER(_structs.Camera)) if stereo else None
    return Frame(
        picture=_read_picture(sample),
        pts=valid_time(buffer.contents.pts),
        capture_time=capture_time,
        disparity=Disparity(
            stereo.plane("disparity", "int16"),
            stereo.plane("confidence", "uint8"),
            *stereo.pair("range"),
        )
        if stereo
        else None,
        view_pts=tuple(map(valid_time, stereo.pair("timestamps", c_uint64))) if stereo else None,
        camera=Camera._from_pointer(camera) if camera else None,
        rotation=np.reshape(rig.call("get_rotation", POINTER(c_double))[:9], (3, 3))
        if rig
        else None,
        alignment=_read_alignment(rig) if rig else None,
        keypoints=_read_keypoints(corners) if corners else None,
        tracks=_read_tracks(tracks) if tracks else None,
        pose=_read_pose(pose) if pose else None,
        regions=_read_regions(regions) if regions else None,
        lattice=LatticeSummary(
            _MODES[lattice.call("get_mode", c_int)], lattice.call("get_vertex_count", c_uint)
        )
        if lattice
        else None,
        comparison=Comparison(
            compare.call("get_order", c_int),
            compare.call("get_position", c_uint64),
            compare.call("get_repeats", c_uint64),
        )
        if compare
        else None,
    )
