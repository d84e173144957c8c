import json
import os
import shlex
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

HOLE = -32768
ROOT = Path(__file__).parents[2]
BUILD = Path(os.environ.get("GCV_BUILD_DIR", ROOT))
SAMPLES = ROOT / "tests" / "data" / "calibration"


def launch(description, env=None, **paths):
    """Runs a pipeline in which {name} stands for a path."""
    words = [word.format(**paths) for word in shlex.split(description)]
    return subprocess.run(
        ["gst-launch-1.0", *words],
        check=True,
        capture_output=True,
        text=True,
        timeout=300,
        env=os.environ | (env or {}),
    )


def refusal(description):
    """What a pipeline that must fail prints."""
    with pytest.raises(subprocess.CalledProcessError) as failure:
        launch(description)
    return failure.value.stderr


def read_png(path, mode=None):
    with Image.open(path) as image:
        return np.array(image.convert(mode) if mode else image)


def write_png(path, pixels):
    Image.fromarray(pixels).save(path)
    return path


def match_files(left, right, out, properties, decoder="pngdec", then=""):
    """The disparity of two picture files, in sixteenths, through a 16-bit PNG."""
    launch(
        f"cudasgm name=s {properties} {then} output=disparity ! pngenc ! filesink location={{out}} "
        f"filesrc location={{left}} ! {decoder} ! s.sink_left "
        f"filesrc location={{right}} ! {decoder} ! s.sink_right",
        left=left,
        right=right,
        out=out,
    )
    return read_png(out).astype(np.uint16).view(np.int16)


def read_lines(path):
    """The objects of a JSON lines file, which must be strict JSON."""

    def refuse(constant):
        raise ValueError(constant)

    return [json.loads(line, parse_constant=refuse) for line in path.read_text().splitlines()]


def assert_json_holds(old, new, path):
    if isinstance(old, dict):
        for key, value in old.items():
            assert key in new, f"{path}.{key} is gone"
            assert_json_holds(value, new[key], f"{path}.{key}")
    elif isinstance(old, list):
        assert len(new) == len(old), path
        for index, pair in enumerate(zip(old, new, strict=True)):
            assert_json_holds(*pair, f"{path}[{index}]")
    elif path.endswith(".angle"):
        assert new == pytest.approx(old, rel=0, abs=1e-4), path
    else:
        assert (new, type(new)) == (old, type(old)), path


def run_rig(left, right, folder, properties, env=None):
    """The picture and the JSON line that cudasgm makes of two PNG files."""
    launch(
        f"cudasgm name=s {properties} ! tee name=t "
        "t. ! queue ! pngenc ! filesink location={folder}/out.png "
        "t. ! queue ! visionjsonenc ! filesink location={folder}/out.json "
        "filesrc location={left} ! pngdec ! s.sink_left "
        "filesrc location={right} ! pngdec ! s.sink_right",
        env=env,
        left=left,
        right=right,
        folder=folder,
    )
    return read_png(folder / "out.png"), read_lines(folder / "out.json")[0]


def needs_element(name, version="1.0"):
    query = ["gst-inspect-1.0", "--exists", f"--atleast-version={version}", name]
    if subprocess.run(query).returncode:
        pytest.skip(f"there is no {name} of GStreamer {version} or later")
