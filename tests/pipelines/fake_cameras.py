"""Usage: fake_cameras.py GST_LAUNCH WORD...

Runs a pipeline with a test source for each v4l2src. A device's name is the caps that it offers.
"""

import os
import sys


def replace_cameras(words: list[str]) -> list[str]:
    if "v4l2src" not in words:
        return words
    start = words.index("v4l2src")
    end = words.index("!", start)
    device, *properties = words[start + 1 : end]
    source = ["videotestsrc", "num-buffers=3", *properties]
    offer = ["capsfilter", device.replace("device=", "caps=", 1)]
    return [*words[:start], *source, "!", *offer, *replace_cameras(words[end:])]


if __name__ == "__main__":
    os.execv(sys.argv[1], replace_cameras(sys.argv[1:]))
