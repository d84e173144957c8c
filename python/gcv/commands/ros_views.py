"""Two views and their calibration from ROS topics, as stereo_image_proc takes them."""

import json
import tempfile
from collections import deque
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from rcl_interfaces.msg import SetParametersResult
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import CameraInfo, Image

from ..errors import Error, InputError
from ..frame import Frame
from ..pipeline import Pipeline, Setting
from .views import FED_MATCHER, Picture, push_pair

SIDES = ("left", "right")
# The type of a sample, and where red, green and blue are.
ENCODINGS = {
    "mono8": ("u1", []),
    "8UC1": ("u1", []),
    "mono16": ("u2", []),
    "16UC1": ("u2", []),
    "rgb8": ("u1", [0, 1, 2]),
    "bgr8": ("u1", [2, 1, 0]),
    "rgba8": ("u1", [0, 1, 2, 3]),
    "bgra8": ("u1", [2, 1, 0, 3]),
}
# Each parameter's default, and its property of cudasgm.
MATCHING: dict[str, tuple[Setting, str]] = {
    "min_disparity": (0, "min-disparity"),
    "disparity_range": (64, "num-disparities"),
    "uniqueness_ratio": (5.0, "uniqueness"),
    "speckle_size": (100, "speckle-size"),
    "speckle_range": (1, "speckle-range"),
    "backend": ("auto", "backend"),
    "alignment": ("report", "alignment"),
    "search": ("full", "search"),
}
PAIRING = {"queue_size": 5, "approximate_sync": False, "approximate_sync_tolerance_seconds": 0.0}
# In seconds, where the parameter leaves it open.
USUAL_TOLERANCE = 0.02
PATIENCE = 10


def stamp_of(message: Any) -> int:
    return int(message.header.stamp.sec * 10**9 + message.header.stamp.nanosec)


def read_image(message: Any) -> Picture:
    if message.encoding not in ENCODINGS:
        raise InputError(
            f"The images are {message.encoding}, not one of {', '.join(ENCODINGS)}. Convert them "
            "with image_proc"
        )
    kind, order = ENCODINGS[message.encoding]
    sample = np.dtype((">" if message.is_bigendian else "<") + kind)
    shape = (message.height, message.width, len(order) or 1)
    if (
        0 in shape
        or message.step < shape[1] * shape[2] * sample.itemsize
        or len(message.data) < message.height * message.step
    ):
        raise InputError(f"An image of {message.width}x{message.height} has too few bytes")
    pixels: Picture = np.ndarray(
        shape,
        sample,
        message.data,
        strides=(message.step, shape[2] * sample.itemsize, sample.itemsize),
    )
    return (pixels[..., order] if order else pixels[..., 0]).astype(kind)


def describe_camera(info: Any, is_rectified: bool) -> str:
    """As a file that cudasgm reads."""
    fields = {
        name: getattr(info, name)
        for name in ("width", "height", "distortion_model", "binning_x", "binning_y")
    }
    fields |= {name: list(map(float, getattr(info, name))) for name in "dkrp"}
    fields["roi"] = {
        name: getattr(info.roi, name) for name in ("x_offset", "y_offset", "width", "height")
    }
    if is_rectified:
        fields |= {
            "distortion_model": "plumb_bob",
            "d": [],
            "r": np.eye(3).ravel().tolist(),
            "k": np.reshape(info.p, (3, 4))[:, :3].ravel().tolist(),
        }
    return json.dumps(fields)


def as_properties(parameters: dict[str, Any]) -> dict[str, Setting]:
    return {
        f"matcher.{MATCHING[name][1]}": round(value) if isinstance(value, float) else value
        for name, value in parameters.items()
        if name in MATCHING
    }


class TopicViews(ExitStack):
    def __init__(
        self, node: Any, topic: str, elements: str, publish: Callable[[Frame, int, str], None]
    ) -> None:
        super().__init__()
        self.node, self.topic, self.publish = node, topic, publish
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory()))
        self.cameras, self.calibrated, self.pairs = ["", ""], ["", ""], 0
        for name, default in (
            {name: default for name, (default, _) in MATCHING.items()} | PAIRING
        ).items():
            node.declare_parameter(name, default)
        self.waiting: list[deque[Any]] = [
            deque(maxlen=max(self.get("queue_size"), 1)) for _ in SIDES
        ]
        self.pipeline = self.enter_context(
            Pipeline(
                f"{FED_MATCHER} output=view {'!' if elements else ''} {elements}",
                as_properties({name: self.get(name) for name in MATCHING}),
            )
        )
        node.add_on_set_parameters_callback(self.change_parameters)
        self.reminder = node.create_timer(PATIENCE, self.say_what_is_missing)
        for index, side in enumerate(SIDES):
            node.create_subscription(
                Image, f"{side}/{topic}", partial(self.take_image, index), qos_profile_sensor_data
            )
            node.create_subscription(
                CameraInfo,
                f"{side}/camera_info",
                partial(self.take_info, index),
                qos_profile_sensor_data,
            )

    def get(self, name: str) -> Any:
        return self.node.get_parameter(name).value

    def change_parameters(self, parameters: list[Any]) -> Any:
        try:
            self.pipeline.set(
                as_properties({parameter.name: parameter.value for parameter in parameters})
            )
        except Error as error:
            return SetParametersResult(successful=False, reason=str(error))
        return SetParametersResult(successful=True)

    def say_what_is_missing(self) -> None:
        missing = [
            f"{side}/camera_info"
            for side, camera in zip(SIDES, self.cameras, strict=True)
            if not camera
        ]
        missing += [
            f"{side}/{self.topic}"
            for side, images in zip(SIDES, self.waiting, strict=True)
            if not images
        ]
        self.node.get_logger().warning(
            f"Waiting for {', '.join(missing)}"
            if missing
            else "The views' stamps differ. Set the parameter approximate_sync"
        )

    def take_info(self, index: int, info: Any) -> None:
        self.cameras[index] = describe_camera(info, self.topic == "image_rect")

    def take_image(self, index: int, image: Any) -> None:
        own, others = self.waiting[index], self.waiting[1 - index]
        tolerance = self.get("approximate_sync_tolerance_seconds") or USUAL_TOLERANCE
        nearest = min(
            others, key=lambda other: abs(stamp_of(other) - stamp_of(image)), default=None
        )
        if (
            not all(self.cameras)
            or nearest is None
            or abs(stamp_of(nearest) - stamp_of(image))
            > 1e9 * tolerance * self.get("approximate_sync")
        ):
            own.append(image)
            return
        own.clear()
        while others.popleft() is not nearest:
            pass
        self.match(*((image, nearest) if index == 0 else (nearest, image)))

    def match(self, left: Any, right: Any) -> None:
        self.reminder.reset()
        if self.cameras != self.calibrated:
            # The matcher reads the files again when their names change.
            paths = [self.folder / f"{side}-camera_info-{self.pairs}" for side in SIDES]
            for path, camera in zip(paths, self.cameras, strict=True):
                path.write_text(camera)
            self.pipeline.set(
                {"matcher.calibration": paths[0], "matcher.calibration-extra": paths[1]}
            )
            self.calibrated = self.cameras.copy()
        push_pair(self.pipeline, read_image(left), read_image(right), self.pairs)
        self.pairs += 1
        if frame := self.pipeline.pull_frame():
            self.publish(frame, stamp_of(left), left.header.frame_id)
