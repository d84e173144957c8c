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

/* Maps a plane of the meta on the job's output, which must describe a frame of this size. */
const GcvDisparityMeta *gcv_disparity_meta_read (
    GcvJob *job, gint index, gint width, gint height, GcvPlane *plane, GError **error);

gboolean gcv_disparity_meta_new_planes (
    GcvDisparityMeta *meta, GcvJob *job, GcvPlane *disparity, GcvPlane *confidence, GError **error);
