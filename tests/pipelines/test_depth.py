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
