#pragma once

#include <gcv/metas.h>

#include "metas/meta.h"

struct _GcvCameraMeta {
  GcvMeta base;
  GcvCamera camera;
};

const GstMetaInfo *gcv_camera_meta_get_info (void);

/* Replaces the buffer's camera meta, or removes it if @camera is unknown: has no baseline. */
void gcv_camera_meta_set (GstBuffer *buffer, const GcvCamera *camera, gint width, gint height);

/* An unknown one is. */
gboolean gcv_camera_is_sound (const GcvCamera *camera);
