"""visionpack and visionunpack, through files and between two hosts."""

import json
import os
import re
import subprocess
import sys
import time
import zlib
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np
import pytest
from launching import ROOT, assert_json_holds, launch, needs_element, read_lines, refusal
from numpy.testing import assert_array_equal

SCRIPTS = ROOT / "pipelines"
STORED = ROOT / "tests" / "data" / "packets-1"
SENDER, RECEIVER = "192.0.2.1", "192.0.2.2"
ENCODERS = {"json": "visionjsonenc", "ply": "visionplyenc", "raw": "identity"}


def analysis(backend="cpu", source="num-buffers=4"):
    return re.sub(
        r"\b(cuda|vision)\w+",
        rf"\g<0> backend={backend}",
        f"stereotestsrc camera=fly {source} ! video/x-raw,width=320,height=120 ! videoconvert ! "
        "video/x-raw,format=NV12,colorimetry=bt709 ! "
        "cudasgm num-disparities=32 focal-length=128 baseline=0.4 output=view ! "
        "cudapermuto mode=disparity ! cudafast orientation=true max-corners=60 ! "
        "cudasegtree regions=9 output=view ! cudatrack ! visionodometry ! cudaframecompare",
    )


def save_as(side, kinds=ENCODERS):
    """The end of a pipeline, which writes SIDE.json and so on. Its tee is named SIDE."""
    branches = (
        f"{side}. ! queue ! {ENCODERS[kind]} ! filesink buffer-mode=unbuffered async=false "
        f"location={{folder}}/{side}.{kind}"
        for kind in kinds
    )
    return f"tee name={side} {' '.join(branches)}"


def assert_same_files(folder, kinds=ENCODERS):
    for kind in kinds:
        near, far = ((folder / f"{side}.{kind}").read_bytes() for side in ("near", "far"))
        assert len(near) > 1000
        assert far == near, kind


TRANSPORTS = {
    "direct": "",
    "uncompressed": "compression=none",
    "rtp": "! rtpgstpay ! rtpgstdepay",
}


@pytest.mark.parametrize("transport", TRANSPORTS)
def test_far_side_equals_near_side(backend, tmp_path, transport):
    launch(
        f"{analysis(backend)} ! {save_as('near')} near. ! queue ! visionpack "
        f"{TRANSPORTS[transport]} ! "
        f"visionunpack ! {save_as('far')}",
        folder=tmp_path,
    )
    assert_same_files(tmp_path)


def test_results_alone(backend, tmp_path):
    launch(
        f"{analysis(backend)} ! {save_as('near')} near. ! queue ! visionpack picture=false ! "
        f"visionunpack ! {save_as('far')}",
        folder=tmp_path,
    )
    assert_same_files(tmp_path, ["json"])
    assert_array_equal(np.fromfile(tmp_path / "far.raw", np.uint8), np.zeros(4 * 160 * 120))


def test_raw_views_can_be_matched_later(tmp_path):
    matcher = "cudasgm backend=cpu num-disparities=32"
    launch(
        "stereotestsrc num-buffers=3 layout=top-bottom ! video/x-raw,width=98,height=120 ! tee "
        "name=t "
        f"t. ! queue ! {matcher} ! {save_as('near', ['json', 'raw'])} "
        f"t. ! queue ! visionpack ! visionunpack ! {matcher} ! {save_as('far', ['json', 'raw'])}",
        folder=tmp_path,
    )
    assert_same_files(tmp_path, ["json", "raw"])


def record(folder):
    needs_element("gdppay")
    launch(
        f"{analysis()} ! {save_as('near')} near. ! queue ! visionpack ! gdppay ! "
        "filesink location={folder}/drive",
        folder=folder,
    )
    return (folder / "drive").read_bytes()


def replay(path):
    """The lines that replay.sh prints, and its messages."""
    run = subprocess.run(
        [SCRIPTS / "replay.sh", path],
        env=os.environ | {"GCV_SINK": "visionjsonenc ! fdsink"},
        capture_output=True,
        text=True,
        timeout=60,
    )
    return run.stdout.splitlines(), run.stderr


def test_recording(tmp_path):
    record(tmp_path)
    launch(
        f"filesrc location={{folder}}/drive ! gdpdepay ! visionunpack ! {save_as('far')}",
        folder=tmp_path,
    )
    assert_same_files(tmp_path)


@pytest.mark.parametrize("zeros", [0, 200000])
def test_recording_that_was_cut_off(tmp_path, zeros):
    """A file system may have grown the file before it wrote the bytes."""
    whole = record(tmp_path)
    near = (tmp_path / "near.json").read_text().splitlines()
    starts = [found.start() for found in re.finditer(b"GCVP", whole)]
    for end, frames in [(starts[1] - 9, 1), (starts[2] + 40, 2), (starts[3] + 5000, 3)]:
        (tmp_path / "cut").write_bytes(whole[:end] + bytes(zeros))
        assert replay(tmp_path / "cut")[0] == near[:frames]


def without_numbers(lines):
    return [re.sub(r'"frame":\d+', "", line) for line in lines]


def test_a_damaged_frame_is_left_out(tmp_path):
    damaged = bytearray(record(tmp_path))
    damaged[[found.start() for found in re.finditer(b"GCVP", damaged)][1] + 999] ^= 4
    (tmp_path / "damaged").write_bytes(damaged)
    lines, messages = replay(tmp_path / "damaged")
    near = (tmp_path / "near.json").read_text().splitlines()
    assert without_numbers(lines) == without_numbers(near[:1] + near[2:])
    assert messages.count("WARNING") == 1
    assert "checksum is wrong" in messages


def unpack_files(pattern, then):
    return f"multifilesrc location={pattern} caps=application/x-cudavision ! visionunpack {then}"


def test_stored_packets(tmp_path):
    """Version 1: a compressed frame, an uncompressed one, and one without its picture."""
    launch(unpack_files("{stored}/%d.bin", f"! {save_as('far')}"), stored=STORED, folder=tmp_path)
    for old, new in zip(
        read_lines(STORED / "frames.jsonl"), read_lines(tmp_path / "far.json"), strict=True
    ):
        assert_json_holds(old, new, "line")
    assert zlib.crc32((tmp_path / "far.raw").read_bytes()) == 0xB17244C4


def test_what_cannot_be_read_is_named(tmp_path):
    later = bytearray((STORED / "0.bin").read_bytes())
    later[8] = 2
    later[4:8] = zlib.crc32(later[8:]).to_bytes(4, "little")
    (tmp_path / "0.bin").write_bytes(later)
    assert "needs a later release" in refusal(unpack_files(f"{tmp_path}/%d.bin", "! fakesink"))
    assert "max-size is 999" in refusal(unpack_files(f"{STORED}/%d.bin", "max-size=999 ! fakesink"))
    assert "Put gdpdepay" in refusal(f"filesrc location={STORED}/0.bin ! visionunpack ! fakesink")


@pytest.fixture
def hosts():
    """The commands that run a program on each of two linked network namespaces."""
    names = [f"gcv-{side}-{os.getpid()}" for side in ("sender", "receiver")]

    def ip(words):
        subprocess.run(["ip", *words.split()], check=True, capture_output=True)

    with ExitStack() as stack:
        try:
            for name in names:
                ip(f"netns add {name}")
                stack.callback(ip, f"netns delete {name}")
        except (OSError, subprocess.CalledProcessError):
            pytest.skip("network namespaces need iproute2 and root")
        ip(f"-n {names[0]} link add name wire type veth peer name wire netns {names[1]}")
        for name, address in zip(names, (SENDER, RECEIVER), strict=True):
            ip(f"-n {name} address add {address}/24 dev wire")
            ip(f"-n {name} link set wire up")
            ip(f"-n {name} link set lo up")
        yield [["ip", "netns", "exec", name] for name in names]


@contextmanager
def running(command, output, **env):
    with (
        open(output, "w") as out,
        open(f"{output}.log", "w") as log,
        subprocess.Popen(command, env=os.environ | env, stdout=out, stderr=log) as process,
    ):
        try:
            yield
        finally:
            process.kill()


def wait_for_lines(path, count):
    """The whole lines of a growing file, once it has so many."""
    deadline = time.monotonic() + 60
    while len(lines := path.read_text().split("\n")[:-1]) < count:
        assert time.monotonic() < deadline, Path(f"{path}.log").read_text()
        time.sleep(0.05)
    return lines


@pytest.fixture
def rig(tmp_path):
    """A script in the manner of stereo-usb.sh, with a live source."""
    script = tmp_path / "rig.sh"
    script.write_text(
        f'#!/bin/bash\n. "{SCRIPTS}/common.sh"\nproperties=("$@")\n'
        "match stereotestsrc camera=fly is-live=true ! video/x-raw,width=320,height=120 ! s.\n"
    )
    script.chmod(0o755)
    return [
        script,
        "backend=cpu",
        "num-disparities=32",
        "focal-length=128",
        "baseline=0.4",
        "qos=false",
    ]


@pytest.mark.parametrize("transport", ["tcp", "rtp"])
def test_a_late_receiver_on_another_host(hosts, rig, tmp_path, transport):
    needs_element("gdppay" if transport == "tcp" else "rtpgstpay")
    sender, receiver = hosts
    near, far = tmp_path / "near", tmp_path / "far"
    to, at = (
        (f"{SENDER}:5000",) * 2 if transport == "tcp" else (f"{RECEIVER}:5000", "127.0.0.1:5002")
    )
    pack = "cudafast backend=cpu max-corners=9 ! tee name=t ! queue ! visionjsonenc ! "
    pack += "fdsink sync=false async=false t. ! queue ! visionpack"
    with (
        running(
            [*receiver, sys.executable, Path(__file__).with_name("lossy_relay.py"), "5000", "5002"],
            tmp_path / "relay",
        ),
        running([*sender, SCRIPTS / "send.sh", f"{transport}://{to}", *rig], near, GCV_PACK=pack),
    ):
        wait_for_lines(near, 10)
        with running(
            [*receiver, SCRIPTS / "receive.sh", f"{transport}://{at}"],
            far,
            GCV_SINK="visionjsonenc ! fdsink",
            GST_DEBUG="visionunpack:DEBUG",
        ):
            received = without_numbers(wait_for_lines(far, 40))
        sent = without_numbers(wait_for_lines(near, len(near.read_text().splitlines()) + 2))

    places = [sent.index(line) for line in received]
    missing = places[-1] + 1 - places[0] - len(places)
    log = Path(f"{far}.log").read_text()
    counted = sum(map(int, re.findall(r"(\d+) frames are missing. It did not arrive", log)))
    assert places[0] > 0
    assert places == sorted(set(places))
    assert counted >= missing
    if transport == "rtp":
        assert missing > 0
        assert "checksum is wrong" in log


def test_record_script_survives_a_kill(rig, tmp_path):
    needs_element("gdppay")
    drive, near = tmp_path / 'a "b" ! c.gcv', tmp_path / "near"
    pack = "tee name=t ! queue ! visionjsonenc ! fdsink t. ! queue ! visionpack"
    with running([SCRIPTS / "record.sh", drive, *rig], near, GCV_PACK=pack):
        wait_for_lines(near, 12)
    lines, _ = replay(drive)
    assert lines[:5] == near.read_text().splitlines()[:5]

    again = subprocess.run(
        [SCRIPTS / "record.sh", drive, *rig], capture_output=True, text=True, timeout=60
    )
    assert "exists already" in again.stderr


def test_odometry_script(rig, tmp_path):
    with running(
        [SCRIPTS / "odometry.sh", *rig], tmp_path / "out", GCV_SINK="visionjsonenc ! fdsink"
    ):
        pose = json.loads(wait_for_lines(tmp_path / "out", 5)[4])["pose"]
    assert pose["state"] == "tracking"
    assert np.linalg.norm(pose["position"]) > 0.05
