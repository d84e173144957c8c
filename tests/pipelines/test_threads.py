"""The threads that the CPU backend starts in a process."""

import os
import shlex
import subprocess
from pathlib import Path

ELEMENTS = [
    "cudasgm layout=side-by-side output=view",
    "cudapermuto mode=disparity",
    "cudadepthfilter",
    "cudafast",
    "cudasegtree",
]


def count_threads(threads):
    """While the first picture, which is too large for the pipe, waits to be read."""
    chain = " ! ".join(f"{element} backend=cpu threads={threads}" for element in ELEMENTS)
    # stereotestsrc would draw with the pool itself.
    source = "videotestsrc pattern=snow num-buffers=1 ! video/x-raw,format=GRAY8,width=1280"
    command = shlex.split(f"gst-launch-1.0 -q {source},height=480 ! {chain} ! fdsink")
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout.read(1)
        count = len(list(Path(f"/proc/{process.pid}/task").iterdir()))
        process.stdout.read()
    assert process.returncode == 0
    return count


def test_elements_share_one_pool_that_one_thread_does_without():
    assert count_threads(0) - count_threads(1) == len(os.sched_getaffinity(0)) - 1
