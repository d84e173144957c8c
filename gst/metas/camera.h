#pragma once

#include <gcv/metas.h>

#include "metas/meta.h"

struct _GcvCameraMeta {
  GcvMeta base;
  /* A baseline of 0 if unknown. */
  GcvCamera camera;
  gdouble rotation[9];
  /* Of 64 bits, so that no padding is serialised. */
  guint64 has_alignment;
  /* It may grow, so it stays last. */
  GcvAlignment alignment;
};

const GstMetaInfo *gcv_camera_meta_get_info (void);

/* Replaces the buffer's camera meta, or removes it if there is nothing to say: @camera has no
 * baseline, and @alignment is NULL. @rotation is NULL for the identity. */
void gcv_camera_meta_set (GstBuffer *buffer, const GcvCamera *camera, const gdouble *rotation,
    const GcvAlignment *alignment, gint width, gint height);

/* An unknown one is. */
gboolean gcv_camera_is_sound (const GcvCamera *camera);
