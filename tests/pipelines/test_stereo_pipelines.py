"""cudasgm from files to files, against a NumPy model that shares nothing with it."""

import numpy as np
import pytest
from launching import HOLE, launch, match_files, read_png, write_png

TEXTBOOK = (
    "census=quadrants p1=20 p2=100 p2-edge=0 "
    "uniqueness=0 lr-check=false subpixel=false median=false speckle-size=0"
)
DIRECTIONS = [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)]


def census(view):
    windows = np.lib.stride_tricks.sliding_window_view(
        np.pad(view, [(3, 3), (4, 4)], "edge"), (7, 9)
    )
    quadrants = np.delete(np.delete(windows, 3, axis=2), 4, axis=3)
    return quadrants.reshape(*view.shape, 48) < view[..., None]


def textbook_sgm(left, right, disparities, paths):
    height, width = left.shape
    left_bits, right_bits = census(left), census(right)
    costs = np.full((height, width, len(disparities)), 19)
    for i, d in enumerate(disparities):
        xs = np.arange(max(d, 0), min(width + d, width))
        costs[:, xs, i] = (left_bits[:, xs] != right_bits[:, xs - d]).sum(axis=2)

    sums = np.zeros_like(costs)
    for dx, dy in DIRECTIONS[:paths]:
        path = costs.copy()
        for y in range(height)[:: dy or 1]:
            for x in range(width)[:: dx or 1]:
                if 0 <= x - dx < width and 0 <= y - dy < height:
                    before = path[y - dy, x - dx] - path[y - dy, x - dx].min()
                    near = np.pad(before, 1, constant_values=1000) + 20
                    path[y, x] += np.minimum.reduce([before, near[2:], near[:-2]]).clip(max=100)
        sums += path
    return np.array(disparities)[sums.argmin(axis=2)]


@pytest.fixture
def pair(tmp_path):
    """Noise, whose upper half is shifted by 5 pixels and whose lower half by -3."""
    random = np.random.default_rng(1)
    right = random.integers(0, 200, (30, 61), np.uint8)
    left = np.vstack([np.roll(right[:15], 5, axis=1), np.roll(right[15:], -3, axis=1)])
    left += random.integers(0, 50, left.shape, np.uint8)
    return write_png(tmp_path / "left view.png", left), write_png(tmp_path / "right.png", right)


@pytest.mark.parametrize("paths", [4, 8])
def test_textbook_sgm_reaches_a_png_exactly(backend, pair, tmp_path, paths):
    settings = f"backend={backend} {TEXTBOOK} paths={paths} min-disparity=-6 num-disparities=19"
    found = match_files(*pair, tmp_path / "out.png", settings)
    expected = textbook_sgm(*map(read_png, pair), range(-6, 13), paths)
    assert {5, -3} <= set(expected.ravel())
    np.testing.assert_array_equal(found, 16 * expected)


def test_decodebin_branches(backend, pair, tmp_path):
    settings = f"backend={backend} min-disparity=-6"
    found = match_files(*pair, tmp_path / "out.png", settings, decoder="decodebin")
    assert (found == HOLE).any()
    assert (found != HOLE).mean() > 0.5
    np.testing.assert_array_equal(found, match_files(*pair, tmp_path / "out.png", settings))


def test_heatmap_file(backend, pair, tmp_path):
    launch(
        f"cudasgm name=s backend={backend} num-disparities=8 ! videoconvert ! pngenc ! "
        "filesink location={out} filesrc location={left} ! pngdec ! s.sink_left "
        "filesrc location={right} ! pngdec ! s.sink_right",
        left=pair[0],
        right=pair[1],
        out=tmp_path / "out.png",
    )
    picture = read_png(tmp_path / "out.png")
    assert picture.shape == (30, 61, 4)
    # Five eighths of the range is yellow.
    np.testing.assert_allclose(
        np.median(picture[2:12, 15:50], axis=(0, 1)), [255, 255, 0, 255], atol=16
    )
