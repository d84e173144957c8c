#pragma once

#include <gcv/metas.h>

#include "metas/meta.h"

enum { GCV_PLANE_LABELS, GCV_PLANE_BASE_LABELS, GCV_PLANE_PARENTS, GCV_PLANE_REGIONS };

struct _GcvRegionMeta {
  GcvMeta base;
  GcvSegtreeSummary summary;
};

const GstMetaInfo *gcv_region_meta_get_info (void);
