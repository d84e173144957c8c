"""cudafast against OpenCV, through output=strength, and its pyramid on a photo."""

import cv2
import numpy as np
import pytest
from launching import launch, read_lines, read_png


def strengths(picture, out, properties):
    launch(
        f"filesrc location={{picture}} ! pngdec ! cudafast output=strength {properties} ! "
        "pngenc compression-level=1 ! filesink location={out}",
        picture=picture,
        out=out,
    )
    return read_png(out)


def opencv_corners(gray, threshold, nonmax):
    detector = cv2.FastFeatureDetector_create(
        threshold, nonmax, cv2.FAST_FEATURE_DETECTOR_TYPE_9_16
    )
    return detector.detect(gray)


def opencv_strengths(gray, threshold, nonmax):
    """OpenCV scores only with suppression, so without it each threshold is tried in turn."""
    plane = np.zeros_like(gray)
    for step in [threshold] if nonmax else range(threshold, 255):
        for corner in opencv_corners(gray, step, nonmax):
            plane[int(corner.pt[1]), int(corner.pt[0])] = corner.response if nonmax else step
    return plane


def assert_equals_opencv(backend, picture, out, threshold, nonmax):
    found = strengths(picture, out, f"backend={backend} threshold={threshold} nonmax={nonmax}")
    gray = cv2.cvtColor(cv2.imread(str(picture)), cv2.COLOR_BGR2GRAY)
    np.testing.assert_array_equal(found, opencv_strengths(gray, threshold, nonmax))
    return np.count_nonzero(found)


@pytest.mark.parametrize(("nonmax", "count"), [(False, 60182), (True, 15948)])
def test_castle(backend, data, tmp_path, nonmax, count):
    picture = data("photos/castle-gray.png")
    assert assert_equals_opencv(backend, picture, tmp_path / "out.png", 20, nonmax) == count


@pytest.mark.parametrize("nonmax", [False, True])
@pytest.mark.parametrize(
    ("photo", "threshold"),
    [("astronaut", 1), ("coffee", 9), ("motorcycle_left", 40), ("camera", 130)],
)
def test_photos(backend, photos, tmp_path, photo, threshold, nonmax):
    assert (
        assert_equals_opencv(
            backend, photos / f"{photo}.png", tmp_path / "out.png", threshold, nonmax
        )
        > 0
    )


def strongest_corners(picture, out, properties):
    launch(
        f"filesrc location={{picture}} ! pngdec ! cudafast max-corners=500 {properties} ! "
        "visionjsonenc ! filesink location={out}",
        picture=picture,
        out=out,
    )
    corners = read_lines(out)[0]["keypoints"]
    assert len(corners) == 500
    return np.array([[corner[key] for corner in corners] for key in ("x", "y", "level")])


@pytest.mark.parametrize(("levels", "factor"), [(4, 2), (8, 1.2)])
def test_neighbouring_levels_repeat_no_corner(backend, photos, tmp_path, levels, factor):
    """A repeat has a corner of a finer level within one of its own pixels."""
    for nonmax in (False, True):
        x, y, level = strongest_corners(
            photos / "motorcycle_left.png",
            tmp_path / "out.json",
            f"backend={backend} levels={levels} scale-factor={factor} nonmax-levels={nonmax}",
        )
        is_near = np.maximum(abs(x - x[:, None]), abs(y - y[:, None])) <= factor ** level[:, None]
        levels_apart = np.where(is_near, level[:, None] - level, 0)
        print(f"nonmax-levels={nonmax}: {np.sum(levels_apart.max(axis=1) > 0)} repeats")
        assert np.any(levels_apart == 1) != nonmax
