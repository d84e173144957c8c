#include "picture/brightest.h"

#include "picture/brightest_item.h"

gboolean
gcv_find_brightest (GcvBackend backend, const GcvPicture *picture, guint16 *columns,
    GcvStream stream, GError **error)
{
  GcvBrightestArgs args = { .picture = *picture };

  args.columns = columns;
  return gcv_find_brightest_in_column_everywhere (backend, &args, picture->width, stream, error);
}
