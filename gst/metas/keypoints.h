#pragma once

#include <gcv/metas.h>

#include "metas/meta.h"

enum {
  GCV_PLANE_KEYPOINTS,
  GCV_PLANE_ANGLES,
  GCV_PLANE_KEYPOINT_DISPARITIES,
  GCV_N_KEYPOINT_PLANES
};

struct _GcvKeypointMeta {
  GcvMeta base;
  GcvKeypointCounts counts;
};

const GstMetaInfo *gcv_keypoint_meta_get_info (void);
