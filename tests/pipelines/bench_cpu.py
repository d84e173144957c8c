"""Times the elements with backend=cpu, beside OpenCV with the same number of threads.

Usage: bench_cpu.py [--threads N] [PATTERN...], where * and ? are wildcards in case names.
Prints NAME MEDIAN_MS PEAK_MIB, and for a case with a peer its median and the ratio.
"""

import argparse
import ctypes
import os
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

import cv2
import numpy as np
from launching import BUILD, SAMPLES, launch
from numpy.typing import NDArray
from segtree_api import CPU, plane

Picture = NDArray[np.uint8]
Peer = Callable[[Picture], Callable[[], object]]

CALIBRATION = SAMPLES / "zed.conf"
KITTI = ("stereo/kitti/000010/left.png", "stereo/kitti/000010/right.png")
MOTORCYCLE = ("stereo/middlebury/motorcycle/left.png", "stereo/middlebury/motorcycle/right.png")
CASTLE = ("photos/castle.png",)
# We and the peer take turns, so that both meet the same neighbours on a shared machine.
TURNS = 3
FRAME_LOG = re.compile(r"(\d+):(\d+):([\d.]+) .*<timed> frame at \S+ took ([\d.]+) ms")


@dataclass
class Case:
    name: str
    # Several files are stacked into one frame.
    files: tuple[str, ...]
    size: tuple[int, int]
    format: str
    # The element named `timed` is timed, or with `is_whole` the rate at which frames leave it.
    elements: str
    frames: int = 12
    peer: Peer | None = None
    is_whole: bool = False
    # Copies across and down.
    repeats: tuple[float, float] = (1, 1)


def sgbm(pair: Picture) -> Callable[[], object]:
    matcher = cv2.StereoSGBM_create(
        numDisparities=128,
        blockSize=5,
        P1=8 * 5**2,
        P2=32 * 5**2,
        disp12MaxDiff=1,
        uniquenessRatio=5,
        speckleWindowSize=100,
        speckleRange=1,
        mode=cv2.STEREO_SGBM_MODE_SGBM_3WAY,
    )
    return lambda: matcher.compute(*np.vsplit(pair, 2))


def fast(gray: Picture) -> Callable[[], object]:
    detector = cv2.FastFeatureDetector_create(threshold=20)
    # It drops the corners once they are found, or the time would be that of making Python objects.
    mask = np.zeros_like(gray)
    return lambda: detector.detect(gray, mask)


def lucas_kanade(gray: Picture) -> Callable[[], object]:
    """There and back, as cudatrack does, with its window and levels."""
    corners = cv2.goodFeaturesToTrack(gray, 500, 0.001, 10)
    return lambda: [
        cv2.calcOpticalFlowPyrLK(gray, gray, corners, None, winSize=(9, 9), maxLevel=4)
        for _ in range(2)
    ]


def slic(rgba: Picture) -> Callable[[], object]:
    def segment() -> object:
        lab = cv2.cvtColor(rgba, cv2.COLOR_RGB2Lab)
        side = round((rgba.shape[0] * rgba.shape[1] / 400) ** 0.5)
        superpixels = cv2.ximgproc.createSuperpixelSLIC(lab, cv2.ximgproc.SLIC, side)
        superpixels.iterate(10)
        return superpixels.getLabels()

    return segment


STEREO = "cudasgm layout=top-bottom output=view"
ALL_FOUR = (
    f"{STEREO} num-disparities=64 ! queue ! cudapermuto mode=disparity ! queue ! "
    "cudafast output=view ! cudasegtree name=timed output=view"
)
SGM, FAST = f"{STEREO} name=timed", "cudafast name=timed output=view"
LATTICE, TREE = "cudapermuto name=timed", "cudasegtree name=timed output=view"
REFINE = f"{STEREO} ! cudapermuto name=timed mode=disparity output=view"
# The classes are bands of the picture's brightness.
CRF = (
    "tee name=t ! queue ! timed.sink_guide t. ! queue ! videoconvert ! video/x-raw,format=Y444 ! "
    "videobalance contrast=0.08 brightness=-0.062 ! videoconvert ! video/x-raw,format=GRAY8 ! "
    "cudapermuto name=timed mode=crf classes=21"
)
HD, FULL_HD, TEN = (1280, 720), (1920, 1080), (4, 2.5)
RECTIFY = Case("rectify-720p", KITTI[:1], HD, "gray8", "")
CASES = [
    Case("sgm-kitti-d128", KITTI, (1242, 376), "gray8", SGM, peer=sgbm),
    Case("sgm-kitti-d128-p8", KITTI, (1242, 376), "gray8", f"{SGM} paths=8"),
    Case("sgm-kitti-d128-times-10", KITTI, (1242, 376), "gray8", SGM, 3, repeats=TEN),
    Case("sgm-640x480-d64", KITTI, (640, 480), "gray8", f"{SGM} num-disparities=64"),
    Case("sgm-720p-d128", KITTI, HD, "gray8", SGM),
    Case("sgm-720p-d128-calibrated", KITTI, HD, "gray8", f"{SGM} calibration={{calibration}}"),
    Case("sgm-1080p-d256", KITTI, FULL_HD, "gray8", f"{SGM} num-disparities=256", 4),
    Case(
        "sgm-1080p-d256-pyramid",
        KITTI,
        FULL_HD,
        "gray8",
        f"{SGM} num-disparities=256 search=pyramid",
        6,
    ),
    RECTIFY,
    Case(
        "track-752x480",
        CASTLE,
        (752, 480),
        "gray8",
        "cudafast ! cudatrack name=timed",
        50,
        lucas_kanade,
    ),
    Case(
        "pack-720p",
        MOTORCYCLE,
        HD,
        "rgba",
        f"videoconvert ! video/x-raw,format=NV12 ! {STEREO} ! visionpack name=timed",
    ),
    Case("fast-1080p", CASTLE, FULL_HD, "gray8", FAST, 50, fast),
    Case("fast-1080p-times-10", CASTLE, FULL_HD, "gray8", FAST, repeats=TEN),
    Case(
        "fast-1080p-4-levels-oriented", CASTLE, FULL_HD, "gray8", f"{FAST} levels=4 orientation=1"
    ),
    Case("lattice-1080p", CASTLE, FULL_HD, "rgba", LATTICE, 6),
    Case("lattice-1080p-times-10", CASTLE, FULL_HD, "rgba", LATTICE, 3, repeats=TEN),
    Case("crf-480p-21-classes", CASTLE, (640, 480), "rgba", CRF, 6),
    Case("refine-720p-colour", MOTORCYCLE, HD, "rgba", REFINE, 6),
    Case("refine-720p-colour-times-10", MOTORCYCLE, HD, "rgba", REFINE, 3, repeats=TEN),
    Case("compare-1080p", CASTLE, FULL_HD, "rgba", "cudaframecompare name=timed"),
    Case("depth-filter-720p", KITTI, HD, "gray8", f"{STEREO} ! cudadepthfilter name=timed", 6),
    Case("heatmap-720p", KITTI, HD, "gray8", f"{STEREO} ! visionrender name=timed", 6),
    Case("segtree-1080p", CASTLE, FULL_HD, "rgba", TREE, 6, slic),
    Case("segtree-1080p-times-10", CASTLE, FULL_HD, "rgba", TREE, 3, repeats=TEN),
    Case("segtree-1080p-compact", CASTLE, FULL_HD, "rgba", f"{TREE} compactness=20", 6),
    Case("segtree-1080p-temporal", CASTLE, FULL_HD, "rgba", f"{TREE} temporal=true", 6),
    Case("pipeline-all-480p-colour", MOTORCYCLE, (640, 480), "rgba", ALL_FOUR, 40, is_whole=True),
]


def read(name: str) -> Picture:
    path = Path(os.environ.get("GCV_TEST_DATA", ""), name)
    if path.exists():
        return cv2.imread(str(path))
    print(f"GCV_TEST_DATA has no {name}: timing a synthetic scene", file=sys.stderr)
    with tempfile.NamedTemporaryFile() as file:
        source = f"stereotestsrc num-buffers=1 layout={'right' if 'right' in name else 'left'}"
        launch(f"{source} ! videoconvert ! pngenc ! filesink location={{out}}", out=file.name)
        return cv2.imread(file.name)


def load(case: Case) -> Picture:
    views = []
    (width, height), (across, down) = case.size, case.repeats
    for name in case.files:
        code = cv2.COLOR_BGR2GRAY if case.format == "gray8" else cv2.COLOR_BGR2RGBA
        view = cv2.cvtColor(cv2.resize(read(name), case.size), code)
        rows, columns = int(height * (down - 1)), int(width * (across - 1))
        views.append(cv2.copyMakeBorder(view, 0, rows, 0, columns, cv2.BORDER_WRAP))
    return np.vstack(views)


def time_elements(case: Case, frame: Picture, threads: int) -> tuple[list[float], float]:
    """The milliseconds of each frame but the first, and the process's peak memory."""
    elements = re.sub(
        r"\b(cuda\w+|visionrender)", rf"\g<0> backend=cpu threads={threads}", case.elements
    )
    description = (
        f"filesrc location={{frame}} blocksize={frame.nbytes} ! rawvideoparse format={case.format} "
        f"width={frame.shape[1]} height={frame.shape[0]} plane-strides=<{frame.strides[0]}> ! "
        f"imagefreeze num-buffers={case.frames} ! {elements} ! fakesink"
    )
    with tempfile.NamedTemporaryFile() as file:
        frame.tofile(file.name)
        words = [
            w.format(frame=file.name, calibration=CALIBRATION) for w in shlex.split(description)
        ]
        environment = os.environ | {
            "GST_DEBUG": "cudavision:LOG,visionpack:LOG",
            "GST_DEBUG_NO_COLOR": "1",
        }
        command = ["gst-launch-1.0", "-q", *words]
        with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as run:
            log, peak = "", 0
            for line in run.stderr or []:
                log += line
                sizes = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{run.pid}/status").read_text())
                peak = max([peak, *map(int, sizes)])
    if run.returncode != 0:
        sys.exit(f"{case.name} failed:\n{log}")
    frames = np.array(FRAME_LOG.findall(log), float)
    ends = 1000 * frames[:, :3] @ (3600, 60, 1)
    times = [np.diff(ends).mean()] if case.is_whole else list(frames[1:, 3])
    return times, peak / 1024


def time_call(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return 1000 * (time.perf_counter() - start)


def run_case(case: Case, frame: Picture, threads: int) -> str:
    ours, theirs = [], []
    peer = case.peer(frame) if case.peer else None
    for _ in range(TURNS if peer else 1):
        times, memory = time_elements(case, frame, threads)
        ours += times
        theirs += [time_call(peer) for _ in range(case.frames // 3)][1:] if peer else []
    line = f"cpu-{case.name} {statistics.median(ours):.2f} {memory:.0f}"
    if theirs:
        peer_time = statistics.median(theirs)
        line += f" opencv {peer_time:.2f} {peer_time / statistics.median(ours):.1f}"
    return line


class CalibrationParams(ctypes.Structure):
    _fields_ = [("struct_size", ctypes.c_uint), ("swap", ctypes.c_int), ("path", ctypes.c_char_p)]


def run_rectification(view: Picture, threads: int) -> str:
    """No element rectifies alone, so this calls the engine. OpenCV has maps of a like lens."""
    gcv = ctypes.CDLL(str(BUILD / "gst" / "libgcv.so.0"))
    gcv.gcv_calibration_load.restype = gcv.gcv_rectifier_new.restype = ctypes.c_void_p
    file = CalibrationParams(ctypes.sizeof(CalibrationParams), 0, bytes(CALIBRATION))
    calibration = ctypes.c_void_p(gcv.gcv_calibration_load(ctypes.byref(file), *HD, None))
    params = (ctypes.c_int * 3)(12, 1, 8)
    rectifier = ctypes.c_void_p(gcv.gcv_rectifier_new(CPU, calibration, params, None))
    rectified = np.empty_like(view)
    planes = plane(view), plane(rectified)
    camera = np.array([[681, 0, 644.5], [0, 682.5, 365], [0, 0, 1]])
    maps = cv2.initUndistortRectifyMap(camera, (-0.17, 0.025, 0, 0), None, camera, HD, cv2.CV_16SC2)

    def ours() -> None:
        assert gcv.gcv_rectifier_rectify(rectifier, 0, *planes, None, None)

    def theirs() -> None:
        cv2.remap(view, *maps, cv2.INTER_LINEAR, rectified)

    gcv.gcv_limit_threads(threads)
    turns = [
        [[time_call(call) for _ in range(20)] for call in (ours, theirs)] for _ in range(TURNS)
    ]
    own, peer = np.median(turns, axis=(0, 2))
    return f"cpu-{RECTIFY.name} {own:.2f} - opencv {peer:.2f} {peer / own:.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("patterns", nargs="*", default=["*"])
    arguments = parser.parse_args()
    cases = [c for c in CASES if any(fnmatch(f"cpu-{c.name}", p) for p in arguments.patterns)]
    cv2.setNumThreads(arguments.threads)
    for case in cases:
        frame = load(case)
        if case is RECTIFY:
            print(run_rectification(frame, arguments.threads), flush=True)
        else:
            print(run_case(case, frame, arguments.threads), flush=True)


if __name__ == "__main__":
    main()
