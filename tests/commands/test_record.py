"""gcv record, read back by another library."""

import signal
import subprocess
import time
from collections import defaultdict

import numpy as np
import pytest
from commanding import GCV, ROOM, floats, gcv
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.transform import Rotation

pytest.importorskip("mcap_ros2")
highlevel, typesys = (pytest.importorskip(f"rosbags.{name}") for name in ("highlevel", "typesys"))


def read_bag(path):
    """By topic. The bytes are decoded with ROS's own definitions, which the file's must equal."""
    standard, messages = typesys.get_typestore(typesys.Stores.ROS2_HUMBLE), defaultdict(list)
    with highlevel.AnyReader([path]) as reader:
        for connection, _, data in reader.messages():
            assert reader.typestore.hash_rihs01(connection.msgtype) == standard.hash_rihs01(
                connection.msgtype
            )
            messages[connection.topic].append(standard.deserialize_cdr(data, connection.msgtype))
    return messages


def as_matrix(position, orientation):
    turn = Rotation.from_quat([getattr(orientation, axis) for axis in "xyzw"]).as_matrix()
    return np.block([[turn, np.c_[[position.x, position.y, position.z]]], [np.eye(1, 4, 3)]])


def test_cloud_depth_and_tf_agree_in_space(tmp_path):
    before = time.time()
    gcv("record", "-o", tmp_path / "a.mcap", f"stereotestsrc camera=fly num-buffers=16 ! {ROOM}")
    bag = read_bag(tmp_path / "a.mcap")
    assert [len(messages) for messages in bag.values()] == [16] * 9
    assert before - 1 < bag["/odom"][0].header.stamp.sec < time.time()

    poses = []
    for frame in (
        {topic: messages[number] for topic, messages in bag.items()} for number in range(16)
    ):
        cloud, depth, disparity = (
            frame["/points2"],
            floats(frame["/depth/image_rect"]),
            frame["/disparity"],
        )
        points, (y, x) = floats(cloud)[..., :3], np.indices(depth.shape)
        rays = (
            np.dstack([x, y, np.ones_like(x)])
            @ np.linalg.inv(frame["/depth/camera_info"].k.reshape(3, 3)).T
        )
        assert_allclose(points, rays * depth[..., None], rtol=1e-5)
        pixels = np.where(
            floats(disparity.image) >= disparity.min_disparity, floats(disparity.image), np.nan
        )
        assert_allclose(
            depth[pixels > 0], disparity.f * disparity.t / pixels[pixels > 0], rtol=1e-5
        )
        assert np.isnan(depth[np.isnan(pixels)]).all()
        assert_array_equal(cloud.data[12::16], frame["/left/image_rect"].data)

        body, optical = frame["/tf"].transforms
        names = [
            body.header.frame_id,
            body.child_frame_id,
            optical.header.frame_id,
            optical.child_frame_id,
        ]
        assert names == ["odom", "camera_link", "camera_link", cloud.header.frame_id]
        assert body.header.stamp == cloud.header.stamp
        to_odom, to_body = (
            as_matrix(t.transform.translation, t.transform.rotation) for t in (body, optical)
        )
        pose = frame["/odom"].pose.pose
        assert_allclose(as_matrix(pose.position, pose.orientation), to_odom)
        poses.append(to_odom)

        # The room's far wall is 5 m ahead of the start, and its floor 1.4 m below.
        placed = np.insert(points[~np.isnan(depth)], 3, 1, axis=1) @ (to_odom @ to_body).T
        wall, floor = placed[placed[:, 0] > 4.5], placed[placed[:, 2] < -1.3]
        assert min(len(wall), len(floor)) > 500
        assert np.median(wall[:, 0]) == pytest.approx(5, abs=0.1)
        assert np.median(floor[:, 2]) == pytest.approx(-1.4, abs=0.04)

    twist, step = bag["/odom"][-1].twist.twist, np.linalg.inv(poses[-2]) @ poses[-1]
    assert_allclose(
        [twist.linear.x, twist.linear.y, twist.linear.z], 30 * step[:3, 3] @ step[:3, :3], atol=1e-3
    )
    assert_allclose(
        [twist.angular.x, twist.angular.y, twist.angular.z],
        30 * Rotation.from_matrix(step[:3, :3]).as_rotvec(),
        atol=1e-3,
    )


def test_ctrl_c_leaves_a_whole_file(tmp_path):
    path = tmp_path / "a.mcap"
    command = [
        *GCV,
        "record",
        "-o",
        path,
        "--topics",
        "points2,tf",
        f"stereotestsrc camera=fly ! {ROOM}",
    ]
    with subprocess.Popen(command) as process:
        while process.poll() is None and not (path.exists() and path.stat().st_size > 100000):
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
    assert process.returncode == 0
    assert set(read_bag(path)) == {"/points2", "/tf"}
    assert "exists already" in gcv("record", "-o", path, "videotestsrc", status=1)


def test_a_wrong_pipeline_leaves_no_file(tmp_path):
    assert "cudafast" in gcv(
        "record", "-o", tmp_path / "a.mcap", "videotestsrc ! cudatrack", status=1
    )
    assert list(tmp_path.iterdir()) == []
