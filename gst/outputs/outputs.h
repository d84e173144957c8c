/* What can be drawn from each meta. */
#pragma once

#include "outputs/output.h"

/* Released numbers: append only. */
enum {
  GCV_OUTPUT_HEATMAP = GCV_OUTPUT_VIEW + 1,
  GCV_OUTPUT_DISPARITY,
  GCV_OUTPUT_DISPARITY8,
  GCV_OUTPUT_CONFIDENCE,
  GCV_OUTPUT_CORNERS,
  GCV_OUTPUT_STRENGTH,
  GCV_OUTPUT_LABELS,
  GCV_OUTPUT_REGIONS,
  GCV_OUTPUT_PALETTE,
  GCV_OUTPUT_BOUNDARIES,
  GCV_OUTPUT_DEPTH,
  GCV_OUTPUT_RECTIFIED,
  GCV_OUTPUT_TRACKS,
  GCV_OUTPUT_TRAJECTORY,
  GCV_OUTPUT_KITTI,
};

extern const GcvOutput gcv_disparity_outputs[], gcv_keypoint_outputs[], gcv_track_outputs[],
    gcv_pose_outputs[];
/* The first row is `labels`. */
extern const GcvOutput gcv_region_outputs[];
#define GCV_META_OUTPUTS \
  gcv_disparity_outputs, gcv_keypoint_outputs, gcv_region_outputs, gcv_track_outputs, \
      gcv_pose_outputs

/* Drawn from two views, and no meta. */
extern const GcvOutput gcv_stereo_outputs[];
