"""The frames of a stereo pipeline, as arrays."""

import numpy as np
from launching import HOLE, launch, read_png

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


def record_still_rig(rig, backend, then, folder):
    """The disparities of EuRoC's rig, after the elements that follow cudasgm."""
    cameras = " ".join(
        f"multifilesrc location={{rig}}/{side}_%03d.png caps=image/png,framerate=20/1 ! pngdec ! "
        f"s.sink_{side}"
        for side in ("left", "right")
    )
    (frames,) = record(
        f"{cameras} cudasgm name=s backend={backend} num-disparities=64 output=view "
        "calibration={rig}/cam0_sensor.yaml calibration-extra={rig}/cam1_sensor.yaml ! " + then,
        read_png(rig / "left_000.png").shape,
        folder,
        rig=rig,
    )
    return frames
