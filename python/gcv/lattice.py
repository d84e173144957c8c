"""Gaussian filters in many dimensions, and the dense CRF that stands on them."""

import math
from collections.abc import Sequence
from ctypes import c_int, c_uint, c_void_p
from dataclasses import dataclass, field

import numpy as np

from . import _structs
from ._arrays import Array, Shape, library_of
from ._engine import Call, Engine, Functions
from ._library import declare, declare_fallible
from ._structs import Plane
from .errors import InputError, SettingsError

_REALS = ("float32", "float64")
_REVERSE = 1

_build = declare_fallible("gcv_lattice_build", c_int, c_void_p, c_void_p, c_void_p)
_get_vertex_count = declare("gcv_lattice_get_vertex_count", c_uint, c_void_p)
_filter = declare_fallible("gcv_lattice_filter", c_int, *[c_void_p] * 3, c_int, c_int, c_void_p)
_infer = declare_fallible(
    "gcv_crf_infer", c_int, c_void_p, Plane, c_void_p, c_void_p, Plane, c_void_p
)


@dataclass(frozen=True)
class _Build:
    points: Shape
    kind: str
    device: int


@dataclass(eq=False)
class Lattice(Engine):
    """A Gaussian filter over points with 1 to 16 features, on the permutohedral lattice."""

    sigmas: float | Sequence[float] = 1
    """One for all features, or one for each."""
    batch_channels: int = field(default=4, kw_only=True)

    _functions = Functions("lattice", _structs.LatticeParams, (c_int,))

    def __post_init__(self) -> None:
        super().__post_init__()
        self._built: _Build | None = None

    def build(self, features: Array) -> "Lattice":
        """Takes float32 or float64 of the shape (..., features), and returns the lattice."""
        library = library_of(features)
        _, kind, shape, _, device = library.describe(features)
        sigmas = np.ravel(np.asarray(self.sigmas, float))
        if kind not in _REALS:
            raise TypeError(f"features holds {features.dtype}, but must hold float32 or float64")
        if len(shape) < 2 or math.prod(shape) >> 31:
            raise InputError(
                f"features has the shape {shape}, but must be (..., features), and under 2^31 in "
                "all"
            )
        if len(sigmas) not in (1, shape[-1]) or not (sigmas > 0).all():
            raise SettingsError(f"sigmas must be one number over 0, or {shape[-1]} of them")

        scaled = features / library.like(sigmas, features)
        with Call(self, scaled) as call:
            self._built = None
            plane = call.read("features", scaled, _REALS, shape, gaps=False)
            handle = call.prepare(
                math.prod(shape[:-1]), n_features=shape[-1], use_double=kind == "float64"
            )
            _build(handle, plane.data, call.stream)
            self._built = _Build(shape[:-1], kind, device)
        return self

    @property
    def vertex_count(self) -> int:
        """Time and memory follow it."""
        return _get_vertex_count(self._state.handle) if self._built else 0

    def filter(self, values: Array, *, reverse: bool = False) -> Array:
        """For each point, about the sum of all values, weighted by a Gaussian of their distance.

        The values have the features' type and the shape (..., channels). `reverse` applies the
        transpose. To get weighted means, divide by the filtered values of ones.
        """
        with Call(self, values) as call:
            built = self._built
            if not built:
                raise SettingsError("The lattice has no points. Call build() first")
            if call.device != built.device:
                raise InputError("values is not on the same device as the features were")
            shape = (*built.points, max(call.shape[-1:] + (1,)))
            plane = call.read("values", values, (built.kind,), shape, gaps=False)
            result, to_result = call.new(shape, built.kind)
            _filter(
                call.reuse(), plane.data, to_result.data, shape[-1], _REVERSE * reverse, call.stream
            )
        return result


@dataclass(frozen=True, eq=False)
class Classes:
    """What a CRF has inferred."""

    probabilities: Array
    """float32, in the shape of the scores."""
    labels: Array
    """Each pixel's likeliest class, as uint8."""


@dataclass(kw_only=True, eq=False)
class Crf(Engine):
    """Fits a network's scores to the edges of a picture, in a fully connected CRF."""

    iterations: int = 5
    planar: bool = False
    """Scores are (classes, height, width), and not (height, width, classes)."""
    smoothness_sigma: float = 3
    smoothness_weight: float = 3
    appearance_sigma_space: float = 80
    appearance_sigma_color: float = 13 / 255
    appearance_weight: float = 10

    _functions = Functions("crf", _structs.CrfParams)

    def infer(self, guide: Array, scores: Array) -> Classes:
        """Takes uint8 grey or RGB, and float32 logits or log probabilities."""
        with Call(self, guide) as call:
            width, height, channels = call.size("guide", color=True)
            plane = call.read("guide", guide, ("uint8",), call.shape)
            given = call.describe(scores)[2] or (0,)
            classes = given[0] if self.planar else given[-1]
            shape = (classes, height, width) if self.planar else (height, width, classes)
            logits = call.read("scores", scores, ("float32",), shape, gaps=False)
            handle = call.prepare(width, height, classes=classes, guide_channels=channels)
            probabilities, to_probabilities = call.new(shape, "float32")
            labels, to_labels = call.new((height, width), "uint8")
            _infer(handle, plane, logits.data, to_probabilities.data, to_labels, call.stream)
        return Classes(probabilities, labels)
