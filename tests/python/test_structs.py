"""The package's copies of the C structs and their defaults, against the headers."""

import ctypes
from dataclasses import MISSING, fields

import compat_surface
import gcv
import pytest
from gcv import _structs

STRUCTS = [
    value
    for value in vars(_structs).values()
    if isinstance(value, type) and hasattr(value, "_fields_")
]


@pytest.fixture(scope="module")
def headers():
    try:
        return compat_surface.c_api()
    except compat_surface.Unavailable as reason:
        pytest.skip(str(reason))


@pytest.mark.parametrize("struct", STRUCTS)
def test_layout(headers, struct):
    name = f"Gcv{struct.__name__}"
    assert ctypes.sizeof(struct) == int(headers[name].get("size") or headers[name]["least-size"])
    for field, kind in struct._fields_:
        if field != "reserved":
            declared = headers[f"{name}.{field}"]
            assert getattr(struct, field).offset == int(declared["offset"])
            assert (kind is ctypes.c_float) == (declared["type"] == "gfloat")


@pytest.mark.parametrize(
    "name", ["Sgm", "Refiner", "Fast", "Tracker", "Odometry", "Lattice", "Crf", "Segtree"]
)
def test_defaults(headers, name):
    engine = getattr(gcv, name)
    for field in fields(engine):
        # The package's bit_depth is that of uint16, and its sigmas scale the features.
        if field.default is not MISSING and field.name not in ("bit_depth", "sigmas"):
            choices = engine._choices.get(field.name)
            default = choices.index(field.default) if choices else field.default
            assert float(headers[f"Gcv{name}Params.{field.name}"]["default"]) == pytest.approx(
                float(default), rel=1e-5
            )
