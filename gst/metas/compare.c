#include "metas/compare.h"

static gboolean
fields_are_sound (gconstpointer data)
{
  const GcvCompareMeta *meta = data;

  return meta->comparison.order >= -1 && meta->comparison.order <= 1;
}

GCV_DEFINE_PUBLIC_META (
    GcvCompareMeta, compare, .source = "cudaframecompare", .fields_are_sound = fields_are_sound)

gint
gcv_compare_meta_get_order (const GcvCompareMeta *meta)
{
  g_return_val_if_fail (meta, 0);
  return (gint) meta->comparison.order;
}

guint64
gcv_compare_meta_get_position (const GcvCompareMeta *meta)
{
  g_return_val_if_fail (meta, 0);
  return meta->comparison.position;
}

guint64
gcv_compare_meta_get_repeats (const GcvCompareMeta *meta)
{
  g_return_val_if_fail (meta, 0);
  return meta->repeats;
}
