"""The scripts in pipelines/."""

import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from launching import ROOT, SAMPLES, launch, match_files, needs_element, read_png, write_png

AWKWARD_NAMES = ['a "b" ! c.png', "it's, $(x); y=\\z é", '"a\\" b"']


def run_script(name, *arguments, sink="visionjsonenc ! fdsink", env=None):
    return subprocess.run(
        [ROOT / "pipelines" / name, *arguments],
        env=os.environ | {"GCV_SINK": sink} | (env or {}),
        capture_output=True,
        text=True,
        timeout=120,
    )


def lines_of(run):
    assert run.returncode == 0, run.stderr
    return [json.loads(line) for line in run.stdout.splitlines()]


@pytest.mark.parametrize("name", AWKWARD_NAMES)
def test_files_of_any_name(tmp_path, name):
    noise = write_png(
        tmp_path / "n.png", np.random.default_rng(1).integers(0, 256, (47, 84), np.uint8)
    )
    picture, rig, out = (tmp_path / f"{kind} {name}" for kind in ("picture", "rig", "out"))
    shutil.copy(noise, picture)
    shutil.copy(SAMPLES / "kalibr.yaml", rig)
    lines_of(
        run_script("stereo-files.sh", picture, noise, out, "backend=cpu", f"calibration={rig}")
    )
    expected = match_files(
        noise, noise, tmp_path / "e.png", f"backend=cpu calibration={SAMPLES}/kalibr.yaml"
    )
    np.testing.assert_array_equal(read_png(out), expected.view(np.uint16))


def test_name_that_cannot_be_quoted():
    assert "ends in a backslash" in run_script("stereo-recorded.sh", "a\\", "b").stderr


@pytest.fixture
def picture(tmp_path):
    noise = np.random.default_rng(1).integers(0, 256, (32, 48), np.uint8)
    return write_png(tmp_path / "noise.png", noise)


@pytest.mark.parametrize(
    "sink",
    ["fdsink", "fdsink sync=false", "fdsink fd=1", "filesink location=/dev/stdout"],
)
def test_warnings_stay_out_of_the_results(tmp_path, sink):
    noise = np.random.default_rng(1).integers(0, 1024, (32, 48), np.uint16)
    dim = write_png(tmp_path / "dim.png", noise)
    run = run_script("stereo-recorded.sh", dim, dim, "backend=cpu", sink=f"visionjsonenc ! {sink}")
    assert [line["width"] for line in lines_of(run)] == [48]
    assert "Set bit-depth" in run.stderr


def test_arguments_replace_the_script_s_settings(tmp_path, picture):
    out = tmp_path / "out.png"
    run = run_script("stereo-files.sh", picture, picture, out, "output=depth", "output=view")
    assert (run.returncode, run.stdout) == (0, "")
    assert "CRITICAL" not in run.stderr
    np.testing.assert_array_equal(read_png(out), read_png(picture))


@pytest.mark.parametrize(
    ("name", "argument", "words"),
    [
        ("all-four.sh", "output=heatmap", "Leave out output=heatmap"),
        ("all-four.sh", "keep_metas=false", "Leave out keep_metas=false"),
        ("stereo-recorded.sh", "name=x", "Leave out name=x"),
        ("stereo-recorded.sh", "! identity name=x", "must look like PROPERTY=VALUE"),
        ("stereo-recorded.sh", "median", "must look like PROPERTY=VALUE"),
    ],
)
def test_refused_arguments(picture, name, argument, words):
    run = run_script(name, picture, picture, argument)
    assert (run.returncode, run.stdout) == (2, "")
    assert words in run.stderr


def test_all_four_share_the_common_properties(tmp_path):
    noise = np.random.default_rng(1).integers(0, 1024, (32, 48), np.uint16)
    dim = write_png(tmp_path / "dim.png", noise)
    run = run_script("all-four.sh", dim, dim, "backend=cpu", "bit-depth=10")
    assert lines_of(run)[0]["keypoints"]
    assert "WARNING" not in run.stderr


def test_recording_has_no_metas_and_survives_ctrl_c(tmp_path):
    needs_element("jpegenc")
    video, out = tmp_path / "video.mkv", tmp_path / "out.mov"
    launch(
        "videotestsrc num-buffers=3000 ! video/x-raw,width=32,height=16 ! jpegenc ! matroskamux ! "
        "filesink location={video}",
        video=video,
    )
    sink = (
        "videoconvert ! jpegenc ! tee name=t ! queue ! fakesink sync=true "
        f"t. ! queue ! qtmux ! filesink location={out} "
        "t. ! queue ! fdsink sync=false"
    )
    with subprocess.Popen(
        [ROOT / "pipelines" / "stereo-recorded.sh", video, video, "backend=cpu"],
        env=os.environ | {"GCV_SINK": sink},
        stdout=subprocess.PIPE,
    ) as script:
        try:
            assert script.stdout.read(10000)
            assert b'keep-metas="false"' in Path(f"/proc/{script.pid}/cmdline").read_bytes()
            script.send_signal(signal.SIGINT)
            script.communicate(timeout=60)
        finally:
            script.kill()
    launch(
        "filesrc location={out} ! qtdemux ! multifilesink location={folder}/%d.jpg",
        out=out,
        folder=tmp_path,
    )
    assert 0 < len(list(tmp_path.glob("*.jpg"))) < 3000


def test_recordings(tmp_path):
    needs_element("jpegenc")
    for view in ("left", "right"):
        launch(
            f"stereotestsrc layout={view} num-buffers=6 ! "
            "video/x-raw,width=96,height=48,framerate=10/1 ! "
            "videoconvert ! jpegenc ! matroskamux ! filesink location={out}",
            out=tmp_path / view,
        )
    run = run_script(
        "stereo-recorded.sh",
        tmp_path / "left",
        tmp_path / "right",
        "backend=cpu",
        "right-offset=200000000",
    )
    pairs = [(line["time"], line["disparity"]["right_pts"] / 1e9) for line in lines_of(run)]
    assert pairs == [(0.2, 0), (0.3, 0.1), (0.4, 0.2), (0.5, 0.3)]


@pytest.mark.parametrize(("name", "cameras"), [("stereo-usb.sh", 2), ("stereo-side-by-side.sh", 1)])
def test_camera_scripts_reach_their_devices(tmp_path, name, cameras):
    needs_element("v4l2src")
    devices = [tmp_path / "no camera"] * cameras
    assert (
        f"Cannot identify device '{devices[0]}'"
        in run_script(name, *devices, "640x480@30", "backend=cpu").stderr
    )
    assert "must look like" in run_script(name, *devices, "vga").stderr


def launcher_with_test_sources(folder):
    """An environment whose gst-launch-1.0 is fake_cameras.py."""
    launcher = folder / "gst-launch-1.0"
    script = Path(__file__).with_name("fake_cameras.py")
    words = shlex.join([sys.executable, str(script), shutil.which("gst-launch-1.0")])
    launcher.write_text(f'#!/bin/sh\nexec {words} "$@"\n')
    launcher.chmod(0o755)
    return {"PATH": f"{folder}:{os.environ['PATH']}"}


BAYER, YVYU = "video/x-bayer,format=grbg", "video/x-raw,format=YVYU"


@pytest.mark.parametrize(
    ("name", "cameras", "first_is_bayer"),
    [
        ("stereo-usb.sh", [BAYER, BAYER], True),
        ("stereo-usb.sh", [YVYU, BAYER], False),
        ("stereo-usb.sh", [f"{BAYER};{YVYU}", YVYU], False),
        ("stereo-side-by-side.sh", [BAYER], True),
        ("stereo-side-by-side.sh", [YVYU], False),
    ],
)
def test_cameras_of_each_kind(tmp_path, name, cameras, first_is_bayer):
    if subprocess.run(["gst-inspect-1.0", "--exists", "bayer2rgb"]).returncode:
        pytest.skip("there is no bayer2rgb")
    sink = f"videoconvert ! video/x-raw,format=RGB ! filesink location={tmp_path}/view"
    arguments = (*cameras, "128x48@30", "backend=cpu", "output=view")
    run = run_script(name, *arguments, sink=sink, env=launcher_with_test_sources(tmp_path))
    assert run.returncode == 0, run.stderr

    source = f"{BAYER},width=128,height=48 ! bayer2rgb"
    if not first_is_bayer:
        source = f"{YVYU},width=128,height=48"
    launch(
        f"videotestsrc num-buffers=3 ! {source} ! videocrop right={64 * (2 - len(cameras))} ! "
        "videoconvert ! video/x-raw,format=RGB ! filesink location={out}",
        out=tmp_path / "expected",
    )
    assert (tmp_path / "view").read_bytes() == (tmp_path / "expected").read_bytes()


def test_csi_command_line(tmp_path):
    launcher = tmp_path / "gst-launch-1.0"
    launcher.write_text('#!/bin/sh\nprintf "%s\\n" "$@"\n')
    launcher.chmod(0o755)
    env = {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    run = run_script(
        "stereo-csi.sh",
        "1",
        "0 ! x",
        "1280x720@60",
        'calibration=a "b" ! c',
        sink="fakesink",
        env=env,
    )
    camera = shlex.split(
        "! video/x-raw(memory:NVMM),format=NV12,width=1280,height=720,framerate=60/1 "
        "! nvvidconv output-buffers=8 ! video/x-raw(memory:NVMM),format=I420 ! queue !"
    )
    assert run.stderr.splitlines() == [
        *("-e", "--no-position", "cudasgm", "name=s", 'keep-metas="false"'),
        *(r'calibration="a \"b\" ! c"', "!", "fakesink"),
        *("nvarguscamerasrc", 'sensor-id="1"', *camera, "s.sink_left"),
        *("nvarguscamerasrc", 'sensor-id="0 ! x"', *camera, "s.sink_right"),
    ]
    assert "must look like" in run_script("stereo-csi.sh", "0", "1", "vga", env=env).stderr


def test_rtsp():
    needs_element("rtspsrc", "1.22")
    server_file = Path(__file__).with_name("rtsp_server.py")
    with subprocess.Popen(
        [sys.executable, server_file], stdout=subprocess.PIPE, text=True, env={"PATH": os.defpath}
    ) as server:
        try:
            port = server.stdout.readline().strip()
            if not port:
                pytest.skip("there is no RTSP server for Python")
            urls = (f"rtsp://127.0.0.1:{port}/{view}" for view in ("left", "right"))
            sink = "visionjsonenc ! identity eos-after=6 ! fdsink"
            lines = lines_of(run_script("stereo-rtsp.sh", *urls, "backend=cpu", sink=sink))
        finally:
            server.kill()
    assert len(lines) == 5
    assert all(line["disparity"]["density"] > 0 for line in lines)


def test_all_four(tmp_path):
    right = np.random.default_rng(1).integers(0, 256, (60, 160), np.uint8)
    views = (
        write_png(tmp_path / "l.png", np.roll(right, 10, axis=1)),
        write_png(tmp_path / "r.png", right),
    )
    (line,) = lines_of(run_script("all-four.sh", *views, "focal-length=500", "baseline=0.1"))
    for items, count in ((line["keypoints"], 500), (line["regions"], 100)):
        assert len(items) == count
        assert np.median([item["distance"] for item in items]) == pytest.approx(5, rel=0.01)
