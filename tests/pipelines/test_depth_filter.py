"""cudadepthfilter on video: steady where the scene stands still, and prompt where it moves."""

import model_depth_filter
import numpy as np
from numpy.testing import assert_array_equal
from recording import record, record_still_rig


def moving_boxes(backend, layout="side-by-side"):
    views = 2 if layout == "side-by-side" else 1
    source = f"stereotestsrc num-buffers=12 layout={layout} ! "
    source += f"video/x-raw,width={320 * views},height=240"
    matcher = f" ! cudasgm backend={backend} num-disparities=64 output=view"
    return source + matcher * (views - 1)


def test_follows_the_manual(backend, tmp_path):
    rough = f"{moving_boxes(backend)} p1=4 p2=20 lr-check=false speckle-size=0"
    before = record(rough, (240, 320), tmp_path, ("view", "disparity", "confidence"))
    after = record(
        f"{rough} ! cudadepthfilter backend={backend} min-confidence=90 edges=true temporal=true",
        (240, 320),
        tmp_path,
        ("disparity", "confidence"),
    )
    expected = zip(*model_depth_filter.filter_frames(*before, 90), strict=True)
    for actual, modelled in zip(after, expected, strict=True):
        assert_array_equal(actual, modelled)
    assert model_depth_filter.flies_along_rows(before[1][0]).any()
    assert ((after[1] == 1) & (before[2] != 1)).any()


def test_motion_is_not_smeared(backend, tmp_path):
    (truth,) = record(moving_boxes(backend, "left"), (240, 320), tmp_path)
    errors = []
    for temporal in ("false", "true"):
        (found,) = record(
            f"{moving_boxes(backend)} ! cudadepthfilter backend={backend} temporal={temporal}",
            (240, 320),
            tmp_path,
        )
        error = abs(found - truth)
        errors.append(100 * np.mean(error[~np.isnan(error)] > 16))
    print(f"over a pixel off: {errors[0]:.2f}% unfiltered, {errors[1]:.2f}% filtered")
    assert errors[1] - errors[0] < 0.3


def test_a_still_rig_is_steady(backend, data, tmp_path):
    then = f"cudadepthfilter backend={backend} temporal=true"
    frames = record_still_rig(data("rigs/euroc"), backend, then, tmp_path)
    change = np.nanmean(np.minimum(abs(np.diff(frames[3:], axis=0)) / 16, 1))
    flicker = 100 * np.mean(np.diff(np.isnan(frames[3:]), axis=0))
    print(f"mean change {change:.3f} px, {flicker:.2f}% turn into a hole or back")
    assert change <= 0.05
    assert flicker <= 0.4
