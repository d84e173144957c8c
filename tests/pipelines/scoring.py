"""The errors of a disparity map, as the KITTI kit counts them."""

import numpy as np
from launching import HOLE, read_png


def fill_holes(disparity, valid):
    """Gives each hole the smaller of the nearest values in its row."""
    filled = np.full(disparity.shape, np.inf)
    for y, row in enumerate(disparity):
        known = np.flatnonzero(valid[y])
        values = np.concatenate([[np.inf], row[known], [np.inf]])
        columns = np.arange(len(row))
        before = values[np.searchsorted(known, columns, "right")]
        filled[y] = np.minimum(before, values[np.searchsorted(known, columns, "left") + 1])
    return filled


def score(found, truth, known):
    error = np.abs(fill_holes(found / 16, found != HOLE) - truth)[known]
    return {
        "bad1": 100 * np.mean(error > 1),
        "d1": 100 * np.mean((error > 3) & (error > 0.05 * truth[known])),
        "density": 100 * np.mean(found[known] != HOLE),
    }


def read_truth(scene):
    """The disparity of a scene of the public data, and where it counts."""
    truth = read_png(scene / "disp.png") / 256
    known = truth > 0
    if (scene / "nonocc.png").exists():
        known &= read_png(scene / "nonocc.png", "L") == 255
    return truth, known
