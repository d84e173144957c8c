"""A frame's results as ROS 2 messages, in dictionaries. In a list, `_type` names the type."""

import argparse
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..calibration import Camera
from ..frame import Frame
from ..stereo import SCALE, Disparity
from .odometry import Body, Trajectory

Message = dict[str, Any]
Makers = dict[str, Callable[[], Message]]

TOPICS = {
    "left/image_rect": "sensor_msgs/Image",
    "left/image_rect_color": "sensor_msgs/Image",
    "left/camera_info": "sensor_msgs/CameraInfo",
    "disparity": "stereo_msgs/DisparityImage",
    "depth/image_rect": "sensor_msgs/Image",
    "depth/camera_info": "sensor_msgs/CameraInfo",
    "points2": "sensor_msgs/PointCloud2",
    "odom": "nav_msgs/Odometry",
    "/tf": "tf2_msgs/TFMessage",
}
ENCODINGS = {"uint8": "mono8", "uint16": "mono16", "float32": "32FC1"}
FLOAT32 = 7
# REP 103: the optical frame, with x right and z ahead, in the body's, with x ahead and z up.
OPTICAL_IN_BODY = Body(np.zeros(3), np.array([-0.5, 0.5, -0.5, 0.5]))


def add_frame_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--optical-frame",
        default="camera_optical_frame",
        metavar="NAME",
        help="the rectified left camera, with z ahead (%(default)s)",
    )
    parser.add_argument(
        "--body-frame",
        default="camera_link",
        metavar="NAME",
        help="the same with x ahead and z up (%(default)s)",
    )
    parser.add_argument(
        "--odom-frame", default="odom", metavar="NAME", help="where the body started (%(default)s)"
    )


def header(time: int, frame_id: str) -> Message:
    return {
        "stamp": dict(zip(("sec", "nanosec"), divmod(time, 10**9), strict=True)),
        "frame_id": frame_id,
    }


def xyzw(values: NDArray[Any]) -> Message:
    return dict(zip("xyzw", values.tolist(), strict=False))


def image(head: Message, pixels: NDArray[Any]) -> Message:
    encoding = "rgb8" if pixels.ndim == 3 else ENCODINGS[pixels.dtype.name]
    size = {"height": pixels.shape[0], "width": pixels.shape[1], "step": pixels[0].nbytes}
    return {
        "header": head,
        "encoding": encoding,
        "is_bigendian": 0,
        "data": pixels.tobytes(),
    } | size


def as_gray(picture: NDArray[Any]) -> NDArray[Any]:
    """With the weights that the elements use."""
    if picture.ndim == 2:
        return picture
    return np.asarray((picture[..., :3] @ np.array([9798, 19235, 3735]) + 16384) >> 15, np.uint8)


def as_color(picture: NDArray[Any]) -> NDArray[Any]:
    if picture.ndim == 3:
        return picture[..., :3]
    return np.dstack([(picture >> 8 * (picture.itemsize - 1)).astype(np.uint8)] * 3)


def region(width: int = 0, height: int = 0) -> Message:
    return {"x_offset": 0, "y_offset": 0, "height": height, "width": width, "do_rectify": False}


def camera_info(head: Message, camera: Camera, height: int, width: int) -> Message:
    projection = np.array(
        [
            [camera.focal_x, 0, camera.center_x, 0],
            [0, camera.focal_y, camera.center_y, 0],
            [0, 0, 1, 0],
        ],
        float,
    )
    return {
        "header": head,
        "height": height,
        "width": width,
        "distortion_model": "plumb_bob",
        "d": [0.0] * 5,
        "k": projection[:, :3].ravel().tolist(),
        "r": np.eye(3).ravel().tolist(),
        "p": projection.ravel().tolist(),
        "binning_x": 0,
        "binning_y": 0,
        "roi": region(),
    }


def disparity_image(head: Message, found: Disparity, camera: Camera) -> Message:
    """ROS has depth as f t / d, so the offset is part of d. A hole is anything below the least."""
    lowest = found.min_disparity + camera.disparity_offset
    pixels = np.nan_to_num(found.disparity + np.float32(camera.disparity_offset), nan=lowest - 1)
    return {
        "header": head,
        "image": image(head, pixels),
        "f": camera.focal_x,
        "t": camera.baseline,
        "valid_window": region(*pixels.shape[::-1]),
        "min_disparity": float(lowest),
        "max_disparity": float(lowest + found.num_disparities - 1),
        "delta_d": 1 / SCALE,
    }


def point_cloud(head: Message, points: NDArray[np.float32], picture: NDArray[Any]) -> Message:
    """A point for each pixel, with NaN for a hole."""
    height, width, _ = points.shape
    packed = np.zeros((height, width, 16), np.uint8)
    packed[..., :12], packed[..., 12:15] = points.view(np.uint8), as_color(picture)[..., ::-1]
    fields = [
        {
            "_type": "sensor_msgs/PointField",
            "name": name,
            "offset": 4 * place,
            "datatype": FLOAT32,
            "count": 1,
        }
        for place, name in enumerate(("x", "y", "z", "rgb"))
    ]
    return {
        "header": head,
        "height": height,
        "width": width,
        "fields": fields,
        "is_bigendian": False,
        "point_step": 16,
        "row_step": 16 * width,
        "data": packed.tobytes(),
        "is_dense": False,
    }


def transform(head: Message, child: str, body: Body) -> Message:
    return {
        "_type": "geometry_msgs/TransformStamped",
        "header": head,
        "child_frame_id": child,
        "transform": {"translation": xyzw(body.position), "rotation": xyzw(body.orientation)},
    }


def odometry(head: Message, child: str, path: Trajectory) -> Message:
    return {
        "header": head,
        "child_frame_id": child,
        "pose": {
            "pose": {
                "position": xyzw(path.body.position),
                "orientation": xyzw(path.body.orientation),
            },
            "covariance": path.pose_covariance.ravel().tolist(),
        },
        "twist": {
            "twist": {"linear": xyzw(path.twist[:3]), "angular": xyzw(path.twist[3:])},
            "covariance": path.twist_covariance.ravel().tolist(),
        },
    }


@dataclass
class Translator:
    """It must see every frame, but a message costs nothing until its maker is called."""

    odom_frame: str
    body_frame: str
    # Whether /tf also says where the optical frame is, which a camera's driver would.
    owns_optical_frame: bool = True

    def __post_init__(self) -> None:
        self.path = Trajectory()

    def translate(self, frame: Frame, time: int, optical_frame: str) -> Makers:
        """The makers of the messages that this frame has results for, by topic."""
        head, picture = header(time, optical_frame), frame.picture
        makers = self._translate_pose(frame, time, optical_frame)
        makers["left/image_rect"] = lambda: image(head, as_gray(picture))
        makers["left/image_rect_color"] = lambda: image(head, as_color(picture))
        if not frame.disparity or not frame.camera:
            return makers

        found, camera = frame.disparity, frame.camera
        makers["disparity"] = lambda: disparity_image(head, found, camera)
        makers["depth/image_rect"] = lambda: image(head, camera.depth(found.disparity))
        makers["depth/camera_info"] = lambda: camera_info(head, camera, *found.sixteenths.shape)
        if picture.shape[:2] == found.sixteenths.shape:
            makers["left/camera_info"] = makers["depth/camera_info"]
            makers["points2"] = lambda: point_cloud(head, camera.points(found.disparity), picture)
        return makers

    def _translate_pose(self, frame: Frame, time: int, optical_frame: str) -> Makers:
        makers: Makers = {}
        transforms = []
        if frame.pose:
            self.path.add(frame.pose, time)
            in_odom = header(time, self.odom_frame)
            transforms.append(transform(in_odom, self.body_frame, self.path.body))
            makers["odom"] = lambda: odometry(in_odom, self.body_frame, self.path)
        if self.owns_optical_frame:
            transforms.append(
                transform(header(time, self.body_frame), optical_frame, OPTICAL_IN_BODY)
            )
        if transforms:
            makers["/tf"] = lambda: {"transforms": transforms}
        return makers
