"""The manual's pipelines run, its links and tables hold, and its properties are the elements'."""

import os
import re
import shutil
import subprocess

import numpy as np
import pytest
from launching import ROOT, SAMPLES, launch, needs_element, read_png, write_png

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
STAND_INS = {
    "v4l2src device=/dev/video0": "stereotestsrc num-buffers=1 layout=left",
    "v4l2src device=/dev/video2": "stereotestsrc num-buffers=1 layout=right",
    "autovideosink": "video/x-raw,format=RGB ! pngenc ! filesink location=window.png",
}
# The rig of stereotestsrc, whose views are rectified already.
CAMCHAIN = """\
cam0:
  camera_model: pinhole
  distortion_model: radtan
  distortion_coeffs: [0, 0, 0, 0]
  intrinsics: [250, 250, 159.5, 119.5]
  resolution: [320, 240]
cam1:
  camera_model: pinhole
  distortion_model: radtan
  distortion_coeffs: [0, 0, 0, 0]
  intrinsics: [250, 250, 159.5, 119.5]
  resolution: [320, 240]
  T_cn_cnm1: [[1, 0, 0, -0.1], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]
"""
COMMANDS = [
    pytest.param(command, id=f"{page.stem}-{number}")
    for page in PAGES
    for number, command in enumerate(
        re.findall(
            r"^(?:GST_DEBUG=\S+ )?gst-launch-1.0 (?:.*(?:\\|&&)\n)*.*",
            page.read_text(),
            re.MULTILINE,
        )
    )
]

COMMON = {"elements": None}
PAIRING = {"rigs": {"pairing", "max-skew", "stall-timeout", "qos"}}
RIG = {f"calibration{end}" for end in ("", "-extra", "-unit", "-size", "-cameras", "-keys")}
RIG |= {"rectify-alpha", "focal-length", "baseline", "center-x", "center-y", "disparity-offset"}
# The pages that an element's properties are on besides its own; None for all of a page's.
ELEMENTS = {
    "cudadepthfilter": COMMON,
    "cudafast": COMMON,
    "cudaframecompare": COMMON,
    "cudapermuto": COMMON | PAIRING,
    "cudasegtree": COMMON,
    "cudasgm": COMMON | {"rigs": None},
    "cudatrack": COMMON,
    "stereotestsrc": {},
    "visionimport": COMMON
    | {"rigs": PAIRING["rigs"] | RIG, "recording": {"input", "scale", "output"}},
    "visionodometry": COMMON,
    "visionpack": {"recording": {"picture", "compression"}},
    "visionpcdenc": {"visionplyenc": None},
    "visionpfmenc": {},
    "visionunpack": {"recording": {"max-size", "stats"}},
    "visionjsonenc": {},
    "visionplyenc": {},
    "visionrender": COMMON,
}


@pytest.mark.parametrize("command", COMMANDS)
def test_pipeline_runs(tmp_path, command):
    for element in re.findall("jpegenc|gdppay", command):
        needs_element(element)
    for view in ("left", "right"):
        launch(
            f"stereotestsrc num-buffers=1 layout={view} ! video/x-raw,width=168,height=94 ! "
            "pngenc ! filesink location={out}",
            out=tmp_path / f"{view}.png",
        )
    write_png(tmp_path / "classes.png", np.tri(94, 168, dtype=np.uint8))
    write_png(tmp_path / "mask.png", 255 * np.tri(32, 32, dtype=np.uint8))
    write_png(tmp_path / "depth.png", 1500 * np.tri(24, 42, dtype=np.uint16))
    shutil.copyfile(SAMPLES / "middlebury.txt", tmp_path / "calib.txt")
    (tmp_path / "camchain.yaml").write_text(CAMCHAIN)
    for hardware, stand_in in STAND_INS.items():
        command = command.replace(hardware, stand_in)

    inputs = set(tmp_path.iterdir())
    printed = subprocess.check_output(
        ["bash", "-c", command], cwd=tmp_path, stderr=subprocess.STDOUT, text=True, timeout=300
    )
    sizes = [path.stat().st_size for path in set(tmp_path.iterdir()) - inputs]
    if "filesink" in command:
        assert min(sizes) > 0
    else:
        assert re.search(r'"version":1|GcvFrozen|(INFO|DEBUG).* cudavision', printed)
    if "window.png" in command:
        assert np.median(read_png(tmp_path / "window.png", "RGB").max(axis=2)) > 100


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_pictures_and_linked_headings_exist(page):
    text = page.read_text()
    for picture in re.findall(r"!\[.*?\]\((.*?)\)", text):
        assert (page.parent / picture).is_file(), picture
    for name, anchor in re.findall(r"\]\(([\w./-]*)#(.*?)\)", text):
        linked = (page.parent / name).read_text() if name else text
        headings = re.findall("^#+ (.*)", linked.lower(), re.MULTILINE)
        assert anchor in [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_every_table_has_a_header(page):
    for table in re.findall(r"(?:^\|.*\n)+", page.read_text(), re.MULTILINE):
        assert re.match(r".*\n\|-", table), table


def inspect(name):
    env = os.environ | {"GST_INSPECT_NO_COLORS": "1", "LC_ALL": "C"}
    return subprocess.check_output(["gst-inspect-1.0", name], env=env, text=True)


def properties_of(element):
    """Each property's default, or None."""
    found = {}
    for entry in re.split(
        r"\n  (?=\S)", inspect(element).split("Element Properties:")[1].split("Element Signals:")[0]
    )[1:]:
        default = re.search(r'Default: (?:\d+, ")?\s*([^\s"]+)', entry)
        found[re.match(r"[\w-]+", entry)[0]] = default and default[1]
    return found


def documented(page):
    text = (ROOT / "docs" / f"{page}.md").read_text()
    found = {}
    for table in re.findall(r"^\| Property \| Default \|.*\n.*\n((?:\|.*\n)+)", text, re.MULTILINE):
        for row in table.splitlines():
            names, default = (cell.strip() for cell in row.split("|")[1:3])
            found |= dict.fromkeys(re.findall("`(.*?)`", names), default.strip("`"))
    return found


def test_every_element_is_listed():
    assert set(re.findall(r"^  ([a-z]+): ", inspect("cudavision"), re.MULTILINE)) == set(ELEMENTS)


@pytest.mark.parametrize("element", ELEMENTS)
def test_property_table(element):
    actual = properties_of(element)
    expected = {}
    own = {element: None} if (ROOT / "docs" / f"{element}.md").exists() else {}
    for page, names in (ELEMENTS[element] | own).items():
        expected |= {
            name: value for name, value in documented(page).items() if not names or name in names
        }

    inherited = {"name", "parent", "qos"}
    inherited |= {
        "emit-signals",
        "latency",
        "min-upstream-latency",
        "start-time",
        "start-time-selection",
    }
    inherited |= {"automatic-eos", "blocksize", "do-timestamp", "num-buffers", "typefind"}
    assert set(expected) <= set(actual) <= set(expected) | inherited
    for name, default in expected.items():
        if re.fullmatch(r"-?[\d.]+", default):
            assert float(actual[name]) == pytest.approx(float(default)), name
        else:
            assert (actual[name] or "null") == (default or "null"), name
