"""The node of `gcv ros`."""

import argparse
import array
import importlib
import signal
import time
from contextlib import ExitStack
from typing import Any

import rclpy
from rclpy.signals import SignalHandlerOptions

from ..frame import Frame
from ..pipeline import Pipeline
from .messages import TOPICS, Message, Translator
from .ros_views import TopicViews

QUEUE_SIZE = 5
# In seconds. Python notices a signal only between two waits.
WAIT = 0.1


def find_type(name: str) -> Any:
    package, kind = name.split("/")
    return getattr(importlib.import_module(f"{package}.msg"), kind)


def fill(message: Any, fields: Message) -> Any:
    for name, value in fields.items():
        if isinstance(value, dict):
            fill(getattr(message, name), value)
        elif isinstance(value, bytes):
            # rclpy would check anything else byte by byte.
            setattr(message, name, array.array("B", value))
        elif isinstance(value, list) and isinstance(value[0], dict):
            setattr(message, name, [fill(find_type(item["_type"])(), item) for item in value])
        elif name != "_type":
            setattr(message, name, value)
    return message


class Publishers:
    def __init__(self, node: Any, options: argparse.Namespace) -> None:
        self.translator = Translator(options.odom_frame, options.body_frame, not options.subscribe)
        self.publishers = {}
        left_out = {"/tf"} if options.no_tf else set()
        if options.subscribe:
            left_out.add("left/camera_info")
        if options.subscribe == "image_rect":
            left_out |= {"left/image_rect", "left/image_rect_color"}
        for topic, name in TOPICS.items():
            try:
                if topic not in left_out:
                    self.publishers[topic] = node.create_publisher(
                        find_type(name), topic, QUEUE_SIZE
                    )
            except ModuleNotFoundError:
                package = name.partition("/")[0].replace("_", "-")
                node.get_logger().warning(
                    f"There will be no {topic}. Run: sudo apt install ros-$ROS_DISTRO-{package}"
                )

    def publish(self, frame: Frame, stamp: int, optical_frame: str) -> None:
        for topic, make in self.translator.translate(frame, stamp, optical_frame).items():
            publisher = self.publishers.get(topic)
            if publisher and publisher.get_subscription_count() > 0:
                publisher.publish(fill(publisher.msg_type(), make()))


def publish_pipeline(node: Any, publishers: Publishers, options: argparse.Namespace) -> None:
    with Pipeline(options.pipeline, {}) as pipeline:
        for frame in iter(pipeline.pull_frame, None):
            stamp = frame.capture_time or time.time_ns()
            # A recording plays at its own pace.
            time.sleep(max(stamp - time.time_ns(), 0) / 1e9)
            publishers.publish(frame, stamp, options.optical_frame)
            rclpy.spin_once(node, timeout_sec=0)


def run(options: argparse.Namespace) -> None:
    with ExitStack() as stack:
        rclpy.init(args=options.ros_arguments, signal_handler_options=SignalHandlerOptions.NO)
        stack.callback(rclpy.shutdown)
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        node = rclpy.create_node("gcv")
        stack.callback(node.destroy_node)
        publishers = Publishers(node, options)
        if not options.subscribe:
            publish_pipeline(node, publishers, options)
            return
        stack.enter_context(
            TopicViews(node, options.subscribe, options.pipeline, publishers.publish)
        )
        while True:
            rclpy.spin_once(node, timeout_sec=WAIT)
