#include "rig/cloud.h"

#include "common/device.h"
#include "common/threads.h"

static void
count_row (gconstpointer data, gint width, gint row)
{
  const GcvCloud self = *(const GcvCloud *) data;
  gdouble position[3];
  guint32 count = 0;

  for (gint x = 0; x < width; x += self.step)
    count += gcv_cloud_find_point (&self, x, row * self.step, position);
  self.counts[row] = count;
}

static void
write_row (gconstpointer data, gint width, gint row)
{
  const GcvCloud self = *(const GcvCloud *) data;
  guint8 *point = self.points + self.counts[row] * gcv_cloud_point_size (&self);
  gdouble position[3];

  for (gint x = 0; x < width; x += self.step)
    if (gcv_cloud_find_point (&self, x, row * self.step, position)) {
      gcv_cloud_write_point (&self, x, row * self.step, position, point);
      point += gcv_cloud_point_size (&self);
    }
}

static gboolean
run (GcvBackend backend, const GcvCloud *self, gboolean writes, GcvStream stream, GError **error)
{
  if (gcv_backend_is_on_device (backend))
    return GCV_CUDA_CALL (gcv_cloud_launch (self, writes, stream, error));
  gcv_run_rows (writes ? write_row : count_row, self, self->picture.width, gcv_cloud_rows (self));
  return TRUE;
}

gboolean
gcv_cloud_count (GcvBackend backend, const GcvCloud *self, GcvStream stream, GError **error)
{
  return run (backend, self, FALSE, stream, error);
}

gsize
gcv_cloud_sum_counts (const GcvCloud *self)
{
  guint32 sum = 0;

  for (gint row = 0; row < gcv_cloud_rows (self); row++) {
    const guint32 count = self->counts[row];

    self->counts[row] = sum;
    sum += count;
  }
  return sum;
}

gboolean
gcv_cloud_write (GcvBackend backend, const GcvCloud *self, GcvStream stream, GError **error)
{
  return run (backend, self, TRUE, stream, error);
}
