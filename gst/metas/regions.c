#include "metas/regions.h"

static gboolean
all_under (const guint32 *numbers, gsize count, guint32 limit)
{
  for (gsize i = 0; i < count; i++)
    if (numbers[i] >= limit)
      return FALSE;
  return TRUE;
}

static gboolean
is_sound (const GcvMeta *base, const GcvMetaContents *contents)
{
  const GcvRegionMeta *meta = (const GcvRegionMeta *) base;
  const GcvSegtreeSummary *summary = &meta->summary;
  const gsize pixels = (gsize) base->width * base->height;
  const guint32 *parents = contents->planes[GCV_PLANE_PARENTS];

  if (summary->n_levels < 1 || summary->n_levels > GCV_SEGTREE_MAX_LEVELS
      || !gcv_meta_plane_holds (base, GCV_PLANE_LABELS, pixels, sizeof (guint32))
      || !gcv_meta_plane_holds (base, GCV_PLANE_BASE_LABELS, pixels, sizeof (guint32))
      || !gcv_meta_plane_holds (base, GCV_PLANE_REGIONS, summary->n_regions, sizeof (GcvRegion))
      || !gcv_meta_plane_holds (base, GCV_PLANE_PARENTS,
          gcv_region_meta_parents_before (meta, summary->n_levels - 1), sizeof (guint32)))
    return FALSE;
  for (guint level = 0; level + 1 < summary->n_levels; parents += summary->level_regions[level++])
    if (!all_under (parents, summary->level_regions[level], summary->level_regions[level + 1]))
      return FALSE;
  return all_under (contents->planes[GCV_PLANE_LABELS], pixels, summary->n_regions)
      && all_under (contents->planes[GCV_PLANE_BASE_LABELS], pixels, summary->level_regions[0]);
}

GCV_DEFINE_RESULT_META (GcvRegionMeta, region, is_sound)

guint
gcv_region_meta_get_count (const GcvRegionMeta *meta)
{
  g_return_val_if_fail (meta, 0);
  return meta->summary.n_regions;
}

GstMemory *
gcv_region_meta_get_regions (const GcvRegionMeta *meta)
{
  return gcv_meta_get_plane (meta, GCV_PLANE_REGIONS);
}

GstMemory *
gcv_region_meta_get_labels (const GcvRegionMeta *meta)
{
  return gcv_meta_get_plane (meta, GCV_PLANE_LABELS);
}

guint
gcv_region_meta_get_n_levels (const GcvRegionMeta *meta)
{
  g_return_val_if_fail (meta, 0);
  return meta->summary.n_levels;
}

guint
gcv_region_meta_get_level_count (const GcvRegionMeta *meta, guint level)
{
  g_return_val_if_fail (meta, 0);
  return level < meta->summary.n_levels ? meta->summary.level_regions[level] : 0;
}

gsize
gcv_region_meta_parents_before (const GcvRegionMeta *meta, guint level)
{
  gsize count = 0;

  for (guint i = 0; i < level; i++)
    count += meta->summary.level_regions[i];
  return count;
}

GstMemory *
gcv_region_meta_ref_parents (const GcvRegionMeta *meta, guint level)
{
  g_return_val_if_fail (meta, NULL);
  if (level >= meta->summary.n_levels - 1)
    return NULL;
  return gst_memory_share (meta->base.planes[GCV_PLANE_PARENTS],
      (gssize) (gcv_region_meta_parents_before (meta, level) * sizeof (guint32)),
      (gssize) (meta->summary.level_regions[level] * sizeof (guint32)));
}

static gboolean
raise_labels (const GcvRegionMeta *meta, guint level, GstMemory *labels)
{
  GstMemory *parents = meta->base.planes[GCV_PLANE_PARENTS];
  GstMapInfo from, to;

  if (!gst_memory_map (parents, &from, GST_MAP_READ))
    return FALSE;

  const gboolean mapped = gst_memory_map (labels, &to, GST_MAP_READWRITE);
  for (guint below = 0; mapped && below < level; below++) {
    const guint32 *parent_of
        = (const guint32 *) from.data + gcv_region_meta_parents_before (meta, below);

    for (guint32 *label = (guint32 *) to.data; label < (guint32 *) (to.data + to.size); label++)
      *label = parent_of[*label];
  }
  if (mapped)
    gst_memory_unmap (labels, &to);
  gst_memory_unmap (parents, &from);
  return mapped;
}

GstMemory *
gcv_region_meta_ref_level_labels (const GcvRegionMeta *meta, guint level)
{
  g_return_val_if_fail (meta, NULL);
  if (level >= meta->summary.n_levels)
    return NULL;
  if (level == 0)
    return gst_memory_ref (meta->base.planes[GCV_PLANE_BASE_LABELS]);

  g_autoptr (GstMemory) labels = gst_memory_copy (meta->base.planes[GCV_PLANE_BASE_LABELS], 0, -1);
  return labels && raise_labels (meta, level, labels) ? g_steal_pointer (&labels) : NULL;
}
