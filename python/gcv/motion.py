"""From corners to tracks, and from those to a rig's pose."""

from ctypes import byref, c_int, c_size_t, c_void_p
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _structs
from ._arrays import Array, library_of
from ._engine import GRAY, NO_PLANE, Call, Engine, Functions, bit_depth_of
from ._library import declare, declare_fallible
from ._records import Records, column
from ._structs import Plane
from .calibration import Camera
from .stereo import Disparity, read_disparity

_get_capacity = declare("gcv_fast_get_capacity", c_size_t, c_void_p)
_detect = declare_fallible("gcv_fast_detect", c_int, c_void_p, Plane, *[c_void_p] * 4)
_track = declare_fallible(
    "gcv_tracker_track", c_int, c_void_p, Plane, Plane, c_void_p, c_int, *[c_void_p] * 3
)
_reset_tracker = declare("gcv_tracker_reset", None, c_void_p)
_update = declare_fallible("gcv_odometry_update", c_int, c_void_p, c_void_p, c_int, c_void_p)
_reset_odometry = declare("gcv_odometry_reset", None, c_void_p)


class Keypoints(Records):
    """Corners, by level and then by row. Each attribute is an array with an item for each."""

    _struct = _structs.Keypoint
    x: Array = column("x", "int16", "The column in the full picture.")
    y: Array = column("y", "int16", "The row in the full picture.")
    strength: Array = column("strength", "int16", "The largest threshold at which it is a corner.")
    level: Array = column("level", "int16", "The level of the pyramid.")

    def __init__(
        self,
        room: Array,
        angles: Array | None,
        counts: list[int] | None = None,
        disparity: Array | None = None,
    ) -> None:
        super().__init__(room, counts)
        self._angles = angles
        self.disparity = disparity
        """In pixels, for a frame that came with a disparity meta."""

    @property
    def found(self) -> int:
        """How many there were before max_per_cell and max_corners chose among them."""
        return self._counts[1]

    @cached_property
    def angle(self) -> Array | None:
        """Degrees from the x axis towards the y axis, with `orientation`."""
        return None if self._angles is None else self._angles[: len(self)]


class Tracks(Records):
    """Corners that are followed, by id. Each attribute is an array with an item for each."""

    _struct = _structs.Track
    id: Array = column("id", "int64", "No other track of the tracker ever has it.")
    x: Array = column("x", "float32", "The column.")
    y: Array = column("y", "float32", "The row.")
    previous_x: Array = column("previous_x", "float32", "The column in the frame before.")
    previous_y: Array = column("previous_y", "float32", "The row in the frame before.")
    disparity: Array = column("disparity", "float32", "In pixels, or NaN.")
    age: Array = column("age", "int32", "In how many earlier frames it was seen.")


@dataclass(frozen=True, eq=False)
class Pose:
    """The rectified left camera in the axes of its first frame: x right, y down and z ahead."""

    state: Literal["tracking", "lost"]
    position: NDArray[np.float64]
    """In metres."""
    orientation: NDArray[np.float64]
    """The quaternion x, y, z, w."""
    step_position: NDArray[np.float64]
    step_orientation: NDArray[np.float64]
    """The same two in the axes of the frame before."""
    covariance: NDArray[np.float64]
    """The step's: 6x6, of metres and then radians."""
    inliers: int
    frames: int
    """How many came before this one since the pose started."""

    @classmethod
    def _from_struct(cls, pose: Any) -> "Pose":
        return cls(
            "lost" if pose.state else "tracking",
            np.frombuffer(pose.position),
            np.frombuffer(pose.orientation),
            np.frombuffer(pose.step_position),
            np.frombuffer(pose.step_orientation),
            np.frombuffer(pose.covariance).reshape(6, 6),
            pose.inliers,
            pose.frames,
        )


@dataclass(kw_only=True, eq=False)
class Fast(Engine):
    """FAST corners. The settings are cudafast's, and `bit_depth` is that of uint16 pictures."""

    threshold: int = 20
    arc_length: int = 9
    nonmax: bool = True
    max_corners: int = 0
    cell_size: int = 0
    max_per_cell: int = 1
    levels: int = 1
    scale_factor: float = 2
    nonmax_levels: bool = False
    orientation: bool = False
    bit_depth: int = 16

    _functions = Functions("fast", _structs.FastParams)

    def detect(self, gray: Array) -> Keypoints:
        with Call(self, gray) as call:
            width, height, _ = call.size("gray")
            plane = call.read("gray", gray, GRAY, call.shape)
            handle = call.prepare(width, height, bit_depth=bit_depth_of(call.kind, self.bit_depth))
            capacity = max(_get_capacity(handle), 1)
            room, to_counts, to_list = Keypoints._allocate(call, capacity)
            angles, to_angles = (
                call.new((capacity,), "float32") if self.orientation else (None, NO_PLANE)
            )
            _detect(handle, plane, to_list, to_angles.data, to_counts, call.stream)
        return Keypoints(room, angles)


@dataclass(kw_only=True, eq=False)
class Tracker(Engine):
    """Follows corners from one call to the next. The settings are cudatrack's."""

    max_tracks: int = 500
    spacing: int = -1
    window: int = 9
    levels: int = 5

    _functions = Functions("tracker", _structs.TrackerParams)

    def track(
        self, gray: Array, keypoints: Keypoints, disparity: Disparity | None = None
    ) -> Tracks:
        """Takes the next frame in uint8. New tracks start from its keypoints."""
        if not isinstance(keypoints, Keypoints):
            raise TypeError("keypoints must be the result of gcv.Fast().detect()")
        with Call(self, gray) as call:
            width, height, _ = call.size("gray")
            planes = (
                call.read("gray", gray, ("uint8",), call.shape),
                read_disparity(call, disparity, call.shape),
            )
            found = len(keypoints)
            starts = call.read("keypoints", keypoints._rows, ("uint8",), Keypoints._shape(found))
            handle = call.prepare(width, height)
            room, to_count, to_list = Tracks._allocate(call, self.max_tracks)
            _track(handle, *planes, starts.data, found, to_list, to_count, call.stream)
        return Tracks(room)

    def reset(self) -> None:
        """Ends all tracks."""
        self._call_if_made(_reset_tracker)


@dataclass(eq=False)
class Odometry(Engine):
    """A stereo rig's motion, from tracks with disparities. It works on the host."""

    camera: Camera
    min_inliers: int = field(default=15, kw_only=True)

    _functions = Functions("odometry", _structs.OdometryParams, ())

    def update(self, tracks: Tracks) -> Pose:
        if not isinstance(tracks, Tracks):
            raise TypeError("tracks must be the result of gcv.Tracker().track()")
        rows, pose = library_of(tracks._rows).to_host(tracks._rows), _structs.Pose()
        with Call(self, rows) as call:
            _update(call.prepare(), call.describe(rows)[0], len(rows), byref(pose))
        return Pose._from_struct(pose)

    def reset(self) -> None:
        """Makes the next frame the first."""
        self._call_if_made(_reset_odometry)
