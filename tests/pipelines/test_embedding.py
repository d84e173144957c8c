"""The applications in pipelines/, the JSON, and what the library exports."""

import json
import os
import re
import subprocess
import sys

import numpy as np
import pytest
from launching import BUILD, ROOT, launch, read_lines, read_png

CHAIN = (
    "stereotestsrc num-buffers=2 ! video/x-raw,width=640,height=240 ! "
    "cudasgm {0} focal-length=400 baseline=0.1 num-disparities=64 output=view ! "
    "cudapermuto {0} mode=disparity ! cudafast {0} max-corners=50 ! "
    "cudasegtree {0} regions=20 output=view ! cudaframecompare {0}"
)


def run(program, *arguments, **env):
    if not program.exists():
        pytest.skip(f"{program.name} was not built")
    return subprocess.check_output(
        [program, *arguments], env=os.environ | env, text=True, timeout=120
    )


def analyse(backend, folder):
    """The chain's JSON lines, and its last frame's disparity and labels."""
    render = (
        "t. ! queue ! visionrender backend={0} output={1} ! pngenc ! multifilesink location={2} "
    )
    launch(
        CHAIN.format(f"backend={backend}")
        + " ! tee name=t t. ! queue ! visionjsonenc ! filesink location={folder}/out.json "
        + render.format(backend, "disparity", "{folder}/disparity.png")
        + render.format(backend, "labels", "{folder}/labels.png"),
        folder=folder,
    )
    pictures = (read_png(folder / name) for name in ("disparity.png", "labels.png"))
    return read_lines(folder / "out.json"), next(pictures) / 16, next(pictures)


def test_json_agrees_with_the_pictures(backend, tmp_path):
    (first, line), disparity, labels = analyse(backend, tmp_path)
    assert (first["version"], first["frame"], first["time"]) == (1, 0, 0)
    assert first["comparison"] == {"order": 1, "position": 0, "repeats": 0}
    assert (line["frame"], line["pts"], line["width"], line["height"]) == (1, 33333333, 320, 240)
    assert line["disparity"] == pytest.approx(
        {
            "min_disparity": 0,
            "num_disparities": 64,
            "left_pts": 33333333,
            "right_pts": 33333333,
            "density": 1,
            "min": disparity.min(),
            "max": disparity.max(),
            "mean": disparity.mean(),
        }
    )
    assert len(line["keypoints"]) == 50 < line["keypoints_found"]
    for point in line["keypoints"]:
        z = 40 / disparity[point["y"], point["x"]]
        assert point["strength"] >= 20
        assert point["distance"] == pytest.approx(z)
        assert point["position"] == pytest.approx(
            [(point["x"] - 159.5) * z / 400, (point["y"] - 119.5) * z / 400, z]
        )
    assert len(line["regions"]) == 20
    for region in line["regions"]:
        rows, columns = np.nonzero(labels == region["label"])
        assert (region["area"], region["x"], region["y"]) == (len(rows), columns.min(), rows.min())
        assert region["centroid_x"] == pytest.approx(columns.mean())
        assert region["distance"] == pytest.approx(40 / disparity[rows, columns].mean())

    documented = (ROOT / "docs" / "visionjsonenc.md").read_text()
    for key in re.findall(r'"(\w+)":', json.dumps(line)):
        assert f"`{key}`" in documented


def test_json_of_nothing(backend, tmp_path):
    launch(
        "videotestsrc num-buffers=1 pattern=black ! video/x-raw,width=64,height=16 ! "
        f"cudasgm backend={backend} layout=side-by-side speckle-size=9999 output=view ! "
        f"cudafast backend={backend} ! cudasegtree backend={backend} regions=1 ! "
        "visionjsonenc ! filesink location={out}",
        out=tmp_path / "out.json",
    )
    (line,) = read_lines(tmp_path / "out.json")
    assert "camera" not in line
    assert line["keypoints"] == []
    assert (line["disparity"]["density"], line["disparity"]["mean"]) == (0, None)
    assert (line["regions"][0]["distance"], line["regions"][0]["position"]) == (None, None)


@pytest.mark.parametrize("focal_length", ["1e-320", "1e-8", "1000"])
def test_json_of_extreme_numbers(focal_length, tmp_path):
    launch(
        "videotestsrc num-buffers=1 timestamp-offset=10 ! video/x-raw,width=128,height=48 ! "
        f"cudasgm backend=cpu layout=side-by-side focal-length={focal_length} baseline=0.1 "
        "disparity-offset=1 output=view ! cudasegtree backend=cpu regions=4 ! "
        "visionjsonenc ! filesink location={out}",
        out=tmp_path / "out.json",
    )
    (line,) = read_lines(tmp_path / "out.json")
    assert line["time"] == 1e-8
    assert line["camera"]["focal_x"] == float(focal_length)


def assert_reports_the_chain(report, backend, folder):
    (_, line), _, labels = analyse(backend, folder)
    corner = line["keypoints"][0]
    region = line["regions"][labels[corner["y"], corner["x"]]]
    assert re.search(r"^50 corners, 20 regions, \d+ lattice vertices, new$", report, re.MULTILINE)
    assert re.fullmatch(
        rf"  host: corner \({corner['x']}, {corner['y']}\) at {corner['distance']:.3f} m "
        rf"with confidence \d+, "
        rf"in a region of {region['area']} pixels at {region['distance']:.3f} m",
        report.splitlines()[-1],
    )


def test_c_application(backend, tmp_path):
    report = run(BUILD / "pipelines" / "read-metas", backend)
    assert_reports_the_chain(report, backend, tmp_path)
    on_device = re.findall("device: (.*)", report)
    assert on_device == (re.findall("host: (.*)", report) if backend == "cuda" else [])


def test_python_application(backend, tmp_path):
    pytest.importorskip("gi")
    if not (BUILD / "gst" / "Gcv-1.0.typelib").exists():
        pytest.skip("there is no introspection data")
    env = {"GI_TYPELIB_PATH": str(BUILD / "gst"), "LD_LIBRARY_PATH": str(BUILD / "gst")}
    report = subprocess.check_output(
        [sys.executable, ROOT / "pipelines" / "read_metas.py", backend],
        env=os.environ | env,
        text=True,
    )
    assert_reports_the_chain(report, backend, tmp_path)


@pytest.mark.parametrize("backend", ["cuda"], indirect=True)
def test_engine_application(backend):
    assert run(BUILD / "pipelines" / "match-on-stream") == "The views are 17 pixels apart\n"


def test_only_the_headers_functions_are_exported():
    symbols = subprocess.check_output(
        ["nm", "-D", "--defined-only", "--format=just-symbols", BUILD / "gst" / "libgcv.so.0"],
        text=True,
    )
    headers = "".join(path.read_text() for path in (ROOT / "include" / "gcv").iterdir())
    assert set(symbols.split()) == set(
        re.findall(r"^GCV_API [^(]*?(\w+) \(", headers, re.MULTILINE)
    )
