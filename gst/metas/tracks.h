#pragma once

#include <gcv/metas.h>

#include "metas/meta.h"

enum { GCV_PLANE_TRACKS };

struct _GcvTrackMeta {
  GcvMeta base;
  guint32 count;
  /* Whether the tracker was given disparities. */
  gboolean has_disparities;
};

const GstMetaInfo *gcv_track_meta_get_info (void);

/* The tracks on the host, whatever the job's backend. */
const GcvTrack *gcv_track_meta_read (const GcvTrackMeta *meta, GcvJob *job, GError **error);
