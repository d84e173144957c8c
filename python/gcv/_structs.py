"""The structs of include/gcv, under their names without Gcv. The tests hold them to the headers."""

from ctypes import (
    Structure,
    c_char_p,
    c_double,
    c_float,
    c_int,
    c_size_t,
    c_uint,
    c_uint8,
    c_uint16,
    c_uint32,
    c_uint64,
    c_void_p,
)
from typing import Any


def struct(name: str, *groups: tuple[Any, str]) -> Any:
    """Each group is a type and the names of the fields that have it."""
    fields = [(field, kind) for kind, names in groups for field in names.split()]
    return type(name, (Structure,), {"_fields_": fields})


SIZED = (c_uint, "struct_size")

Plane = struct("Plane", (c_void_p, "data"), (c_size_t, "pitch"))
Camera = struct("Camera", (c_double, "focal_x focal_y center_x center_y baseline disparity_offset"))
Correction = struct("Correction", (c_double, "shift roll scale keystone_x keystone_y"))
Alignment = struct(
    "Alignment",
    (c_double, "row_error uncorrected_row_error highest_disparity"),
    (Correction, "correction"),
    (c_uint32, "matches faults"),
)
Keypoint = struct("Keypoint", (c_uint16, "x y strength level"))
Track = struct(
    "Track",
    (c_uint64, "id"),
    (c_float, "x y previous_x previous_y disparity"),
    (c_uint32, "age"),
    (c_uint32 * 2, "reserved"),
)
Region = struct(
    "Region",
    (c_uint32, "area"),
    (c_uint16, "x y width height"),
    (c_float, "centroid_x centroid_y disparity"),
    (c_uint8, "red green blue reserved"),
    (c_uint32, "age"),
)
Pose = struct(
    "Pose",
    (c_double * 3, "position"),
    (c_double * 4, "orientation"),
    (c_double * 3, "step_position"),
    (c_double * 4, "step_orientation"),
    (c_double * 36, "covariance"),
    (c_uint64, "frames"),
    (c_uint32, "inliers state"),
    (c_double * 4, "reserved"),
)
SegtreeSummary = struct(
    "SegtreeSummary",
    (c_uint64, "tree_weight"),
    (c_uint32, "n_regions n_levels"),
    (c_uint32 * 32, "level_regions"),
)
SegtreeResults = struct(
    "SegtreeResults",
    SIZED,
    (c_void_p, "summary"),
    (Plane, "labels base_labels"),
    (c_void_p, "parents regions"),
)

CalibrationParams = struct(
    "CalibrationParams",
    SIZED,
    (c_int, "swap"),
    (c_char_p, "path extra_path unit size cameras"),
    (c_double, "alpha"),
    (c_char_p, "keys"),
)
RectifierParams = struct("RectifierParams", SIZED, (c_int, "channels bit_depth"))
SgmParams = struct(
    "SgmParams",
    SIZED,
    (c_int, "bit_depth num_disparities min_disparity census paths p1 p2 p2_edge uniqueness"),
    (c_int, "lr_check subpixel median speckle_size speckle_range search"),
)
RefinerParams = struct(
    "RefinerParams",
    SIZED,
    (c_int, "guide_channels guide_bit_depth min_disparity max_disparity method max_fill"),
    (c_float, "sigma_space sigma_color"),
)
FastParams = struct(
    "FastParams",
    SIZED,
    (c_int, "bit_depth threshold arc_length nonmax max_corners cell_size max_per_cell levels"),
    (c_int, "orientation"),
    (c_double, "scale_factor"),
    (c_int, "nonmax_levels reserved"),
)
TrackerParams = struct("TrackerParams", SIZED, (c_int, "max_tracks spacing window levels"))
OdometryParams = struct("OdometryParams", SIZED, (c_int, "min_inliers"), (Camera, "camera"))
LatticeParams = struct("LatticeParams", SIZED, (c_int, "n_features batch_channels use_double"))
CrfParams = struct(
    "CrfParams",
    SIZED,
    (c_int, "classes iterations guide_channels planar"),
    (c_float, "smoothness_sigma smoothness_weight"),
    (c_float, "appearance_sigma_space appearance_sigma_color appearance_weight"),
)
SegtreeParams = struct(
    "SegtreeParams",
    SIZED,
    (c_int, "channels metric level regions min_size"),
    (c_float, "compactness"),
    (c_int, "temporal"),
)
