#pragma once

#include <gcv/compare.h>
#include <gcv/metas.h>

#include "metas/meta.h"

struct _GcvCompareMeta {
  GcvMeta base;
  GcvComparison comparison;
  guint64 repeats;
};

const GstMetaInfo *gcv_compare_meta_get_info (void);
