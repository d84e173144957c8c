"""What all engines share: their C object, and the course of a call."""

import math
import threading
import weakref
from ctypes import byref, c_int, c_void_p, sizeof
from dataclasses import dataclass, fields
from typing import Any, ClassVar

from ._arrays import HOST, SIZES, Array, Layout, NumPy, Shape, library_of
from ._library import declare, declare_fallible
from ._structs import Plane
from .errors import InputError, SettingsError

# GcvBackend.
CUDA, CPU = 1, 2
NO_PLANE = Plane()
GRAY = ("uint8", "uint16")


class Functions:
    """Those that every engine has. `sizes` are the types of the arguments before `params`."""

    def __init__(self, name: str, params: Any, sizes: tuple[Any, ...] = (c_int, c_int)) -> None:
        self.params = params
        self.new = declare_fallible(f"gcv_{name}_new", c_void_p, c_int, *sizes, c_void_p)
        self.configure = declare_fallible(
            f"gcv_{name}_configure", c_int, c_void_p, *sizes, c_void_p
        )
        self.free = declare(f"gcv_{name}_free", None, c_void_p)


def _free(function: Any, handle: int, library: NumPy, device: int) -> None:
    outer = device if device == HOST else library.current_device()
    if outer != device:
        library.set_device(device)
    function(handle)
    if outer != device:
        library.set_device(outer)


class State:
    """An engine's C object. It lives where the arrays of the last call were."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.handle, self.device, self.stream = 0, HOST, 0
        # What it is configured for, or None once a setting has changed.
        self.key: object = None
        self.free: Any = lambda: None


@dataclass(kw_only=True, eq=False)
class Engine:
    """The fields of a subclass are its settings. A change takes effect at the next call."""

    _functions: ClassVar[Functions]
    # The names of each setting's values, in the order of their numbers.
    _choices: ClassVar[dict[str, tuple[str, ...]]] = {}

    def __post_init__(self) -> None:
        self._state = State()
        self._make_params({})

    def __setattr__(self, name: str, value: object) -> None:
        if name[0] != "_" and name not in self.__dataclass_fields__:
            raise AttributeError(f"{type(self).__name__} has no setting {name}")
        if name[0] == "_" or not hasattr(self, "_state"):
            super().__setattr__(name, value)
            return
        # A call in another thread sizes its results by the settings.
        with self._state.lock:
            super().__setattr__(name, value)
            self._state.key = None

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy has the settings, and nothing else."""
        return _rebuild, (type(self), self._settings())

    def _call_if_made(self, function: Any) -> None:
        with self._state.lock:
            if self._state.handle:
                function(self._state.handle)

    def _settings(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def _make_params(self, of_input: dict[str, Any]) -> Any:
        kind = self._functions.params
        params = kind(sizeof(kind))
        for name, value in (self._settings() | of_input).items():
            if hasattr(kind, name):
                self._set_param(params, name, value)
        return params

    def _set_param(self, params: Any, name: str, value: Any) -> None:
        if name in self._choices:
            if value not in self._choices[name]:
                raise SettingsError(
                    f"{name} is {value!r}, not one of {', '.join(self._choices[name])}"
                )
            value = self._choices[name].index(value)
        try:
            setattr(params, name, getattr(value, "_as_struct", value))
        except TypeError:
            raise TypeError(f"{name} cannot be {value!r}") from None
        # ctypes would wrap it round.
        if isinstance(getattr(params, name), int) and getattr(params, name) != value:
            raise SettingsError(f"{name} is {value}, which is out of range")


def _rebuild(kind: type[Engine], settings: dict[str, Any]) -> Engine:
    return kind(**settings)


class Call:
    """A context for one call of an engine, in the place of its first array.

    It keeps any copy of an input alive until the work is queued.
    """

    def __init__(self, engine: Engine, first: Array) -> None:
        self.engine, self.state, self.described = engine, engine._state, first
        self.library = library_of(first)
        self.layout = self.library.describe(first)
        _, self.kind, self.shape, _, self.device = self.layout
        self.outer = self.device
        self.stream = 0
        self.copies: list[Array] = []

    def __enter__(self) -> "Call":
        if self.device != HOST:
            self.outer = self.library.current_device()
            if self.outer != self.device:
                self.library.set_device(self.device)
            self.stream = self.library.current_stream(self.device)
        self.state.lock.acquire()
        return self

    def __exit__(self, *exception: object) -> None:
        self.state.lock.release()
        if self.outer != self.device:
            self.library.set_device(self.outer)

    def size(self, name: str, *, color: bool = False) -> tuple[int, int, int]:
        """The width, the height and the channels of the first array, which must be a picture."""
        shape = self.shape
        if len(shape) not in ((2, 3) if color else (2,)) or 0 in shape or max(shape) >> 31:
            wanted = (
                "(height, width) or (height, width, channels)"
                if color
                else "grey, as (height, width)"
            )
            raise InputError(f"{name} has the shape {shape}, but must be {wanted}")
        return shape[1], shape[0], shape[2] if len(shape) == 3 else 1

    def describe(self, array: Array) -> Layout:
        if array is not self.described:
            self.described, self.layout = array, library_of(array).describe(array)
        return self.layout

    def read(
        self, name: str, array: Array, kinds: tuple[str, ...], shape: Shape, *, gaps: bool = True
    ) -> Any:
        """The array as a GcvPlane, or that of a copy if there are gaps other than between rows."""
        pointer, kind, actual, strides, device = self.describe(array)
        if kind not in kinds:
            raise TypeError(f"{name} holds {array.dtype}, but must hold {' or '.join(kinds)}")
        if actual != shape:
            raise InputError(f"{name} has the shape {actual}, but must have {shape}")
        if device != self.device:
            raise InputError(f"{name} is not on the same device as the other arrays")

        row = size = SIZES[kind]
        fits = pointer % size == 0
        for axis in range(len(shape) - 1, 0, -1):
            fits &= strides[axis] == row or shape[axis] == 1
            row *= shape[axis]
        pitch = strides[0] if shape[0] > 1 else row
        if fits and (pitch == row or (gaps and pitch > row and pitch % size == 0)):
            return Plane(pointer, pitch)
        library = library_of(array)
        self.copies.append(library.copy(array))
        return Plane(library.describe(self.copies[-1])[0], row)

    def new(self, shape: Shape, kind: str) -> tuple[Array, Any]:
        """A result, and its GcvPlane."""
        array, pointer = self.library.empty(shape, kind, self.device)
        return array, Plane(pointer, SIZES[kind] * math.prod(shape[1:]))

    def prepare(self, *sizes: Any, **of_input: Any) -> int:
        """The C object, with the engine's settings and those that follow from the input."""
        state, key = self.state, (sizes, of_input)
        if state.key != key or state.device != self.device:
            self._configure(sizes, of_input)
            state.key = key
        return self.reuse()

    def reuse(self) -> int:
        """The C object as it is."""
        state = self.state
        if state.stream != self.stream:
            # Work on the last stream may still be using the scratch memory.
            self.library.wait_for_device()
            state.stream = self.stream
        return state.handle

    def _configure(self, sizes: tuple[Any, ...], of_input: dict[str, Any]) -> None:
        state, functions = self.state, self.engine._functions
        params = byref(self.engine._make_params(of_input))
        if state.handle and state.device == self.device:
            functions.configure(state.handle, *sizes, params)
            return
        handle = functions.new(CPU if self.device == HOST else CUDA, *sizes, params)
        state.free()
        state.handle, state.device, state.stream = handle, self.device, self.stream
        state.free = weakref.finalize(
            state, _free, functions.free, handle, self.library, self.device
        )
        # CUDA may be gone by then, and a daemon thread may still be in a call.
        state.free.atexit = False


def bit_depth_of(kind: str, setting: int) -> int:
    if not 9 <= setting <= 16 and kind == "uint16":
        raise SettingsError(f"bit_depth is {setting}, but must be from 9 to 16 for uint16")
    return setting if kind == "uint16" else 8
