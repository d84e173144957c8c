"""Runs a GStreamer pipeline, and takes what leaves it."""

import os
import re
import time
import warnings
from collections.abc import Generator, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from ctypes import POINTER, byref, c_void_p
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _gstreamer as gst
from ._library import GError, encode, take_message
from .errors import Error, InputError, PipelineWarning, SettingsError
from .frame import FORMATS, Frame, read_frame, valid_time

Setting: TypeAlias = str | os.PathLike[str] | int | float
Properties: TypeAlias = Mapping[str, Setting]

# videoconvert passes these formats on as they are.
AS_PICTURE = f"videoconvert name=gcv_end ! video/x-raw,format={{{','.join(FORMATS)}}}"
_SINK = "appsink name=gcv_sink sync=false max-buffers=2 enable-last-sample=false"
_ENDS_IN_A_PAD = re.compile(r"!\s*[\w-]+\.[\w%-]*\s*$")
# In nanoseconds. Python notices Ctrl-C only between two waits.
_WAIT = 50_000_000
_CLOCK_STEP = 2_000_000
_MESSAGES = gst.MESSAGE_EOS | gst.MESSAGE_ERROR | gst.MESSAGE_WARNING | gst.MESSAGE_LATENCY


class Pipeline(ExitStack):
    """A playing pipeline, which stops when this context ends.

    `ending` follows the description. Its first element is named gcv_end.
    """

    def __init__(self, description: str, properties: Properties, ending: str = AS_PICTURE) -> None:
        super().__init__()
        self._has_ended, self._start = False, 0
        self._is_interrupted = False
        self._failure: Error | None = None
        try:
            self._parse(description, ending)
            self.set(properties)
            self._bus = self._own(gst.get_bus(self._pipeline))
            self._sink = self._find("gcv_sink")
            self.callback(gst.set_state, self._pipeline, gst.STATE_NULL)
            if not gst.set_state(self._pipeline, gst.STATE_PLAYING):
                self._read_bus(0)
                raise self._failure or Error("The pipeline does not start")
        except BaseException:
            self.close()
            raise

    def _own(self, instance: int) -> int:
        self.callback(gst.unref_object, instance)
        return instance

    def _find(self, name: str) -> int:
        if not (element := gst.get_by_name(self._pipeline, encode(name))):
            raise SettingsError(f"The pipeline has no element named {name}")
        # The pipeline keeps it.
        gst.unref_object(element)
        return int(element)

    def _parse(self, description: str, ending: str) -> None:
        is_open_elsewhere = _ENDS_IN_A_PAD.search(description)
        text = f"{description} {'' if is_open_elsewhere else '!'} {ending} ! {_SINK}"
        error = POINTER(GError)()
        gst.initialise()
        pipeline = gst.parse_launch(encode(text), None, gst.PARSE_FATAL_ERRORS, byref(error))
        if not pipeline:
            raise SettingsError(f"The pipeline's description is wrong: {take_message(error)}")
        self._pipeline = self._own(gst.ref_sink(pipeline))
        if is_open_elsewhere:
            source = gst.find_unlinked_pad(pipeline, gst.PAD_SRC)
            sink = self._own(gst.get_pad(self._find("gcv_end"), b"sink"))
            if not source or gst.link_pads(self._own(source), sink) < 0:
                raise SettingsError(
                    "The pipeline has no open end that gives video. Leave its sink out"
                )

    def set(self, properties: Properties) -> None:
        """Each key is an element's name, a dot and its property. Text is never parsed."""
        for key, setting in properties.items():
            owner, _, name = key.rpartition(".")
            element = self._find(owner)
            spec = gst.find_property(c_void_p.from_address(element), encode(name))
            if not spec:
                raise SettingsError(f"{owner} has no property {name}")
            value, text = (
                gst.Value(),
                encode(setting if isinstance(setting, os.PathLike) else str(setting)),
            )
            gst.init_value(value, spec.contents.type)
            try:
                if spec.contents.type == gst.TYPE_STRING:
                    gst.set_string(value, text)
                elif not gst.deserialize(value, text) or gst.correct_value(spec, value):
                    raise SettingsError(f"{name} cannot be {setting}")
                gst.set_property(element, encode(name), value)
            finally:
                gst.unset_value(value)

    def push_picture(self, source: str, picture: NDArray[Any], pts: int) -> None:
        """Gives an appsrc a picture like those of a Frame."""
        height, width = picture.shape[:2]
        layout = picture.dtype, picture[0, 0].size
        names = [
            name
            for name, (kind, channels) in FORMATS.items()
            if (np.dtype(kind), channels) == layout
        ]
        if not names:
            raise InputError(
                f"A picture of {picture.dtype} in the shape {picture.shape} is neither grey nor RGB"
            )
        caps = f"video/x-raw,format={names[0]},width={width},height={height},framerate=0/1"
        self.set({f"{source}.caps": caps})
        rows = np.ascontiguousarray(picture).reshape(height, -1).view(np.uint8)
        rows = np.pad(rows, [(0, 0), (0, -rows.shape[1] % 4)])
        buffer = gst.new_buffer(rows.ctypes.data, rows.size)
        buffer.contents.pts = pts
        gst.push(self._find(source), buffer)

    def _read_bus(self, wait: int) -> None:
        while message := gst.pop_message(self._bus, wait, _MESSAGES):
            kind, wait = message.contents.type, 0
            try:
                if kind == gst.MESSAGE_ERROR:
                    self._failure = self._failure or Error(gst.describe(message, gst.parse_error))
                elif kind == gst.MESSAGE_WARNING:
                    warnings.warn(
                        gst.describe(message, gst.parse_warning), PipelineWarning, stacklevel=1
                    )
                elif kind == gst.MESSAGE_LATENCY:
                    gst.recalculate_latency(self._pipeline)
                self._has_ended |= kind in (gst.MESSAGE_EOS, gst.MESSAGE_ERROR)
            finally:
                gst.unref(message)

    @contextmanager
    def _next_sample(self) -> Iterator[int | None]:
        """Frames that were finished before an error come before it."""
        sample = None
        while not sample and not self._has_ended:
            self._read_bus(_WAIT if gst.is_eos(self._sink) else 0)
            sample = gst.try_pull(self._sink, _WAIT)
        if not sample and not self._is_interrupted:
            sample = gst.try_pull(self._sink, 0)
        try:
            self._read_bus(0)
            if self._failure and not sample:
                raise self._failure
            yield sample
        finally:
            if sample:
                gst.unref(sample)

    def _find_capture_time(self, sample: int) -> int | None:
        now, running = time.time_ns(), valid_time(gst.get_running_time(self._pipeline))
        # The two clocks are not read at once, which must not show in the frames' intervals.
        if (
            running is not None
            and abs(now - running - self._start) > _CLOCK_STEP > time.time_ns() - now
        ):
            self._start = now - running
        pts = gst.get_buffer(sample).contents.pts
        captured = valid_time(gst.to_running_time(gst.get_segment(sample), gst.FORMAT_TIME, pts))
        return None if captured is None else (self._start or now) + captured

    def interrupt(self) -> None:
        """Has the stream end here. A signal's handler may call it."""
        self._has_ended = self._is_interrupted = True

    def pull_frame(self) -> Frame | None:
        """None at the end of the stream."""
        with self._next_sample() as sample:
            return read_frame(sample, self._find_capture_time(sample)) if sample else None

    def pull_bytes(self) -> bytes | None:
        with self._next_sample() as sample:
            return gst.copy_buffer(sample).tobytes() if sample else None


def frames(description: str, properties: Properties | None = None) -> Generator[Frame, None, None]:
    """Plays a pipeline in the syntax of gst-launch-1.0, which has no sink, and yields its frames.

    `properties` sets those of named elements, as in {"camera.device": path}, with no need for
    quoting. Errors on the bus are raised, and its warnings become a PipelineWarning.
    """
    with Pipeline(description, properties or {}) as pipeline:
        yield from iter(pipeline.pull_frame, None)
