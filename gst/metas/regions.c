#include "metas/regions.h"

#include "common/arena.h"
#include "memory/allocator.h"

static gboolean
all_under (const guint32 *numbers, gsize count, guint32 limit)
{
  for (gsize i = 0; i < count; i++)
    if (numbers[i] >= limit)
      return FALSE;
  return TRUE;
}

/* Where the parents of @level start. */
static gsize
parents_before (const GcvRegionMeta *meta, guint level)
{
  gsize count = 0;

  for (guint i = 0; i < level; i++)
    count += meta->summary.level_regions[i];
  return count;
}

static gsize
count_parents (gconstpointer meta)
{
  return parents_before (meta, gcv_region_meta_get_n_levels (meta) - 1);
}

static gsize
count_regions (gconstpointer meta)
{
  return gcv_region_meta_get_count (meta);
}

static const GcvPlaneDescriptor planes[] = {
  [GCV_PLANE_LABELS] = { .item_size = sizeof (guint32) },
  [GCV_PLANE_BASE_LABELS] = { .item_size = sizeof (guint32) },
  [GCV_PLANE_PARENTS] = { sizeof (guint32), .count = count_parents },
  [GCV_PLANE_REGIONS] = { sizeof (GcvRegion), .count = count_regions },
};

static gboolean
fields_are_sound (gconstpointer meta)
{
  const guint n_levels = gcv_region_meta_get_n_levels (meta);

  return n_levels >= 1 && n_levels <= GCV_SEGTREE_MAX_LEVELS;
}

static gboolean
planes_are_sound (gconstpointer data, const gconstpointer *contents)
{
  const GcvRegionMeta *meta = data;
  const GcvSegtreeSummary *summary = &meta->summary;
  const gsize pixels = (gsize) meta->base.width * meta->base.height;
  const guint32 *parents = contents[GCV_PLANE_PARENTS];

  for (guint level = 0; level + 1 < summary->n_levels; parents += summary->level_regions[level++])
    if (!all_under (parents, summary->level_regions[level], summary->level_regions[level + 1]))
      return FALSE;
  return all_under (contents[GCV_PLANE_LABELS], pixels, summary->n_regions)
      && all_under (contents[GCV_PLANE_BASE_LABELS], pixels, summary->level_regions[0]);
}

GCV_DEFINE_PUBLIC_META (GcvRegionMeta, region, .source = "cudasegtree", GCV_PLANES (planes),
    .fields_are_sound = fields_are_sound, .planes_are_sound = planes_are_sound)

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

GstMemory *
gcv_region_meta_ref_parents (const GcvRegionMeta *meta, guint level)
{
  g_return_val_if_fail (meta, NULL);
  if (level >= meta->summary.n_levels - 1)
    return NULL;
  return gst_memory_share (meta->base.planes[GCV_PLANE_PARENTS],
      (gssize) (parents_before (meta, level) * sizeof (guint32)),
      (gssize) (meta->summary.level_regions[level] * sizeof (guint32)));
}

static void
raise_labels (
    const GcvRegionMeta *meta, guint level, const guint32 *parents, guint32 *labels, gsize count)
{
  for (guint below = 0; below < level; below++) {
    const guint32 *parent_of = parents + parents_before (meta, below);

    for (gsize i = 0; i < count; i++)
      labels[i] = parent_of[labels[i]];
  }
}

GstMemory *
gcv_region_meta_ref_level_labels (const GcvRegionMeta *meta, guint level)
{
  g_return_val_if_fail (meta, NULL);
  if (level >= meta->summary.n_levels)
    return NULL;

  GstMemory *base = meta->base.planes[GCV_PLANE_BASE_LABELS],
            *parents = meta->base.planes[GCV_PLANE_PARENTS];
  GstMapInfo map;

  if (level == 0)
    return gst_memory_ref (base);

  /* gst_memory_copy() would abort for want of memory. */
  g_autofree guint32 *labels = gcv_host_alloc (base->size, NULL);
  if (!labels || !gst_memory_map (base, &map, GST_MAP_READ))
    return NULL;
  memcpy (labels, map.data, map.size);
  gst_memory_unmap (base, &map);

  if (!gst_memory_map (parents, &map, GST_MAP_READ))
    return NULL;
  raise_labels (meta, level, (const guint32 *) map.data, labels, base->size / sizeof *labels);
  gst_memory_unmap (parents, &map);

  return gcv_memory_new_take (g_steal_pointer (&labels), base->size);
}
