#!/usr/bin/python3
"""Pulls frames from an appsink and reads every meta as NumPy arrays.

Usage: read_metas.py [cpu|cuda]
"""

import sys

import gi
import numpy as np
from numpy.typing import DTypeLike, NDArray

gi.require_versions({"Gst": "1.0", "Gcv": "1.0"})
from gi.repository import Gcv, Gst  # noqa: E402

PIPELINE = (
    "stereotestsrc num-buffers=2 ! video/x-raw,width=640,height=240 ! "
    "cudasgm {0} focal-length=400 baseline=0.1 num-disparities=64 output=view ! "
    "cudapermuto {0} mode=disparity ! cudafast {0} max-corners=50 ! "
    "cudasegtree {0} regions=20 output=view ! cudaframecompare {0} ! appsink name=sink sync=false"
)

# GcvKeypoint and GcvRegion.
KEYPOINT = np.dtype([("x", "u2"), ("y", "u2"), ("strength", "u2"), ("level", "u2")])
REGION = np.dtype(
    [
        ("area", "u4"),
        ("box", "u2", 4),
        ("centroid", "f4", 2),
        ("disparity", "f4"),
        ("color", "u1", 3),
        ("reserved", "V1"),
        ("age", "u4"),
    ]
)


def as_array(plane: Gst.Memory, dtype: DTypeLike) -> NDArray:
    """A copy, so it outlives the buffer."""
    mapped, info = plane.map(Gst.MapFlags.READ)
    if not mapped:
        raise OSError("The plane could not be copied from the device")
    try:
        return np.frombuffer(info.data or b"", dtype).copy()
    finally:
        plane.unmap(info)


def distances(camera: Gcv.Camera, pixels: NDArray) -> NDArray:
    """Metres, or NaN where the disparity is NaN or leaves the point at infinity."""
    shifted = pixels + camera.disparity_offset
    return camera.focal_x * camera.baseline / np.where(shifted > 0, shifted, np.nan)


def describe(buffer: Gst.Buffer) -> None:
    """The metas belong to the buffer: use them only while it is held."""
    stereo, tree = Gcv.buffer_get_disparity_meta(buffer), Gcv.buffer_get_region_meta(buffer)
    shape = stereo.get_size()[::-1]
    sixteenths = as_array(stereo.get_disparity(), np.int16).reshape(shape)
    confidence = as_array(stereo.get_confidence(), np.uint8).reshape(shape)
    labels = as_array(tree.get_labels(), np.uint32).reshape(shape)
    regions = as_array(tree.get_regions(), REGION)
    corners = as_array(Gcv.buffer_get_keypoint_meta(buffer).get_keypoints(), KEYPOINT)

    pixels = np.where(sixteenths == Gcv.DISPARITY_HOLE, np.nan, sixteenths / Gcv.DISPARITY_SCALE)
    at_corners = corners["y"], corners["x"]
    corner_distances = distances(stereo.get_camera(), pixels)[at_corners]
    corner_regions = regions[labels[at_corners]]
    region_distances = distances(stereo.get_camera(), corner_regions["disparity"])

    vertices = Gcv.buffer_get_lattice_meta(buffer).get_vertex_count()
    state = "repeated" if Gcv.buffer_get_compare_meta(buffer).get_order() == 0 else "new"
    print(f"{len(corners)} corners, {len(regions)} regions, {vertices} lattice vertices, {state}")
    print(
        f"  host: corner ({corners['x'][0]}, {corners['y'][0]}) at {corner_distances[0]:.3f} m "
        f"with confidence {confidence[at_corners][0]}, "
        f"in a region of {corner_regions['area'][0]} pixels at {region_distances[0]:.3f} m"
    )


def main(backend: str = "auto") -> str | None:
    Gst.init([])
    pipeline = Gst.parse_launch(PIPELINE.format(f"backend={backend}"))
    if pipeline.set_state(Gst.State.PLAYING) != Gst.StateChangeReturn.FAILURE:
        while sample := pipeline.get_by_name("sink").emit("pull-sample"):
            describe(sample.get_buffer())
    failure = pipeline.get_bus().pop_filtered(Gst.MessageType.ERROR)
    pipeline.set_state(Gst.State.NULL)
    return failure.parse_error()[0].message if failure else None


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
