"""Depth pictures and point clouds, against the formula of Middlebury's calib.txt."""

import re

import numpy as np
import pytest
from launching import HOLE, SAMPLES, launch, read_png, write_png

SCENES = ["adirondack", "jadeplant", "motorcycle", "pipes", "playroom", "recycle"]


def measure(left, right, calibration, folder, backend):
    """Writes one match as depth and as PLY. Returns its points by the formula, in millimetres."""
    launch(
        f"cudasgm name=s backend={backend} num-disparities=80 calibration={{calibration}} "
        "output=view ! tee name=t "
        f"t. ! queue ! visionrender backend={backend} output=depth ! "
        f"pngenc ! filesink location={{folder}}/depth.png "
        f"t. ! queue ! visionrender backend={backend} output=disparity ! "
        f"pngenc ! filesink location={{folder}}/raw.png "
        "t. ! queue ! visionplyenc ! filesink location={folder}/cloud.ply "
        "filesrc location={left} ! pngdec ! s.sink_left "
        "filesrc location={right} ! pngdec ! s.sink_right",
        left=left,
        right=right,
        calibration=calibration,
        folder=folder,
    )
    keys = dict(re.findall(r"(\w+)=\s*(.*)", calibration.read_text()))
    focal, _, cx, _, _, cy, *_ = map(float, re.findall(r"[\d.]+", keys["cam0"]))
    raw = read_png(folder / "raw.png").astype(np.uint16).view(np.int16)
    z = np.where(
        raw == HOLE, np.nan, focal * float(keys["baseline"]) / (raw / 16 + float(keys["doffs"]))
    )
    rows, columns = np.indices(z.shape)
    return np.dstack([(columns - cx) * z / focal, (rows - cy) * z / focal, z])


@pytest.mark.parametrize("scene", SCENES)
def test_depth_follows_the_formula(backend, data, tmp_path, scene):
    folder = data(f"stereo/middlebury/{scene}")
    z = measure(folder / "left.png", folder / "right.png", folder / "calib.txt", tmp_path, backend)[
        ..., 2
    ]
    assert np.isfinite(z).mean() > 0.3
    np.testing.assert_allclose(
        read_png(tmp_path / "depth.png"), np.nan_to_num(z), rtol=0, atol=0.500001
    )


def test_point_cloud_opens_elsewhere(backend, tmp_path):
    right = np.random.default_rng(1).integers(0, 256, (376, 672, 3), np.uint8)
    left = np.vstack([np.roll(right[:200], 9, axis=1), np.roll(right[200:], 40, axis=1)])
    views = write_png(tmp_path / "l.png", left), write_png(tmp_path / "r.png", right)
    millimetres = measure(*views, SAMPLES / "middlebury.txt", tmp_path, backend)
    known = np.isfinite(millimetres[..., 2])

    cloud = pytest.importorskip("meshio").read(tmp_path / "cloud.ply")
    colors = np.column_stack([cloud.point_data[name] for name in ("red", "green", "blue")])
    assert 0.9 < known.mean() < 1
    assert np.median(millimetres[:190, 100:600, 2][known[:190, 100:600]]) == pytest.approx(
        500 * 160 / 34.25
    )
    np.testing.assert_allclose(cloud.points, millimetres[known] / 1000, rtol=1e-6)
    np.testing.assert_array_equal(colors.view(np.uint8), left[known])


def cloud_of(folder, caps, properties):
    launch(
        f"stereotestsrc num-buffers=1 ! video/x-raw,width=128,height=32{caps} ! "
        f"cudasgm backend=cpu output=view {properties} ! visionplyenc ! filesink location={{out}}",
        out=folder / "cloud.ply",
    )
    header, body = (folder / "cloud.ply").read_bytes().split(b"end_header\n", 1)
    points = np.frombuffer(body, [("position", "<f4", 3), ("color", "u1", 3)])["position"]
    assert f"element vertex {len(points)}\n".encode() in header
    return points


def test_point_cloud_is_finite(tmp_path):
    """With an offset just above 0, a disparity of 0 is beyond any float."""
    rig = "focal-length=500 baseline=0.1 num-disparities=2 uniqueness=0 speckle-size=0"
    near = cloud_of(tmp_path, "", rig)
    points = cloud_of(tmp_path, "", f"{rig} disparity-offset=1e-60")
    assert 0 < len(near) < len(cloud_of(tmp_path, "", f"{rig} disparity-offset=1e-6"))
    np.testing.assert_array_equal(points, near)
    assert np.isfinite(points).all()


def test_point_cloud_of_wide_pixels(tmp_path):
    rig = "focal-length=500 baseline=0.1"
    square, wide = (cloud_of(tmp_path, f",pixel-aspect-ratio={n}/1", rig) for n in (1, 2))
    assert len(square) > 0
    np.testing.assert_array_equal(wide, square * [1, 0.5, 1])
