"""cudapermuto mode=disparity on calibrated rigs."""

import numpy as np
import pytest
from launching import SAMPLES
from numpy.testing import assert_array_equal
from recording import record, record_still_rig


def test_a_still_rig_is_steady(backend, data, tmp_path):
    then = f"cudapermuto backend={backend} mode=disparity"
    frames = record_still_rig(data("rigs/euroc"), backend, then, tmp_path)
    jumps = 100 * np.mean(abs(np.diff(frames[3:], axis=0)) > 3 * 16)
    print(f"{jumps:.2f}% jump by over 3 px")
    assert not np.isnan(frames).any()
    assert jumps <= 0.5


@pytest.mark.parametrize("video_format", ["GRAY8", "GRAY16_LE", "RGBA", "NV12", "P010_10LE"])
def test_only_the_empty_border_stays_empty(backend, tmp_path, video_format):
    def run(source, raw_format, then, output):
        (frames,) = record(
            f"{source} num-buffers=1 ! videoconvert ! "
            f"video/x-raw,format={raw_format},width=336,height=94 ! "
            f"cudasgm backend={backend} layout=side-by-side num-disparities=16 output=view "
            f"calibration={{samples}}/kalibr.yaml rectify-alpha=1 {then}",
            (94, 168),
            tmp_path,
            [output],
            samples=SAMPLES,
        )
        return frames[0]

    border = run("videotestsrc pattern=white", "GRAY8", "", "view") == 0
    refiner = f"! cudapermuto backend={backend} mode=disparity"
    assert border.mean() > 0.02
    assert_array_equal(np.isnan(run("stereotestsrc", video_format, refiner, "disparity")), border)
