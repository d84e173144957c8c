#pragma once

#include <gcv/metas.h>

#include "metas/meta.h"

enum { GCV_PLANE_DISPARITY, GCV_PLANE_CONFIDENCE };

struct _GcvDisparityMeta {
  GcvMeta base;
  gint min_disparity, num_disparities;
  GstClockTime left_pts, right_pts;
};

const GstMetaInfo *gcv_disparity_meta_get_info (void);
