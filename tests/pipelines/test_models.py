"""Rules that the kernels share with their reference, against models written from the manual."""

import model_planes
import model_pyramid
import model_refiner
import model_reshape
import model_segtree
import model_sgm
import numpy as np
import pytest
from launching import HOLE, launch, read_png, write_png
from numpy.testing import assert_array_equal

HEIGHT, WIDTH = 45, 83


def make_views():
    """A colour pair: a box before a slanted wall of patches, with a blank corner."""
    random = np.random.RandomState(1)

    def texture():
        patches = random.randint(0, 230, (HEIGHT // 9, 10, 3)).repeat(9, axis=0).repeat(13, axis=1)
        return patches + random.randint(0, 22, (*patches.shape[:2], 1))

    wall, box = texture(), texture()
    y, x = np.indices((HEIGHT, WIDTH))
    whole, part = np.divmod(8 * x + 10 + y, 8)
    left = wall[y, x]
    right = (wall[y, whole] * (8 - part[..., None]) + wall[y, whole + 1] * part[..., None]) // 8
    left[12:34, 35:60] = right[12:34, 24:49] = box[12:34, 35:60]
    views = np.array([left, right]) + random.randint(0, 4, (2, *left.shape))
    views[:, :10, -24:] = 90
    return views.astype(np.uint8)


VIEWS = make_views()
GRAY_VIEWS = VIEWS[..., 1]


def describe(name, backend, settings):
    words = (f"{key}={str(value).lower()}" for key, value in settings.items())
    return f"{name} backend={backend} {' '.join(words)}"


def run(picture, elements, output, folder):
    """The picture that the last of the elements outputs."""
    launch(
        f"filesrc location={{picture}} ! pngdec ! {elements} output={output} ! pngenc ! "
        "filesink location={out}",
        picture=write_png(folder / "in.png", picture),
        out=folder / "out.png",
    )
    return read_png(folder / "out.png")


def run_stereo(views, elements, folder):
    disparity, confidence = (
        run(np.hstack(views), elements, output, folder) for output in ("disparity", "confidence")
    )
    return disparity.astype(np.int16), confidence


MATCHER = {
    "layout": "side-by-side",
    "bit-depth": 8,
    "census": "sparse",
    "min-disparity": 0,
    "num-disparities": 16,
    "paths": 4,
    "p1": 24,
    "p2": 200,
    "p2-edge": 16,
    "uniqueness": 5,
    "subpixel": True,
    "lr-check": False,
    "median": False,
    "speckle-size": 0,
}
GRADIENT = {"census": "gradient", "p1": 18, "p2": 90, "p2-edge": 24}
MATCHERS = {
    "sparse": {},
    "gradient": GRADIENT,
    "gradient-12-bit": GRADIENT | {"bit-depth": 12},
    "gradient-16-bit": GRADIENT | {"bit-depth": 16, "paths": 8},
    "whole-pixels": {"subpixel": False, "uniqueness": 40},
    "diagonals": {"census": "full", "paths": 8, "p1": 48, "p2": 255, "p2-edge": 32},
    "constant-p2": {"census": "quadrants", "p2": 100, "p2-edge": 0, "uniqueness": 0},
    "p2-falls-to-p1": {"census": "symmetric", "p1": 20, "p2": 60, "p2-edge": 1},
    "p2-below-p1": {"p1": 30, "p2": 9},
    "no-penalties": {"p1": 0, "p2": 0, "uniqueness": 0},
    "no-rival": {"min-disparity": 2, "num-disparities": 3, "uniqueness": 100},
    "wide-range": {"min-disparity": -9, "num-disparities": 70},
    "wider-range": {"min-disparity": -70, "num-disparities": 140, "paths": 8},
    "12-bit": {"bit-depth": 12},
    "16-bit": {"bit-depth": 16, "p1": 2, "p2-edge": 255},
}


@pytest.mark.parametrize("case", MATCHERS)
def test_matching(backend, tmp_path, case):
    settings = MATCHER | MATCHERS[case]
    views, scale = GRAY_VIEWS, 1 << (settings["bit-depth"] - 8)
    if scale > 1:
        views = views.astype(np.uint16) * scale + VIEWS[..., 0].astype(np.uint16) % scale

    disparity, confidence = run_stereo(views, describe("cudasgm", backend, settings), tmp_path)
    expected_disparity, expected_confidence = model_sgm.match(*views, settings)
    assert_array_equal(disparity, expected_disparity)
    assert_array_equal(confidence, expected_confidence)


@pytest.mark.parametrize(("lowest", "count"), [(0, 48), (-37, 75)])
def test_pyramid(backend, tmp_path, lowest, count):
    settings = MATCHER | GRADIENT | {"min-disparity": lowest, "num-disparities": count}
    views = np.tile(GRAY_VIEWS, (1, 2, 2))[:, 1:, 1:]
    halves = [model_pyramid.halve(view).astype(np.uint8) for view in views]
    guide, _ = run_stereo(
        halves, describe("cudasgm", backend, model_pyramid.guide_settings(settings)), tmp_path
    )
    found = run_stereo(
        views, describe("cudasgm", backend, settings | {"search": "pyramid"}), tmp_path
    )
    assert_array_equal(found, model_pyramid.match(*views, guide, settings))


# The views, the matcher's settings, sigma-space and sigma-color.
REFINERS = {
    "color": (VIEWS, {}, 3, 0.04),
    "gray": (GRAY_VIEWS, {}, 3, 0.04),
    "wide-and-negative": (VIEWS[::-1], {"min-disparity": -14}, 7, 0.1),
    "empty-rows": (
        GRAY_VIEWS,
        {"min-disparity": -3, "speckle-size": 300, "uniqueness": 80},
        2,
        0.2,
    ),
}


@pytest.mark.parametrize("case", REFINERS)
def test_refinement_on_the_lattice(backend, tmp_path, case):
    views, changes, sigma_space, sigma_color = REFINERS[case]
    settings = MATCHER | {"lr-check": True} | changes
    matcher = describe("cudasgm", backend, settings)
    refiner = describe(
        "cudapermuto",
        backend,
        {"mode": "disparity", "sigma-space": sigma_space, "sigma-color": sigma_color},
    )
    matched = run_stereo(views, matcher, tmp_path)
    assert 0.05 < np.mean(matched[0] == HOLE) < 0.9
    assert np.all(matched[0] == HOLE, axis=1).any() == (case == "empty-rows")

    disparity, confidence = run_stereo(views, f"{matcher} output=view ! {refiner}", tmp_path)
    mean, expected_confidence = model_refiner.refine(
        views[0], *matched, settings["min-disparity"], sigma_space, sigma_color
    )
    # The element sums floats, so a mean that is almost a half may round the other way.
    rounding_is_sure = np.abs(mean - np.rint(mean)) < 0.48
    assert np.abs(disparity - mean).max() <= 0.52
    assert_array_equal(confidence[rounding_is_sure], expected_confidence[rounding_is_sure])


def with_black_parts(views):
    """An empty border at a corner and along the bottom, and a black patch that is no border."""
    y, x = np.indices((HEIGHT, WIDTH))
    views = views.copy()
    views[:, (x + 2 * y < 30) | (y > 38) | ((abs(x - 30) < 5) & (abs(y - 22) < 5))] = 0
    return views


# The views, the matcher's settings and max-fill.
PLANES = {
    "color": (VIEWS, GRADIENT, -1),
    "gray-and-negative": (GRAY_VIEWS[::-1], {"min-disparity": -14}, -1),
    "few-matches": (GRAY_VIEWS, {"min-disparity": -3, "speckle-size": 300, "uniqueness": 80}, -1),
    "noisy-with-max-fill": (VIEWS, {"p1": 1, "p2": 4, "uniqueness": 15}, 2),
    "border": (with_black_parts(VIEWS), {"uniqueness": 70}, 20),
}


@pytest.mark.parametrize("case", PLANES)
def test_refinement_by_planes(backend, tmp_path, case):
    views, changes, max_fill = PLANES[case]
    settings = MATCHER | {"lr-check": True} | changes
    matcher = describe("cudasgm", backend, settings)
    refiner = describe("cudapermuto", backend, {"mode": "disparity", "max-fill": max_fill})
    matched = run_stereo(views, matcher, tmp_path)
    disparity, confidence = run_stereo(views, f"{matcher} output=view ! {refiner}", tmp_path)
    expected_disparity, expected_confidence = model_planes.refine(
        views[0], *matched, settings, max_fill
    )
    assert_array_equal(disparity, expected_disparity)
    assert_array_equal(confidence, expected_confidence)
    assert np.sum(disparity == HOLE) < np.sum(matched[0] == HOLE)
    assert max_fill < 0 or (disparity == HOLE).any()


def make_ramps():
    """Rows of colours in equal steps. A pixel's neighbours on both sides are then almost equally
    far from it, so that the last bit of their Lab colours decides which of them it picks."""
    random = np.random.RandomState(2)
    starts, steps = random.randint(0, 256, (250, 1, 3)), random.randint(-1, 2, (250, 1, 3))
    # The darkest colours are on the straight parts of both curves.
    starts[::5] //= 8
    return (starts + steps * np.arange(-32, 32)[:, None]).astype(np.uint8)


@pytest.mark.parametrize("level", [0, 1, 3])
def test_lab_hierarchy(backend, tmp_path, level):
    picture = make_ramps()
    segtree = describe("cudasegtree", backend, {"metric": "region", "level": level})
    labels = run(picture, segtree, "labels", tmp_path)
    assert_array_equal(labels, model_segtree.level_labels(picture, level))


def make_video():
    """The box and wall stand, move and brighten, lose a part to a plain square, and turn over."""
    still = VIEWS[0, :, :64]
    moved = VIEWS[0, :, 3:67] + 3
    covered = moved.copy()
    covered[5:25, 8:28] = 250, 20, 20
    return np.array([still, still ^ 1, moved, covered, covered[::-1]])


@pytest.mark.parametrize(("regions", "compactness"), [(12, 0), (40, 0), (9, 3), (30, 20)])
def test_compact_and_temporal_cuts(backend, tmp_path, regions, compactness):
    video = make_video()
    video.tofile(tmp_path / "video")
    segtree = describe("cudasegtree", backend, {"regions": regions})
    launch(
        f"filesrc location={{folder}}/video ! rawvideoparse format=rgb width=64 height={HEIGHT} ! "
        f"{segtree} compactness={compactness} temporal=true output=labels ! "
        "filesink location={folder}/labels",
        folder=tmp_path,
    )
    plain = run(video[0], segtree, "labels", tmp_path).astype(int)
    assert_array_equal(
        np.fromfile(tmp_path / "labels", np.uint16).reshape(video.shape[:3]),
        list(model_reshape.cut_frames(video, regions, compactness, plain)),
    )


def test_documented_lab_is_cielab():
    picture = make_ramps()
    expected = pytest.importorskip("skimage.color").rgb2lab(picture)
    lab = model_segtree.to_lab(picture) / 64 - [16, 128, 128]
    # Near black, one step in the table of roots is a quarter of a unit of a, which takes two roots.
    assert np.abs(lab - expected).max() < 0.5
