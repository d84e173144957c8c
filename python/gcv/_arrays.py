"""NumPy's, PyTorch's and CuPy's arrays behind one interface. DLPack reads the last two."""

import sys
from ctypes import (
    POINTER,
    Structure,
    c_char_p,
    c_int32,
    c_int64,
    c_uint8,
    c_uint16,
    c_uint64,
    c_void_p,
    py_object,
    pythonapi,
)
from functools import cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._library import declare

# An array of any of the three libraries.
Array: TypeAlias = Any
Shape: TypeAlias = tuple[int, ...]
HOST = -1
# The pointer, the type's name, the shape, the strides in bytes, and the GPU's number or HOST.
Layout: TypeAlias = tuple[int, str, Shape, Shape, int]

SIZES = {"uint8": 1, "uint16": 2, "int16": 2, "int32": 4, "int64": 8, "float32": 4, "float64": 8}
_NUMPY_NAMES = {np.dtype(name): name for name in SIZES}
_DLPACK_NAMES = {(("i", "u", "f").index(name[0]), 8 * size): name for name, size in SIZES.items()}
# CUDA's device memory, and its managed memory.
_DLPACK_GPUS = (2, 13)


class _DLTensor(Structure):
    _fields_ = [
        ("data", c_uint64),
        ("device_type", c_int32),
        ("device_id", c_int32),
        ("ndim", c_int32),
        ("code", c_uint8),
        ("bits", c_uint8),
        ("lanes", c_uint16),
        ("shape", POINTER(c_int64)),
        ("strides", POINTER(c_int64)),
        ("byte_offset", c_uint64),
    ]


_open_capsule = declare("PyCapsule_GetPointer", c_void_p, py_object, c_char_p, library=pythonapi)


def _read_capsule(capsule: object) -> Layout:
    tensor = _DLTensor.from_address(_open_capsule(capsule, b"dltensor"))
    rank, bits = tensor.ndim, tensor.bits
    return (
        tensor.data + tensor.byte_offset,
        _DLPACK_NAMES.get((tensor.code, bits), ""),
        tuple(tensor.shape[:rank]),
        tuple([stride * bits >> 3 for stride in tensor.strides[:rank]]),
        tensor.device_id if tensor.device_type in _DLPACK_GPUS else HOST,
    )


class NumPy:
    """The others differ from it only where they say so."""

    def __init__(self, module: Any) -> None:
        self.module = module

    def describe(self, array: Array) -> Layout:
        return (
            array.ctypes.data,
            _NUMPY_NAMES.get(array.dtype, ""),
            array.shape,
            array.strides,
            HOST,
        )

    def empty(self, shape: Shape, kind: str, device: int) -> tuple[Array, int]:
        """A new array on the current device, and its pointer."""
        array = np.empty(shape, kind)
        return array, array.ctypes.data

    def copy(self, array: Array) -> Array:
        """Without gaps."""
        return array.copy("C")

    def convert(self, array: Array, kind: str) -> Array:
        return array.astype(kind)

    def reinterpret(self, array: Array, kind: str) -> Array:
        return array.view(kind)

    def to_host(self, array: Array) -> NDArray[Any]:
        return np.asarray(array)

    def like(self, values: Any, array: Array) -> Array:
        """The values with the type and the device of the array."""
        return self.module.asarray(values, array.dtype)

    def current_device(self) -> int:
        raise NotImplementedError

    def set_device(self, device: int) -> None:
        raise NotImplementedError

    def current_stream(self, device: int) -> int:
        raise NotImplementedError

    def wait_for_device(self) -> None:
        raise NotImplementedError


class CuPy(NumPy):
    def describe(self, array: Array) -> Layout:
        # Our work goes on the caller's own stream, so there is nothing to wait for.
        return _read_capsule(array.__dlpack__(stream=-1))

    def empty(self, shape: Shape, kind: str, device: int) -> tuple[Array, int]:
        array = self.module.empty(shape, kind)
        return array, array.data.ptr

    def to_host(self, array: Array) -> NDArray[Any]:
        return np.asarray(array.get())

    def current_device(self) -> int:
        return int(self.module.cuda.runtime.getDevice())

    def set_device(self, device: int) -> None:
        self.module.cuda.runtime.setDevice(device)

    def current_stream(self, device: int) -> int:
        return int(self.module.cuda.get_current_stream(device).ptr)

    def wait_for_device(self) -> None:
        self.module.cuda.runtime.deviceSynchronize()


class PyTorch(NumPy):
    def __init__(self, module: Any) -> None:
        super().__init__(module)
        self.kinds = {name: getattr(module, name, None) for name in SIZES}
        self.devices = cache(lambda device: module.device("cpu" if device == HOST else device))

    def describe(self, array: Array) -> Layout:
        return _read_capsule(self.module.to_dlpack(array))

    def empty(self, shape: Shape, kind: str, device: int) -> tuple[Array, int]:
        array = self.module.empty(*shape, dtype=self.kinds[kind], device=self.devices(device))
        return array, array.data_ptr()

    def copy(self, array: Array) -> Array:
        return array.clone(memory_format=self.module.contiguous_format)

    def convert(self, array: Array, kind: str) -> Array:
        return array.to(self.kinds[kind])

    def reinterpret(self, array: Array, kind: str) -> Array:
        return array.view(self.kinds[kind])

    def to_host(self, array: Array) -> NDArray[Any]:
        return np.asarray(array.cpu())

    def like(self, values: Any, array: Array) -> Array:
        return array.new_tensor(values)

    def current_device(self) -> int:
        return int(self.module._C._cuda_getDevice())

    def set_device(self, device: int) -> None:
        self.module.cuda.set_device(device)

    def current_stream(self, device: int) -> int:
        # As PyTorch's own compiler asks. The public way makes an object, in a fifth of our time.
        return int(self.module._C._cuda_getCurrentRawStream(device))

    def wait_for_device(self) -> None:
        self.module.cuda.synchronize()


_LIBRARIES = {"numpy.ndarray": NumPy, "cupy.ndarray": CuPy, "torch.Tensor": PyTorch}


@cache
def _load(name: str) -> NumPy:
    return _LIBRARIES[name](sys.modules[name.partition(".")[0]])


@cache
def _library_of_type(kind: type) -> NumPy:
    for base in kind.__mro__:
        if (name := f"{base.__module__}.{base.__name__}") in _LIBRARIES:
            return _load(name)
    raise TypeError(
        f"Expected an array of NumPy, PyTorch or CuPy, not a {kind.__name__}. Convert it with "
        "numpy.asarray(), or with from_dlpack() of one of those"
    )


def library_of(array: Array) -> NumPy:
    return _library_of_type(type(array))  # type: ignore[arg-type]
