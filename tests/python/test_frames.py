"""gcv.frames(), and the manual's examples."""

import json
import re
import shutil
import subprocess
import sys
import time

import gcv
import numpy as np
import pytest
from launching import ROOT, SAMPLES, launch, write_png
from numpy.testing import assert_allclose, assert_array_equal

SCENE = "stereotestsrc camera=fly num-buffers=3 ! video/x-raw,width=404,height=150"


def test_every_meta_outlives_the_pipeline(backend, tmp_path):
    chain = re.sub(
        r"\b(cuda|vision)\w+",
        rf"\g<0> backend={backend}",
        f"{SCENE} ! cudasgm num-disparities=32 focal-length=160 baseline=0.3 output=view ! "
        "cudapermuto mode=disparity ! cudafast max-corners=90 ! cudasegtree regions=9 "
        "output=view ! "
        "cudatrack ! visionodometry ! cudaframecompare",
    )
    frames = list(gcv.frames(chain))
    printed = launch(f"-q {chain} ! visionjsonenc ! fdsink").stdout
    for frame, line in zip(frames, map(json.loads, printed.splitlines()), strict=True):
        assert (frame.pts, frame.picture.shape) == (line["pts"], (150, 202))
        assert frame.view_pts == (line["disparity"]["left_pts"], line["disparity"]["right_pts"])
        assert vars(frame.camera) | {"rotation": frame.rotation.ravel().tolist()} == line["camera"]
        assert vars(frame.alignment) == line["alignment"]
        assert vars(frame.comparison) == line["comparison"]
        assert frame.lattice.mode == "disparity"
        assert np.nanmean(frame.disparity.disparity) == pytest.approx(line["disparity"]["mean"])
        assert_array_equal(frame.keypoints.disparity, [k["disparity"] for k in line["keypoints"]])
        assert_allclose(
            frame.camera.points(frame.disparity.disparity)[frame.keypoints.y, frame.keypoints.x],
            [k["position"] for k in line["keypoints"]],
            rtol=1e-5,
        )
        assert_array_equal(frame.tracks.id, [track["id"] for track in line["tracks"]])
        assert_array_equal(frame.regions.box[:, 2], [region["width"] for region in line["regions"]])
        assert_array_equal(np.bincount(frame.regions.labels.ravel()), frame.regions.area)
        assert_array_equal(frame.pose.covariance.ravel(), line["pose"]["covariance"])
    assert_allclose(np.diff([frame.capture_time for frame in frames]), 1e9 / 30, atol=2)


@pytest.mark.parametrize(
    ("shape", "kind"), [((5, 7), "u1"), ((5, 7), "u2"), ((5, 7, 3), "u1"), ((5, 7, 4), "u1")]
)
def test_pictures_from_files_of_any_name(tmp_path, shape, kind):
    pixels = np.random.default_rng(1).integers(0, np.iinfo(kind).max, shape, kind)
    path = shutil.move(write_png(tmp_path / "a.png", pixels), tmp_path / '"a" ! b \\')
    (frame,) = gcv.frames("filesrc name=file ! decodebin", {"file.location": path})
    assert frame.picture.dtype == kind
    assert frame.disparity is frame.depth is None
    assert_array_equal(frame.picture, pixels)


def test_yuv_comes_as_rgb():
    (frame,) = gcv.frames("videotestsrc num-buffers=1 pattern=red ! video/x-raw,format=NV12")
    assert_allclose(frame.picture[0, 0], (255, 0, 0), atol=3)


def test_the_open_end_can_be_anywhere():
    (frame,) = gcv.frames(
        "cudasgm name=s backend=cpu output=disparity num-disparities=64 "
        "stereotestsrc num-buffers=1 layout=left ! s.sink_left "
        "stereotestsrc num-buffers=1 layout=right ! s.sink_right"
    )
    assert_array_equal(frame.picture.view(np.int16), frame.disparity.sixteenths)


@pytest.mark.parametrize(
    ("description", "properties", "words"),
    [
        ("nosuchsrc ! cudasgm", {}, "nosuchsrc"),
        ("videotestsrc ! fakesink", {}, "description is wrong"),
        ("filesrc name=f location=/no/file ! decodebin", {}, "f: .*/no/file"),
        (f"{SCENE} ! cudasgm backend=cpu output=depth", {}, "Set calibration"),
        ("videotestsrc name=v", {"w.pattern": "red"}, "no element named w"),
        ("videotestsrc name=v", {"v.colour": "red"}, "no property colour"),
        ("videotestsrc name=v", {"v.num-buffers": -5}, "cannot be -5"),
    ],
)
def test_errors_are_raised(description, properties, words):
    with pytest.raises(gcv.Error, match=words):
        list(gcv.frames(description, properties))


def test_frames_before_an_error_come_first():
    frames = gcv.frames("videotestsrc ! identity error-after=3")
    assert [next(frames).pts, next(frames).pts] == [0, 33333333]
    with pytest.raises(gcv.Error, match="identity"):
        next(frames)


def test_warnings_are_shown():
    with pytest.warns(gcv.PipelineWarning, match="Set output=view upstream"):
        list(gcv.frames(f"{SCENE} ! cudasgm backend=cpu ! cudafast backend=cpu"))


def test_a_live_frame_has_the_time_of_its_capture():
    before = time.time_ns()
    for frame in gcv.frames("videotestsrc is-live=true ! identity sleep-time=200000"):
        assert before - 10**7 < frame.capture_time < time.time_ns() - 19 * 10**7
        break


def test_the_manual_s_examples(pairs, tmp_path):
    """They follow on from each other."""
    text = (ROOT / "docs" / "python.md").read_text()
    examples = re.findall(r"^```python\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    try:
        import torch
    except ImportError:
        torch = None
    examples = [example for example in examples if torch or "torch" not in example]
    for side, view in zip(("left", "right"), pairs[0], strict=True):
        write_png(tmp_path / f"{side}.png", np.pad(view, [(0, 38), (0, 134)]))
    shutil.copy(SAMPLES / "middlebury.txt", tmp_path / "rig.yaml")
    program = "\n".join(examples).replace(
        '"cuda"', '"cuda"' if torch and torch.cuda.is_available() else '"cpu"'
    )
    printed = subprocess.check_output(
        [sys.executable, "-c", program], cwd=tmp_path, text=True, timeout=300
    )
    assert len(printed.splitlines()) >= len(examples) > 3
