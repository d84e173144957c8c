"""From two views to disparities."""

from ctypes import c_int, c_void_p
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np

from . import _structs
from ._arrays import Array, Shape, library_of
from ._engine import GRAY, NO_PLANE, Call, Engine, Functions, bit_depth_of
from ._library import declare_fallible
from ._structs import Plane
from .calibration import Calibration
from .errors import InputError

HOLE, SCALE = -32768, 16

_match = declare_fallible("gcv_sgm_match", c_int, c_void_p, *[Plane] * 4, c_void_p)
_refine = declare_fallible("gcv_refiner_refine", c_int, c_void_p, *[Plane] * 5, c_void_p)
_rectify = declare_fallible("gcv_rectifier_rectify", c_int, c_void_p, c_int, Plane, Plane, c_void_p)
_mask = declare_fallible("gcv_rectifier_mask", c_int, c_void_p, Plane, Plane, c_void_p)


@dataclass(eq=False)
class Disparity:
    """How far left each pixel of the left view lies in the right one."""

    sixteenths: Array
    """int16 sixteenths of a pixel, or -32768 for a hole."""
    confidence: Array
    """uint8, 0 for a hole."""
    min_disparity: int = 0
    num_disparities: int = 2048

    @cached_property
    def disparity(self) -> Array:
        """float32 pixels, with NaN for holes."""
        library = library_of(self.sixteenths)
        pixels = library.convert(self.sixteenths, "float32") / SCALE
        pixels[self.sixteenths == HOLE] = np.nan
        return pixels


def read_disparity(call: Call, disparity: Disparity | None, shape: Shape) -> Any:
    if disparity is None:
        return NO_PLANE
    if not isinstance(disparity, Disparity):
        raise TypeError(f"disparity must be a gcv.Disparity, not a {type(disparity).__name__}")
    return call.read("disparity", disparity.sixteenths, ("int16",), shape)


@dataclass(kw_only=True, eq=False)
class Sgm(Engine):
    """Semi-global matching. The settings are cudasgm's, and `bit_depth` is that of uint16 views."""

    num_disparities: int = 128
    min_disparity: int = 0
    search: Literal["full", "pyramid"] = "full"
    census: Literal["sparse", "full", "quadrants", "symmetric", "gradient"] = "gradient"
    paths: int = 4
    p1: int = -1
    p2: int = -1
    p2_edge: int = -1
    uniqueness: int = 5
    lr_check: bool = True
    subpixel: bool = True
    median: bool = True
    speckle_size: int = 100
    speckle_range: int = 1
    bit_depth: int = 16

    _functions = Functions("sgm", _structs.SgmParams)
    _choices = {
        "search": ("full", "pyramid"),
        "census": ("sparse", "full", "quadrants", "symmetric", "gradient"),
    }

    def match(self, left: Array, right: Array) -> Disparity:
        """Takes two rectified grey views, of uint8 or uint16."""
        with Call(self, left) as call:
            width, height, _ = call.size("left")
            kind, shape = call.kind, call.shape
            views = call.read("left", left, GRAY, shape), call.read("right", right, (kind,), shape)
            handle = call.prepare(width, height, bit_depth=bit_depth_of(kind, self.bit_depth))
            sixteenths, to_sixteenths = call.new(shape, "int16")
            confidence, to_confidence = call.new(shape, "uint8")
            _match(handle, *views, to_sixteenths, to_confidence, call.stream)
        return Disparity(sixteenths, confidence, self.min_disparity, self.num_disparities)


@dataclass(kw_only=True, eq=False)
class Refiner(Engine):
    """Fills holes and fits edges to the picture, as cudapermuto does with mode=disparity."""

    method: Literal["planes", "lattice"] = "planes"
    max_fill: int = -1
    sigma_space: float = 3
    sigma_color: float = 0.04
    bit_depth: int = 16

    _functions = Functions("refiner", _structs.RefinerParams)
    _choices = {"method": ("planes", "lattice")}

    def refine(self, guide: Array, disparity: Disparity) -> Disparity:
        """The guide is the left view, in grey or RGB."""
        with Call(self, guide) as call:
            width, height, channels = call.size("guide", color=True)
            shape = height, width
            inputs = (
                call.read("guide", guide, GRAY, call.shape),
                read_disparity(call, disparity, shape),
                call.read("confidence", disparity.confidence, ("uint8",), shape),
            )
            lowest, count = disparity.min_disparity, disparity.num_disparities
            handle = call.prepare(
                width,
                height,
                guide_channels=channels,
                guide_bit_depth=bit_depth_of(call.kind, self.bit_depth),
                min_disparity=lowest,
                max_disparity=min(lowest + count - 1, 2047),
            )
            sixteenths, to_sixteenths = call.new(shape, "int16")
            confidence, to_confidence = call.new(shape, "uint8")
            _refine(handle, *inputs, to_sixteenths, to_confidence, call.stream)
        return Disparity(sixteenths, confidence, lowest, count)


@dataclass(eq=False)
class Rectifier(Engine):
    """Undistorts a rig's views, and brings their rows into line."""

    calibration: Calibration
    bit_depth: int = field(default=16, kw_only=True)

    _functions = Functions("rectifier", _structs.RectifierParams, (c_void_p,))

    def _check_size(self, width: int, height: int) -> None:
        if (width, height) != self.calibration.size:
            raise InputError(
                f"The views are {width}x{height}, but this is a {self.calibration!r}. "
                f"Load it with view_size=({width}, {height})"
            )

    def rectify(self, left: Array, right: Array) -> tuple[Array, Array]:
        """Takes grey, RGB or RGBA."""
        with Call(self, left) as call:
            width, height, channels = call.size("left", color=True)
            kind, shape = call.kind, call.shape
            self._check_size(width, height)
            views = call.read("left", left, GRAY, shape), call.read("right", right, (kind,), shape)
            handle = call.prepare(
                self.calibration._handle,
                channels=channels,
                bit_depth=bit_depth_of(kind, self.bit_depth),
            )
            results = [call.new(shape, kind) for _ in views]
            for side, view in enumerate(views):
                _rectify(handle, side, view, results[side][1], call.stream)
        return results[0][0], results[1][0]

    def mask(self, disparity: Disparity) -> Disparity:
        """A copy in which matches in a view's empty border are holes."""
        library = library_of(disparity.sixteenths)
        masked = Disparity(
            library.copy(disparity.sixteenths),
            library.copy(disparity.confidence),
            disparity.min_disparity,
            disparity.num_disparities,
        )
        with Call(self, masked.sixteenths) as call:
            self._check_size(*call.size("disparity")[:2])
            planes = (
                read_disparity(call, masked, call.shape),
                call.read("confidence", masked.confidence, ("uint8",), call.shape),
            )
            _mask(
                call.prepare(self.calibration._handle, channels=1, bit_depth=8),
                *planes,
                call.stream,
            )
        return masked
