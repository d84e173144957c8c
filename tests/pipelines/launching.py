import shlex
import subprocess

import numpy as np
from PIL import Image

HOLE = -32768


def launch(description, **paths):
    """Runs a pipeline in which {name} stands for a path."""
    words = [word.format(**paths) for word in shlex.split(description)]
    return subprocess.run(
        ["gst-launch-1.0", *words], check=True, capture_output=True, text=True, timeout=300
    )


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
