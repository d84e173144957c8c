"""Says what a calibration file holds, and the range of depth that it gives."""

import argparse
import math
import warnings

from ..calibration import Calibration, Camera
from .options import add_calibration_options

# What the matcher is usually off by on a well textured surface, in pixels.
DISPARITY_ERROR = 0.25
RANGES = (64, 128, 256)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", help="any calibration that cudasgm reads")
    add_calibration_options(parser)


def describe_depth(camera: Camera) -> list[str]:
    product = camera.focal_x * camera.baseline
    nearest = [
        f"{product / (count - 1 + camera.disparity_offset):.3g} m with {count} disparities"
        for count in RANGES
        if count - 1 + camera.disparity_offset > 0
    ]
    errors = [
        f"{share:.0%} at {share * product / DISPARITY_ERROR:.3g} m" for share in (0.01, 0.05, 0.1)
    ]
    lines = [
        f"Nearest depth:  {', '.join(nearest)}",
        f"Depth error:    {', '.join(errors)}, if disparities are {DISPARITY_ERROR} pixels off",
    ]
    if camera.disparity_offset > 1:
        lines.append(
            f"Farthest depth: {product / camera.disparity_offset:.3g} m, unless min-disparity is "
            "below 0"
        )
    return lines


def describe(calibration: Calibration) -> str:
    camera, (width, height) = calibration.camera, calibration.size
    across, down = (
        math.degrees(2 * math.atan(side / 2 / focal))
        for side, focal in ((width, camera.focal_x), (height, camera.focal_y))
    )
    return "\n".join(
        [
            f"Read as:        {calibration.description}",
            f"Views:          {width}x{height}, "
            f"{'rectified already' if calibration.is_rectified else 'raw'}",
            f"Baseline:       {camera.baseline:.4g} m",
            f"Rectified:      focal length {camera.focal_x:.1f} pixels, centre at "
            f"{camera.center_x:.1f}, {camera.center_y:.1f}",
            f"Field of view:  {across:.0f} by {down:.0f} degrees",
            *describe_depth(camera),
        ]
    )


def run(options: argparse.Namespace) -> None:
    calibration = Calibration.load(
        options.file,
        options.calibration_extra,
        unit=options.calibration_unit,
        size=options.calibration_size,
        cameras=options.calibration_cameras,
        keys=options.calibration_keys,
        swap=options.swap_views,
    )
    for text in calibration.warnings:
        warnings.warn(text, stacklevel=1)
    print(describe(calibration))
