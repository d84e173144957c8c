"""The manual's pipelines run, and its property tables are those of gst-inspect-1.0."""

import os
import re
import subprocess

import numpy as np
import pytest
from launching import ROOT, launch, write_png

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
NEEDS_HARDWARE = re.compile("v4l2src|autovideosink")
COMMANDS = [
    pytest.param(command, id=f"{page.stem}-{number}")
    for page in PAGES
    for number, command in enumerate(
        re.findall(r"^gst-launch-1.0 (?:.*\\\n)*.*", page.read_text(), re.MULTILINE)
    )
    if not NEEDS_HARDWARE.search(command)
]

COMMON = {"elements": None}
PAIRING = {"rigs": {"pairing", "max-skew", "stall-timeout", "qos"}}
# The pages that an element's properties are on besides its own; None for all of a page's.
ELEMENTS = {
    "cudafast": COMMON,
    "cudaframecompare": COMMON,
    "cudapermuto": COMMON | PAIRING,
    "cudasegtree": COMMON,
    "cudasgm": COMMON | {"rigs": None},
    "stereotestsrc": {},
    "visionjsonenc": {},
    "visionplyenc": {},
    "visionrender": COMMON,
}


@pytest.mark.parametrize("command", COMMANDS)
def test_pipeline_runs(tmp_path, command):
    for view in ("left", "right"):
        launch(
            f"stereotestsrc num-buffers=1 layout={view} ! video/x-raw,width=160,height=96 ! "
            "pngenc ! filesink location={out}",
            out=tmp_path / f"{view}.png",
        )
    write_png(tmp_path / "classes.png", np.tri(96, 160, dtype=np.uint8))
    inputs = set(tmp_path.iterdir())
    printed = subprocess.check_output(["bash", "-c", command], cwd=tmp_path, text=True, timeout=300)
    sizes = [path.stat().st_size for path in set(tmp_path.iterdir()) - inputs]
    assert min(sizes) > 0 if "filesink" in command else re.search('"version":1|GcvFrozen', printed)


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
    for page, names in (ELEMENTS[element] | {element: None}).items():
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
