"""gcv depth."""

import numpy as np
import pytest
from commanding import gcv
from launching import launch, read_png, write_png

RIG = ("--focal-length", 100, "--baseline", 0.06, "--num-disparities", 16)


def make_views(folder, names):
    """Pair number n has a disparity of n + 3."""
    right = np.random.default_rng(1).integers(0, 256, (40, 90, 3), np.uint8)
    for side in ("left", "right"):
        (folder / side).mkdir()
        for number, name in enumerate(names):
            write_png(folder / side / name, np.roll(right, (number + 3) * (side == "left"), axis=1))


def median_depths(paths):
    return [np.median(read_png(path)) for path in paths]


def test_folders(backend, tmp_path):
    make_views(tmp_path, ["9.png", "10.png", 'a "b" %d ! c.bmp'])
    (tmp_path / "left" / "notes.txt").touch()
    printed = gcv("depth", "left", "right", *RIG, "--backend", backend, "--refine", cwd=tmp_path)
    assert "3/3" in printed
    paths = [tmp_path / "depth" / f"{name}.png" for name in ("9", "10", 'a "b" %d ! c')]
    assert median_depths(paths) == [2000, 1500, 1200]


def test_videos(tmp_path):
    make_views(tmp_path, ["0.png", "1.png"])
    for side in ("left", "right"):
        launch(
            "multifilesrc location={folder}/%d.png caps=image/png,framerate=5/1 ! pngdec ! "
            "pngenc ! qtmux ! "
            "filesink location={folder}.mov",
            folder=tmp_path / side,
        )
    gcv("depth", "left.mov", "right.mov", *RIG, "--set", "backend=cpu", "-o", "out", cwd=tmp_path)
    assert median_depths(sorted((tmp_path / "out").iterdir())) == [2000, 1500]


@pytest.mark.parametrize("source", ["both.png", "both.mov"])
def test_views_side_by_side(tmp_path, source):
    make_views(tmp_path, ["0.png"])
    both = np.hstack([read_png(tmp_path / side / "0.png") for side in ("left", "right")])
    launch(
        "filesrc location={png} ! pngdec ! imagefreeze num-buffers=1 ! pngenc ! qtmux ! filesink "
        "location={mov}",
        png=write_png(tmp_path / "both.png", both),
        mov=tmp_path / "both.mov",
    )
    gcv("depth", source, *RIG, cwd=tmp_path)
    assert median_depths((tmp_path / "depth").iterdir()) == [2000]


@pytest.mark.parametrize(
    ("name", "start"),
    [("a.ply", b"ply"), ("a.pcd", b"# gst"), ("a.pfm", b"Pf"), ("a.png", b"\x89PNG")],
)
def test_one_pair_into_one_file(tmp_path, name, start):
    make_views(tmp_path, ["0.png"])
    gcv("depth", "left/0.png", "right/0.png", *RIG, "-o", name, cwd=tmp_path)
    assert (tmp_path / name).read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("left right --format ply", "Set calibration"),
        ("left right -o left", "would replace the pictures"),
        ("left right -o one.png", "Name a folder"),
        ("left nowhere", "no camera at nowhere"),
        ("left/0.png broken.png", "Cannot read the picture broken.png"),
        ("left/0.png small.png", "0.png and small.png"),
        ("left right --num-disparities 9999", "cannot be 9999"),
    ],
)
def test_refusals(tmp_path, words, cause):
    make_views(tmp_path, ["0.png", "1.png"])
    write_png(tmp_path / "small.png", np.zeros((4, 4), np.uint8))
    (tmp_path / "broken.png").write_text("no picture")
    assert cause in gcv("depth", *words.split(), status=1, cwd=tmp_path)
