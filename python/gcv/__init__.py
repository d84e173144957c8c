"""Stereo depth, corners, odometry, edge-aware filtering and regions, on the CPU or with CUDA."""

from .calibration import Calibration, Camera
from .errors import (
    Error,
    InputError,
    NoDeviceError,
    OutOfMemoryError,
    PipelineWarning,
    SettingsError,
)
from .frame import Alignment, Comparison, Frame, LatticeSummary
from .lattice import Classes, Crf, Lattice
from .motion import Fast, Keypoints, Odometry, Pose, Tracker, Tracks
from .pipeline import frames
from .regions import Regions, Segtree
from .stereo import Disparity, Rectifier, Refiner, Sgm

__all__ = [
    "Alignment",
    "Calibration",
    "Camera",
    "Classes",
    "Comparison",
    "Crf",
    "Disparity",
    "Error",
    "Fast",
    "Frame",
    "InputError",
    "Keypoints",
    "Lattice",
    "LatticeSummary",
    "NoDeviceError",
    "Odometry",
    "OutOfMemoryError",
    "PipelineWarning",
    "Pose",
    "Rectifier",
    "Refiner",
    "Regions",
    "Segtree",
    "SettingsError",
    "Sgm",
    "Tracker",
    "Tracks",
    "frames",
]
