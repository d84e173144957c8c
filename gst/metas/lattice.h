#pragma once

#include <gcv/metas.h>

#include "metas/meta.h"

struct _GcvLatticeMeta {
  GcvMeta base;
  GcvLatticeMode mode;
  guint vertex_count;
};

const GstMetaInfo *gcv_lattice_meta_get_info (void);
