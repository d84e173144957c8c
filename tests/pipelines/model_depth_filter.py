"""cudadepthfilter, from docs/cudadepthfilter.md alone. Holes are NaN, disparities sixteenths."""

import numpy as np
from scipy.ndimage import convolve


def flies_along_rows(d):
    padded = np.pad(d, ((0, 0), (6, 6)), constant_values=np.nan)
    aa, a, b, bb = (padded[:, 6 + dx :][:, : d.shape[1]] for dx in (-6, -3, 3, 6))
    between = (d - np.minimum(a, b) > 16) & (np.maximum(a, b) - d > 16)
    return between & ~(abs(2 * a - aa - d) <= 16) & ~(abs(2 * b - bb - d) <= 16)


def filter_frames(views, disparities, confidences, min_confidence):
    """With edges and temporal."""
    mean, age = np.full(views[0].shape, np.nan), np.zeros(views[0].shape)
    last = views[0]
    for view, given, confidence in zip(views, disparities, confidences, strict=True):
        removed = (
            (confidence < min_confidence) | flies_along_rows(given) | flies_along_rows(given.T).T
        )
        d = np.where(removed, np.nan, given)
        change = convolve(abs(view.astype(int) - last), np.ones((3, 3), int), mode="nearest")
        last = view
        age = np.where(np.isnan(d), age + 1, 0)
        mean[(change > 108) | (age > 3)] = np.nan
        step = 16 * d - mean
        mean = np.select([age > 0, abs(step) <= 256], [mean, mean + np.trunc(step / 3)], 16 * d)
        result = np.trunc(mean / 16 + np.copysign(0.5, mean))
        yield result, np.where(np.isnan(result), 0, np.where(age > 0, 1, confidence))
