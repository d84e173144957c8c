"""The default settings on real scenes, scored as the KITTI kit does."""

import numpy as np
import pytest
from launching import HOLE, match_files
from scoring import read_truth, score


def score_scene(scene, backend, refined, out, properties=""):
    wide = "num-disparities=256" if scene.name == "jadeplant" else ""
    then = f"output=view ! cudapermuto backend={backend} mode=disparity" if refined else ""
    found = match_files(
        scene / "left.png",
        scene / "right.png",
        out,
        f"backend={backend} {wide} {properties}",
        then=then,
    )
    assert not refined or (found != HOLE).all()
    return score(found, *read_truth(scene))


@pytest.mark.parametrize(
    ("name", "refined", "measure", "limit"),
    [
        ("middlebury", False, "bad1", 8.3),
        ("kitti", False, "d1", 6.2),
        ("middlebury", True, "bad1", 7.4),
        ("kitti", True, "d1", 5.4),
    ],
)
def test_public_scenes(backend, data, tmp_path, name, refined, measure, limit):
    scenes = sorted(data(f"stereo/{name}").iterdir())
    scores = [score_scene(scene, backend, refined, tmp_path / "out.png") for scene in scenes]
    errors, density = (np.mean([s[key] for s in scores]) for key in (measure, "density"))
    print(f"{name}, refined {refined}: {measure} {errors:.2f}, density {density:.2f}")
    assert errors <= limit
    assert density >= 90


@pytest.mark.parametrize(("name", "measure"), [("middlebury", "bad1"), ("kitti", "d1")])
def test_pyramid_is_near_the_full_search(backend, data, tmp_path, name, measure):
    scenes, out = sorted(data(f"stereo/{name}").iterdir()), tmp_path / "out.png"
    full, pyramid = (
        np.array([score_scene(scene, backend, False, out, search)[measure] for scene in scenes])
        for search in ("search=full", "search=pyramid")
    )
    print(f"{pyramid.mean():.2f} ({pyramid[::2].mean():.2f}, {pyramid[1::2].mean():.2f})")
    assert pyramid.mean() <= full.mean() + 0.4


def unoccluded(truth):
    """A point is hidden if something to its right lands at or before it in the right view."""
    landing = np.arange(truth.shape[1]) - truth
    leftmost_beyond = np.minimum.accumulate(landing[:, ::-1], axis=1)[:, ::-1]
    return (truth > 0) & (landing >= 0) & (landing < leftmost_beyond + 1)


def test_scikit_image_motorcycle(backend, photos, tmp_path):
    """Middlebury 2014 (Scharstein et al.), which needs no GCV_TEST_DATA."""
    truth = np.nan_to_num(np.load(photos / "motorcycle_disp.npz")["arr_0"], posinf=0)
    views = (photos / f"motorcycle_{side}.png" for side in ("left", "right"))
    scores = score(
        match_files(*views, tmp_path / "out.png", f"backend={backend}"), truth, unoccluded(truth)
    )
    print(scores)
    assert scores["bad1"] <= 8.3
    assert scores["density"] >= 90
