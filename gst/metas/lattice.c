#include "metas/lattice.h"

GCV_DEFINE_PUBLIC_META (GcvLatticeMeta, lattice, .source = "cudapermuto")

GcvLatticeMode
gcv_lattice_meta_get_mode (const GcvLatticeMeta *meta)
{
  g_return_val_if_fail (meta, GCV_LATTICE_MODE_BILATERAL);
  return meta->mode;
}

guint
gcv_lattice_meta_get_vertex_count (const GcvLatticeMeta *meta)
{
  g_return_val_if_fail (meta, 0);
  return meta->vertex_count;
}
