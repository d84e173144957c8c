"""The segmentation tree's C API, through ctypes."""

import ctypes
import multiprocessing
import os
from pathlib import Path

import numpy as np

CPU, EDGE = 2, 1


class Plane(ctypes.Structure):
    _fields_ = [("data", ctypes.c_void_p), ("pitch", ctypes.c_size_t)]


class Results(ctypes.Structure):
    _fields_ = [
        ("struct_size", ctypes.c_uint),
        ("summary", ctypes.c_void_p),
        ("labels", Plane),
        ("base_labels", Plane),
        ("parents", ctypes.c_void_p),
    ]


def plane(array):
    return Plane(array.ctypes.data, array.strides[0])


def build_hierarchy(picture):
    """The tree's weight and each level's labels, from the reference through the C API."""
    library = ctypes.CDLL(str(Path(os.environ["GCV_BUILD_DIR"], "gst", "libgcv.so.0")))
    library.gcv_segtree_new.restype = ctypes.c_void_p
    height, width, channels = picture.shape
    params = (ctypes.c_int * 3)(12, channels, EDGE)
    tree = ctypes.c_void_p(library.gcv_segtree_new(CPU, width, height, params, None))
    summary = np.zeros(1, [("weight", "u8"), ("cut", "u4"), ("levels", "u4"), ("counts", "u4", 32)])
    cut, labels, parents = np.zeros((3, height, width), np.uint32)
    results = Results(
        ctypes.sizeof(Results), summary.ctypes.data, plane(cut), plane(labels), parents.ctypes.data
    )
    assert library.gcv_segtree_segment(
        tree, plane(picture), Plane(), ctypes.byref(results), None, None
    )
    library.gcv_segtree_free(tree)

    levels, parents = [labels], parents.ravel()
    for count in summary["counts"][0, : summary["levels"][0] - 1]:
        levels.append(parents[:count][levels[-1]])
        parents = parents[count:]
    return summary["weight"][0], levels


def hierarchy(picture):
    """In a new process, since OpenCV may have loaded another GLib into this one."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(build_hierarchy, [picture])
