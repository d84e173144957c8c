#include "metas/compare.h"

static gboolean
is_sound (const GcvMeta *base, const GcvMetaContents *contents)
{
  const gint64 order = ((const GcvCompareMeta *) base)->comparison.order;

  return order >= -1 && order <= 1;
}

GCV_DEFINE_RESULT_META (GcvCompareMeta, compare, is_sound)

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
