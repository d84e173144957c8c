"""The few functions and structs of GStreamer that pipelines need."""

from ctypes import (
    CDLL,
    POINTER,
    Structure,
    byref,
    c_char_p,
    c_int,
    c_size_t,
    c_uint,
    c_uint8,
    c_uint64,
    c_void_p,
    string_at,
)
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._library import LIBRARY, GError, declare, free, take_message
from .errors import OutOfMemoryError

STATE_NULL, STATE_PLAYING = 1, 4
MESSAGE_EOS, MESSAGE_ERROR, MESSAGE_WARNING, MESSAGE_LATENCY = 1, 2, 4, 1 << 19
FORMAT_TIME, PAD_SRC, MAP_READ, PARSE_FATAL_ERRORS, TYPE_STRING = 3, 1, 1, 1, 16 << 2
CLOCK_TIME_NONE = (1 << 64) - 1

_MINI_OBJECT = ("mini_object", c_void_p * 8)


class Message(Structure):
    _fields_ = [_MINI_OBJECT, ("type", c_int), ("timestamp", c_uint64), ("source", c_void_p)]


class Buffer(Structure):
    _fields_ = [_MINI_OBJECT, ("pool", c_void_p), ("pts", c_uint64)]


class _MapInfo(Structure):
    _fields_ = [
        ("memory", c_void_p),
        ("flags", c_int),
        ("data", c_void_p),
        ("size", c_size_t),
        ("rest", c_void_p * 9),
    ]


class ParamSpec(Structure):
    _fields_ = [("instance", c_void_p), ("name", c_char_p), ("flags", c_int), ("type", c_size_t)]


Value = c_uint64 * 3
pointer = c_void_p

parse_launch = declare("gst_parse_launch_full", pointer, c_char_p, pointer, c_int, pointer)
ref_sink = declare("gst_object_ref_sink", pointer, pointer)
unref_object = declare("gst_object_unref", None, pointer)
unref = declare("gst_mini_object_unref", None, pointer)
get_name = declare("gst_object_get_name", pointer, pointer)
get_by_name = declare("gst_bin_get_by_name", pointer, pointer, c_char_p)
find_unlinked_pad = declare("gst_bin_find_unlinked_pad", pointer, pointer, c_int)
get_pad = declare("gst_element_get_static_pad", pointer, pointer, c_char_p)
link_pads = declare("gst_pad_link", c_int, pointer, pointer)
recalculate_latency = declare("gst_bin_recalculate_latency", c_int, pointer)
set_state = declare("gst_element_set_state", c_int, pointer, c_int)
get_running_time = declare("gst_element_get_current_running_time", c_uint64, pointer)
get_bus = declare("gst_element_get_bus", pointer, pointer)
pop_message = declare("gst_bus_timed_pop_filtered", POINTER(Message), pointer, c_uint64, c_int)
parse_error = declare("gst_message_parse_error", None, pointer, pointer, pointer)
parse_warning = declare("gst_message_parse_warning", None, pointer, pointer, pointer)
get_buffer = declare("gst_sample_get_buffer", POINTER(Buffer), pointer)
get_caps = declare("gst_sample_get_caps", pointer, pointer)
get_segment = declare("gst_sample_get_segment", pointer, pointer)
to_running_time = declare("gst_segment_to_running_time", c_uint64, pointer, c_int, c_uint64)
get_structure = declare("gst_caps_get_structure", pointer, pointer, c_uint)
get_string = declare("gst_structure_get_string", c_char_p, pointer, c_char_p)
get_int = declare("gst_structure_get_int", c_int, pointer, c_char_p, pointer)
new_buffer = declare("gst_buffer_new_memdup", POINTER(Buffer), pointer, c_size_t)
get_all_memory = declare("gst_buffer_get_all_memory", pointer, pointer)
find_property = declare("g_object_class_find_property", POINTER(ParamSpec), pointer, c_char_p)
set_property = declare("g_object_set_property", None, pointer, c_char_p, pointer)
init_value = declare("g_value_init", pointer, pointer, c_size_t)
set_string = declare("g_value_set_string", None, pointer, c_char_p)
deserialize = declare("gst_value_deserialize", c_int, pointer, c_char_p)
correct_value = declare("g_param_value_validate", c_int, pointer, pointer)
unset_value = declare("g_value_unset", None, pointer)
_map = declare("gst_memory_map", c_int, pointer, pointer, c_int)
_unmap = declare("gst_memory_unmap", None, pointer, pointer)

_app = CDLL("libgstapp-1.0.so.0")
try_pull = declare("gst_app_sink_try_pull_sample", pointer, pointer, c_uint64, library=_app)
is_eos = declare("gst_app_sink_is_eos", c_int, pointer, library=_app)
push = declare("gst_app_src_push_buffer", c_int, pointer, pointer, library=_app)


@cache
def initialise() -> None:
    LIBRARY.gst_init(None, None)
    LIBRARY.gcv_register_elements(None)


def take_string(text: int | None) -> str:
    """It frees the text."""
    result = string_at(text).decode(errors="replace") if text else ""
    free(text)
    return result


def describe(message: Any, parse: Any) -> str:
    """The text of an error or a warning, after its element's name."""
    error, details = POINTER(GError)(), c_void_p()
    parse(message, byref(error), byref(details))
    # The first line of the details is a place in the source.
    cause = take_string(details.value).partition("\n")[2]
    text = f"{take_string(get_name(message.contents.source))}: {take_message(error)}"
    return f"{text} ({cause})" if cause else text


def copy_memory(memory: int, kind: str = "uint8") -> NDArray[Any]:
    info = _MapInfo()
    if not _map(memory, byref(info), MAP_READ):
        raise OutOfMemoryError("A result could not be copied from the device")
    try:
        return (
            np.frombuffer((c_uint8 * info.size).from_address(info.data or 0), kind).copy()
            if info.size
            else np.empty(0, kind)
        )
    finally:
        _unmap(memory, byref(info))


def copy_buffer(sample: int) -> NDArray[np.uint8]:
    memory = get_all_memory(get_buffer(sample))
    try:
        return copy_memory(memory)
    finally:
        unref(memory)
