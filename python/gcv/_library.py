"""Calls into libgcv and the libraries under it. ctypes releases the GIL for each."""

import os
from ctypes import CDLL, POINTER, Structure, byref, c_char_p, c_int, c_uint32, c_void_p
from pathlib import Path
from typing import Any

from .errors import Error, InputError, NoDeviceError, OutOfMemoryError, SettingsError

LIBRARY = CDLL(os.environ.get("GCV_LIBRARY", str(Path(__file__).with_name("libgcv.so.0"))))
# By GcvError.
EXCEPTIONS = (SettingsError, InputError, NoDeviceError, OutOfMemoryError, Error)


class GError(Structure):
    _fields_ = [("domain", c_uint32), ("code", c_int), ("message", c_char_p)]


def declare(name: str, result: Any, *arguments: Any, library: CDLL = LIBRARY) -> Any:
    function = library[name]
    function.restype, function.argtypes = result, arguments
    return function


free = declare("g_free", None, c_void_p)
_free_error = declare("g_error_free", None, c_void_p)


def take_message(error: Any) -> str:
    """The text of a pointer to a GError, which it frees."""
    message: str = error.contents.message.decode(errors="replace")
    _free_error(error)
    return message


def declare_fallible(name: str, result: Any, *arguments: Any) -> Any:
    """For a function of libgcv whose last argument is a GError, which it raises instead."""
    function = declare(name, result, *arguments, c_void_p)
    error_pointer = POINTER(GError)

    def call(*values: Any) -> Any:
        error = error_pointer()
        value = function(*values, byref(error))
        if error:
            raise EXCEPTIONS[error.contents.code](take_message(error))
        return value

    return call


def encode(text: "str | os.PathLike[str]") -> bytes:
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise SettingsError(f"{text!r} holds a null character")
    return encoded
