"""A stereo rig's calibration, and the way from disparities to metres."""

import os
import weakref
from ctypes import POINTER, byref, c_char_p, c_double, c_int, c_void_p, sizeof
from dataclasses import astuple, dataclass
from itertools import takewhile
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from . import _structs
from ._arrays import Array, library_of
from ._library import declare, declare_fallible, encode

_load = declare_fallible("gcv_calibration_load", c_void_p, c_void_p, c_int, c_int)
_unref = declare("gcv_calibration_unref", None, c_void_p)
_get_size = declare("gcv_calibration_get_size", None, c_void_p, c_void_p, c_void_p)
_get_camera = declare("gcv_calibration_get_camera", POINTER(_structs.Camera), c_void_p)
_get_rotation = declare("gcv_calibration_get_rotation", None, c_void_p, c_void_p)
_is_rectified = declare("gcv_calibration_is_rectified", c_int, c_void_p)
_get_description = declare("gcv_calibration_get_description", c_char_p, c_void_p)
_get_warnings = declare("gcv_calibration_get_warnings", POINTER(c_char_p), c_void_p)


@dataclass(frozen=True)
class Camera:
    """The rectified left camera. The baseline is in metres, and the rest in pixels."""

    focal_x: float
    focal_y: float
    center_x: float
    center_y: float
    baseline: float
    disparity_offset: float = 0

    def depth(self, disparity: Array) -> Array:
        """Metres ahead, for disparities in pixels. NaN for a hole, and at or beyond infinity."""
        shifted = disparity + float(self.disparity_offset)
        shifted[shifted <= 0] = np.nan
        return self.focal_x * self.baseline / shifted

    def points(self, disparity: Array) -> Array:
        """For a map of disparities, each pixel's metres to the right, down and ahead."""
        library, z = library_of(disparity), self.depth(disparity)
        x = library.like((np.arange(z.shape[1]) - self.center_x) / self.focal_x, z)
        y = library.like((np.arange(z.shape[0]) - self.center_y) / self.focal_y, z)
        return library.module.stack([x * z, y[:, None] * z, z], -1)

    @property
    def _as_struct(self) -> Any:
        return _structs.Camera(*astuple(self))

    @classmethod
    def _from_pointer(cls, pointer: Any) -> "Camera":
        return cls(*(getattr(pointer.contents, name) for name in cls.__dataclass_fields__))


class Calibration:
    """A rig and its rectification, for views of one size. `load()` makes one."""

    size: tuple[int, int]
    """The width and the height of a view."""
    camera: Camera
    rotation: NDArray[np.float64]
    """It takes a point from the raw left camera's frame into the rectified one's."""
    is_rectified: bool
    """Whether the views are rectified already."""
    description: str
    """The kind of file, and the lenses that were read from it."""
    warnings: list[str]
    """What had to be assumed or ignored."""

    def __init__(self, handle: int) -> None:
        self._handle = handle
        weakref.finalize(self, _unref, handle)
        width, height, rotation = c_int(), c_int(), (c_double * 9)()
        _get_size(handle, byref(width), byref(height))
        _get_rotation(handle, rotation)
        self.size = width.value, height.value
        self.camera = Camera._from_pointer(_get_camera(handle))
        self.rotation = np.array(rotation).reshape(3, 3)
        self.is_rectified = bool(_is_rectified(handle))
        self.description = _get_description(handle).decode()
        self.warnings = [
            text.decode(errors="replace") for text in takewhile(bool, _get_warnings(handle))
        ]

    @classmethod
    def load(
        cls,
        path: str | os.PathLike[str],
        extra: str | os.PathLike[str] | None = None,
        *,
        view_size: tuple[int, int] = (0, 0),
        unit: str | None = None,
        size: str | None = None,
        cameras: str | None = None,
        keys: str | None = None,
        alpha: float = -1,
        swap: bool = False,
    ) -> "Calibration":
        """Reads any file that cudasgm does, and scales it to `view_size` if that is given.

        The other arguments are cudasgm's calibration-extra, calibration-unit and so on,
        rectify-alpha and swap-views.
        """
        texts = [
            None if text is None else encode(text)
            for text in (path, extra, unit, size, cameras, keys)
        ]
        params = _structs.CalibrationParams(
            sizeof(_structs.CalibrationParams), swap, *texts[:-1], alpha, texts[-1]
        )
        return cls(_load(byref(params), *view_size))

    @property
    def baseline(self) -> float:
        """In metres."""
        return self.camera.baseline

    def __deepcopy__(self, memo: object) -> "Calibration":
        return self

    def __reduce__(self) -> NoReturn:
        raise TypeError("A Calibration cannot leave its process. Pass its file, or its camera")

    def __repr__(self) -> str:
        return f"<Calibration for {self.size[0]}x{self.size[1]}, baseline {self.baseline:.5g} m>"
