"""cudadepthfilter on video: steady where the scene stands still, and prompt where it moves."""

import model_depth_filter
import numpy as np
from launching import HOLE, launch, read_png
from numpy.testing import assert_array_equal

TYPES = {"view": np.uint8, "confidence": np.uint8, "disparity": np.int16}


def record(description, shape, folder, outputs=("disparity",), **paths):
    """Each output's frames. Disparities are sixteenths, with NaN for holes."""
    branches = " ".join(
        f"t. ! queue ! visionrender backend=cpu output={name} ! filesink location={{folder}}/{name}"
        for name in outputs
    )
    launch(f"{description} ! tee name=t {branches}", folder=folder, **paths)
    videos = (np.fromfile(folder / name, TYPES[name]).reshape(-1, *shape) for name in outputs)
    return [np.where(v == HOLE, np.nan, v) if v.dtype == np.int16 else v for v in videos]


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
    rig = data("rigs/euroc")
    cameras = " ".join(
        f"multifilesrc location={{rig}}/{side}_%03d.png caps=image/png,framerate=20/1 ! pngdec ! "
        f"s.sink_{side}"
        for side in ("left", "right")
    )
    (frames,) = record(
        f"{cameras} cudasgm name=s backend={backend} num-disparities=64 output=view "
        "calibration={rig}/cam0_sensor.yaml calibration-extra={rig}/cam1_sensor.yaml ! "
        f"cudadepthfilter backend={backend} temporal=true",
        read_png(rig / "left_000.png").shape,
        tmp_path,
        rig=rig,
    )
    change = np.nanmean(np.minimum(abs(np.diff(frames[3:], axis=0)) / 16, 1))
    flicker = 100 * np.mean(np.diff(np.isnan(frames[3:]), axis=0))
    print(f"mean change {change:.3f} px, {flicker:.2f}% turn into a hole or back")
    assert change <= 0.05
    assert flicker <= 0.4
