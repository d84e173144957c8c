"""gcv ros in a process of its own, against real publishers and subscribers."""

import array
import os
import signal
import subprocess
import time
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from commanding import GCV, ROOM, floats

rclpy = pytest.importorskip("rclpy")
sensor, stereo, nav, geometry = (
    pytest.importorskip(f"{name}_msgs.msg") for name in ("sensor", "stereo", "nav", "geometry")
)


@pytest.fixture
def node(monkeypatch):
    monkeypatch.setenv("ROS_AUTOMATIC_DISCOVERY_RANGE", "LOCALHOST")
    monkeypatch.setenv("ROS_LOCALHOST_ONLY", "1")
    monkeypatch.setenv("ROS_DOMAIN_ID", str(1 + os.getpid() % 100))
    monkeypatch.delenv("ROS_STATIC_PEERS", raising=False)
    rclpy.init()
    node = rclpy.create_node("test")
    yield node
    node.destroy_node()
    rclpy.shutdown()


@contextmanager
def running(*words):
    """It must end cleanly on Ctrl-C."""
    path = os.pathsep.join([os.environ["PYTHONPATH"], str(Path(__file__).with_name("stand_ins"))])
    with subprocess.Popen([*GCV, "ros", *words], env=os.environ | {"PYTHONPATH": path}) as process:
        try:
            yield process
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 130
        finally:
            process.kill()


def listen(node, topics):
    heard = defaultdict(list)
    for topic, kind in topics.items():
        node.create_subscription(kind, topic, heard[topic].append, 10)
    return heard


def spin_until(node, process, is_done, each=lambda: None):
    deadline = time.monotonic() + 60
    while not is_done():
        assert process.poll() is None
        assert time.monotonic() < deadline
        each()
        rclpy.spin_once(node, timeout_sec=0.05)


def seconds(message):
    return message.header.stamp.sec + message.header.stamp.nanosec / 1e9


def test_publishes_a_pipeline(node):
    topics = {
        "/rig/left/image_rect": sensor.Image,
        "/rig/left/camera_info": sensor.CameraInfo,
        "/rig/disparity": stereo.DisparityImage,
        "/rig/depth/image_rect": sensor.Image,
        "/rig/points2": sensor.PointCloud2,
        "/rig/odom": nav.Odometry,
        "/tf": geometry.TransformStamped,
    }
    heard, started = listen(node, topics), time.time()

    def common_times():
        return set.intersection(
            *({seconds(message) for message in heard[topic]} for topic in topics)
        )

    with running(
        f"stereotestsrc camera=fly is-live=true ! {ROOM}", "--ros-args", "-r", "__ns:=/rig"
    ) as process:
        spin_until(node, process, lambda: len(common_times()) > 1)
    stamp = max(common_times())
    picture, info, disparity, depth, cloud, odometry, tf = (
        next(m for m in heard[topic] if seconds(m) == stamp) for topic in topics
    )
    assert started < stamp < time.time()
    assert (picture.encoding, picture.width, picture.header.frame_id) == (
        "mono8",
        320,
        "camera_optical_frame",
    )
    assert (info.p[0], disparity.t) == (256, pytest.approx(0.2))
    assert 3 < np.nanmedian(floats(depth)) < 6
    np.testing.assert_array_equal(floats(cloud)[..., 2], floats(depth))
    assert tf.transform.translation.x == odometry.pose.pose.position.x > 0
    assert (tf.header.frame_id, tf.child_frame_id) == ("odom", "camera_link")


def test_makes_only_what_has_a_subscriber(node, monkeypatch):
    import gcv
    from gcv.commands import messages

    made = []
    for name in ("image", "point_cloud", "camera_info"):
        real = getattr(messages, name)
        monkeypatch.setattr(
            messages, name, lambda *a, name=name, real=real: made.append(name) or real(*a)
        )
    from gcv.commands.ros_node import Publishers

    publishers = Publishers(
        node, SimpleNamespace(odom_frame="o", body_frame="b", subscribe=None, no_tf=True)
    )
    (frame,) = gcv.frames(f"stereotestsrc num-buffers=1 ! {ROOM}")
    publishers.publish(frame, 0, "c")
    assert made == []
    listen(node, {"points2": sensor.PointCloud2})
    while publishers.publishers["points2"].get_subscription_count() == 0:
        rclpy.spin_once(node, timeout_sec=0.05)
    publishers.publish(frame, 0, "c")
    assert made == ["point_cloud"]


@pytest.mark.parametrize(("topic", "skew"), [("image_raw", 0), ("image_rect", 3000000)])
def test_takes_its_views_from_topics(node, topic, skew):
    right = np.random.default_rng(1).integers(0, 256, (60, 120, 3), np.uint8)
    sources = []
    for side, view in (("left", np.roll(right, 10, axis=1)), ("right", right)):
        info = sensor.CameraInfo(width=120, height=60, distortion_model="plumb_bob", d=[0.0] * 5)
        info.k, info.r = [100.0, 0.0, 59.5, 0.0, 100.0, 29.5, 0.0, 0.0, 1.0], np.eye(3).ravel()
        info.p = np.column_stack(
            [np.reshape(info.k, (3, 3)), (-20.0 * (side == "right"), 0, 0)]
        ).ravel()
        padded = np.pad(view.reshape(60, -1), [(0, 0), (0, 5)])
        image = sensor.Image(
            width=120, height=60, encoding="bgr8", step=365, data=array.array("B", padded.tobytes())
        )
        image.header.frame_id, image.header.stamp.nanosec = side, skew * (side == "right")
        sources += [
            (node.create_publisher(type(m), f"{side}/{name}", 5), m)
            for name, m in (("camera_info", info), (topic, image))
        ]

    def publish():
        for publisher, message in sources:
            message.header.stamp.sec += 1
            publisher.publish(message)
        time.sleep(0.02)

    heard = listen(node, {"disparity": stereo.DisparityImage, "points2": sensor.PointCloud2})
    parameters = [
        "disparity_range:=32",
        "backend:=cpu",
        f"approximate_sync:={str(skew > 0).lower()}",
    ]
    with running(
        "--subscribe", topic, "--ros-args", *(word for p in parameters for word in ("-p", p))
    ) as process:
        spin_until(node, process, lambda: all(heard.values()), publish)
    disparity, cloud = heard["disparity"][0], heard["points2"][0]
    assert (disparity.max_disparity, disparity.header.frame_id, disparity.header.stamp.nanosec) == (
        31,
        "left",
        0,
    )
    assert 0 < disparity.header.stamp.sec <= sources[1][1].header.stamp.sec
    assert np.nanmedian(floats(cloud)[..., 2]) == pytest.approx(2)
    np.testing.assert_array_equal(
        np.reshape(cloud.data, (60, 120, 16))[..., 12:15], np.roll(right, 10, axis=1)
    )
