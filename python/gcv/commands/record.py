"""Records a pipeline's results as ROS 2 messages in an MCAP file. It needs no ROS.

Ctrl-C ends the recording.
"""

import argparse
import signal
import time
from itertools import chain
from pathlib import Path

from tqdm import tqdm

from ..errors import Error, SettingsError
from ..pipeline import Pipeline
from .definitions import define
from .messages import TOPICS, Translator, add_frame_options
from .options import import_extra

PIPELINE_HELP = (
    "in the syntax of gst-launch-1.0, in quotes, with output=view at its end and no sink"
)


def read_topics(text: str) -> list[str]:
    known = {topic.lstrip("/"): topic for topic in TOPICS}
    for name in text.split(","):
        if name.lstrip("/") not in known:
            raise argparse.ArgumentTypeError(f"{name} is not one of {', '.join(known)}")
    return [known[name.lstrip("/")] for name in text.split(",")]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("pipeline", help=PIPELINE_HELP)
    parser.add_argument(
        "-o", "--output", type=Path, required=True, help="the file to write, such as drive.mcap"
    )
    parser.add_argument(
        "--topics",
        type=read_topics,
        default=list(TOPICS),
        metavar="A,B",
        help=f"some of {', '.join(TOPICS)} (all)",
    )
    add_frame_options(parser)


def run(options: argparse.Namespace) -> None:
    mcap = import_extra("mcap_ros2.writer", "mcap-ros2-support")
    if options.output.exists():
        raise SettingsError(f"{options.output} exists already. Remove it, or choose another name")
    translator = Translator(options.odom_frame, options.body_frame)
    with Pipeline(options.pipeline, {}) as pipeline:
        if not (first := pipeline.pull_frame()):
            raise Error("The pipeline gave no frame")
        # An exception in the middle of a message would damage the file.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: pipeline.interrupt())
        with options.output.open("xb") as file, mcap.Writer(file) as writer:
            schemas = {
                kind: writer.register_msgdef(kind.replace("/", "/msg/"), define(kind))
                for kind in dict.fromkeys(TOPICS.values())
            }
            for frame in tqdm(chain([first], iter(pipeline.pull_frame, None)), unit="frame"):
                stamp = frame.capture_time or time.time_ns()
                for topic, make in translator.translate(
                    frame, stamp, options.optical_frame
                ).items():
                    if topic in options.topics:
                        writer.write_message(
                            "/" + topic.lstrip("/"), schemas[TOPICS[topic]], make(), stamp
                        )
    print(f"Wrote {options.output}")
