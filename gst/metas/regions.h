#pragma once

#include <gcv/metas.h>

#include "metas/meta.h"

enum { GCV_PLANE_LABELS, GCV_PLANE_BASE_LABELS, GCV_PLANE_PARENTS, GCV_PLANE_REGIONS };

struct _GcvRegionMeta {
  GcvMeta base;
  GcvSegtreeSummary summary;
};

const GstMetaInfo *gcv_region_meta_get_info (void);

/* Where the parents of @level start; for the last level, how many there are in all. */
gsize gcv_region_meta_parents_before (const GcvRegionMeta *meta, guint level);
