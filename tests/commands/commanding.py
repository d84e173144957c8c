import subprocess
import sys

import numpy as np

GCV = [sys.executable, "-B", "-m", "gcv"]
ROOM = (
    "video/x-raw,width=640,height=240 ! "
    "cudasgm backend=cpu num-disparities=64 focal-length=256 baseline=0.2 output=view qos=false ! "
    "cudafast backend=cpu ! cudatrack backend=cpu ! visionodometry backend=cpu"
)


def gcv(*words, status=0, cwd=None):
    """All that the command prints."""
    run = subprocess.run(
        [*GCV, *map(str, words)], capture_output=True, text=True, timeout=300, cwd=cwd
    )
    assert run.returncode == status, run.stderr
    assert "Traceback" not in run.stderr
    return run.stdout + run.stderr


def floats(message):
    """The pixels of a ROS image or cloud."""
    values = np.frombuffer(message.data, np.float32)
    return values.reshape(message.height, message.width, -1).squeeze()
