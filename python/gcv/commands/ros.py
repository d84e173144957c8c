"""Publishes a pipeline's results to ROS 2, under the names of stereo_image_proc.

With --subscribe, the two views and their calibration come from ROS too. Arguments for ROS follow
--ros-args.
"""

import argparse

from ..errors import Error, SettingsError
from .messages import add_frame_options
from .record import PIPELINE_HELP


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "pipeline",
        nargs="?",
        default="",
        help=f"{PIPELINE_HELP}; with --subscribe, any elements that are to follow cudasgm",
    )
    parser.add_argument(
        "--subscribe",
        choices=("image_raw", "image_rect"),
        help="take left/ and right/ of this topic, with their camera_info",
    )
    parser.add_argument(
        "--no-tf", action="store_true", help="leave /tf to another node, such as a filter"
    )
    add_frame_options(parser)


def run(options: argparse.Namespace) -> None:
    if not options.pipeline and not options.subscribe:
        raise SettingsError("Give a pipeline, or --subscribe")
    try:
        from . import ros_node
    except ModuleNotFoundError as error:
        raise Error(
            f"This command needs ROS 2's module {error.name}. Run: source "
            "/opt/ros/$ROS_DISTRO/setup.bash, "
            "and if that is not there: sudo apt install ros-$ROS_DISTRO-ros-base"
        ) from error
    ros_node.run(options)
