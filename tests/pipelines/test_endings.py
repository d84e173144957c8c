"""How pipelines end under gst-launch-1.0, and what they say of the frames that they lose."""

import shlex
import signal
import subprocess
import time

import pytest
from launching import needs_element

MATCHER = "cudasgm name=s backend=cpu num-disparities=4"


def source(frames=-1, rate=30, width=32, extra=""):
    caps = f"video/x-raw,format=GRAY8,width={width},height=16,framerate={rate}/1"
    return f"videotestsrc num-buffers={frames} {extra} ! {caps}"


def command(description):
    return ["gst-launch-1.0", *shlex.split(description)]


def run(description):
    result = subprocess.run(
        command(description), capture_output=True, text=True, timeout=60, check=False
    )
    return result.returncode, result.stdout + result.stderr


def test_the_longer_stream_is_recorded_whole(tmp_path):
    out = tmp_path / "right.gray"
    status, _ = run(
        f"{MATCHER} ! fakesink {source(5)} ! s.sink_left {source(400)} ! tee name=t "
        f"t. ! queue max-size-buffers=2 ! s.sink_right t. ! queue ! filesink location={out}"
    )
    assert status == 0
    assert out.stat().st_size == 400 * 32 * 16


@pytest.mark.parametrize(("live", "link"), [("true", "!"), ("false", "!"), ("false", "! queue !")])
def test_interrupt_while_a_pad_is_held_back(live, link):
    held = f"{source(extra=f'is-live={live}')} {link} s.sink_left"
    description = f"-e {MATCHER} stall-timeout=0 ! fakesink async=false"
    silent = "fdsrc ! s.sink_right"
    # EOS goes to the last source first.
    with subprocess.Popen(
        command(f"{description} {silent} {held}"),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            assert any("New clock" in line for line in process.stdout)
            time.sleep(0.5)
            process.send_signal(signal.SIGINT)
            process.wait(timeout=30)
            assert "EOS received" in process.stdout.read()
        finally:
            process.kill()


@pytest.mark.parametrize("muxer", ["matroskamux", "qtmux fragment-duration=100"])
def test_recording_survives_a_fault(tmp_path, muxer):
    needs_element("jpegenc")
    out = tmp_path / "recording"
    status, log = run(
        f"-e concat name=c ! {MATCHER} layout=side-by-side ! videoconvert ! jpegenc ! {muxer} "
        f"! filesink buffer-mode=unbuffered location={out} "
        f"{source(60)} ! c. {source(1, width=33)} ! c."
    )
    assert status == 1
    assert "odd width" in next(line for line in log.splitlines() if line.startswith("ERROR"))

    status, _ = run(
        f"filesrc location={out} ! decodebin ! multifilesink location={tmp_path}/%d.frame"
    )
    assert status == 0
    assert len(list(tmp_path.glob("*.frame"))) >= 50


def test_drift_is_reported():
    status, log = run(
        f"{MATCHER} max-skew=1000000 ! fakesink {source(30)} ! s.sink_left "
        f"{source(20, rate=20)} ! s.sink_right"
    )
    assert status == 0
    assert log.count("are being dropped") == 1
    assert "16.7 ms apart. Raise max-skew" in log
    assert "29 frames were dropped, and 10 pairs were made" in log


def test_change_of_size_is_reported():
    _, log = run(
        f"{MATCHER} ! fakesink {source(9)} ! s.sink_left concat name=c ! s.sink_right "
        f"{source(5)} ! c. {source(4, width=48)} ! c."
    )
    assert log.count("Pairs are being dropped. The views differ in size") == 1
    assert "8 frames were dropped, and 5 pairs were made" in log


def test_empty_stream_is_reported():
    _, log = run(f"{MATCHER} ! fakesink {source(9)} ! s.sink_left {source(0)} ! s.sink_right")
    assert "sink_right ended before its first frame" in log


def test_sound_recordings_get_no_warning():
    status, log = run(f"{MATCHER} ! fakesink {source(9)} ! s.sink_left {source(9)} ! s.sink_right")
    assert status == 0
    assert "WARNING" not in log
