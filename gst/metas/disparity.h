#pragma once

#include <gcv/metas.h>

#include "metas/meta.h"
#include "picture/summary.h"

enum { GCV_PLANE_DISPARITY, GCV_PLANE_CONFIDENCE };

struct _GcvDisparityMeta {
  GcvMeta base;
  gint min_disparity, num_disparities;
  GstClockTime left_pts, right_pts;
  /* A baseline of 0 if unknown. */
  GcvCamera camera;
};

const GstMetaInfo *gcv_disparity_meta_get_info (void);

const GcvCamera *gcv_disparity_meta_require_camera (const GcvDisparityMeta *meta, GError **error);

/* Maps a plane of the meta on the job's output, which must describe a frame of this size. */
GcvDisparityMeta *gcv_disparity_meta_read (
    GcvJob *job, guint index, gint width, gint height, GcvPlane *plane, GError **error);

/* It waits for @job. */
gboolean gcv_disparity_meta_summarise_in (
    const GcvDisparityMeta *meta, GcvJob *job, GcvDisparitySummary *summary, GError **error);
/* The same in a job of its own. That works where the plane is, so that it need not come to the
 * host. */
gboolean gcv_disparity_meta_summarise (
    const GcvDisparityMeta *meta, GstBuffer *buffer, GcvDisparitySummary *summary, GError **error);

gboolean gcv_disparity_meta_new_planes (
    GcvDisparityMeta *meta, GcvJob *job, GcvPlane *disparity, GcvPlane *confidence, GError **error);
