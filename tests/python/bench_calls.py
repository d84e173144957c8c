"""What a call of the package adds to the engine's own, in microseconds.

Usage: bench_calls.py [numpy|torch|cupy...]
"""

import importlib
import statistics
import sys
import time
from functools import partial

import gcv
import numpy as np

# Each case, and the module and name of the C function that does its work.
CASES = {
    "sgm": (
        lambda e, a: e.match(a["gray"], a["gray"]),
        gcv.Sgm(num_disparities=8),
        gcv.stereo,
        "_match",
    ),
    "refiner": (
        lambda e, a: e.refine(a["gray"], a["disparity"]),
        gcv.Refiner(),
        gcv.stereo,
        "_refine",
    ),
    "fast": (lambda e, a: e.detect(a["gray"]), gcv.Fast(), gcv.motion, "_detect"),
    "tracker": (
        lambda e, a: e.track(a["gray"], a["keypoints"]),
        gcv.Tracker(),
        gcv.motion,
        "_track",
    ),
    "segtree": (lambda e, a: e.segment(a["gray"]), gcv.Segtree(), gcv.regions, "_segment"),
    "crf": (lambda e, a: e.infer(a["gray"], a["reals"]), gcv.Crf(), gcv.lattice, "_infer"),
    "lattice": (lambda e, a: a["lattice"].filter(a["reals"]), None, gcv.lattice, "_filter"),
}


def overhead(call, module, name):
    """The call's time, less that in the C function."""
    function, inside, added = getattr(module, name), [], []

    def timed(*arguments):
        start = time.perf_counter()
        function(*arguments)
        inside.append(time.perf_counter() - start)

    setattr(module, name, timed)
    for _ in range(500):
        start = time.perf_counter()
        call()
        added.append(time.perf_counter() - start - inside[-1])
    setattr(module, name, function)
    return 1e6 * statistics.median(added)


def marshalling():
    """What ctypes takes for the matcher's arguments, which overhead() counts as the function's."""
    ignore = gcv._library.declare_fallible(
        "gcv_error_quark",
        None,
        gcv._library.c_void_p,
        *[gcv._structs.Plane] * 4,
        gcv._library.c_void_p,
    )
    planes, start = [gcv._structs.Plane()] * 4, time.perf_counter()
    for _ in range(10000):
        ignore(0, *planes, 0)
    return 100 * (time.perf_counter() - start)


for name in sys.argv[1:] or ["numpy"]:
    library, random = importlib.import_module(name), np.random.default_rng(1)
    options = {"device": "cuda"} if name == "torch" else {}
    gray = library.asarray(random.integers(0, 256, (32, 32), np.uint8), **options)
    reals = library.asarray(random.random((32, 32, 2), np.float32), **options)
    arrays = {
        "gray": gray,
        "reals": reals,
        "lattice": gcv.Lattice().build(reals),
        "disparity": gcv.Sgm().match(gray, gray),
        "keypoints": gcv.Fast().detect(gray),
    }
    for case, (run, engine, *function) in CASES.items():
        print(
            f"python-{name}-{case} "
            f"{overhead(partial(run, engine, arrays), *function) + marshalling():.1f}"
        )
