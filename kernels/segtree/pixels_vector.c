/* The tree's work on single pixels, in loops for the compiler to vectorise. */
#include "common/vector.h"
#include "picture/cpu.h"
#include "segtree/partition.h"
#include "segtree/pixels_cpu.h"

/* Above any distance, with room for a direction in the bits below. */
#define NO_NEIGHBOUR (G_MAXUINT32 >> 2)

/* With the padding, so that the compiler can store whole vectors. */
GCV_VECTOR_INLINE void
store_color (GcvMetricColor *to, GcvMetricColor color)
{
  const guint64 packed = color.c[0] | (guint64) color.c[1] << 16 | (guint64) color.c[2] << 32;

  memcpy (to, &packed, sizeof packed);
}

GCV_ROW_SIGNATURE (gcv_metric_color_row)
{
  const GcvMetricColorArgs args = *(const GcvMetricColorArgs *) data;
  GcvMetricColor *restrict colors = args.colors + (gsize) y * width;
  guint32 row[GCV_MAX_SIZE];

  GCV_VECTOR (gcv_read_colors) (args.picture, 0, y, width, row);
  for (gint x = 0; x < width; x++)
    store_color (
        &colors[x], gcv_metric_color (args.tables, args.metric, gcv_unpack_color (row[x])));
}

static void
find_distances (const GcvMetricColor *first, const GcvMetricColor *second, gint count,
    guint32 *restrict distances)
{
  const gint16 *a = (const gint16 *) first, *b = (const gint16 *) second;

  for (gint x = 0; x < count; x++) {
    guint32 sum = 0;

    for (gint c = 0; c < 4; c++)
      sum += (gint16) (a[4 * x + c] - b[4 * x + c]) * (gint16) (a[4 * x + c] - b[4 * x + c]);
    distances[x] = sum;
  }
}

static void
find_distances_down (const GcvPartition *self, gint y, guint32 *distances)
{
  const gint width = self->config->width;

  if (y >= 0 && y < self->config->height - 1)
    find_distances (
        self->colors + (gsize) y * width, self->colors + (gsize) (y + 1) * width, width, distances);
  else
    for (gint x = 0; x < width; x++)
      distances[x] = NO_NEIGHBOUR;
}

/* The directions are in the order of the neighbours' numbers, which settle ties. */
void
GCV_VECTOR (gcv_choose_among_pixels) (gconstpointer data, gint index, gint worker)
{
  const GcvPartition *self = data;
  const gint width = self->config->width, top = (gint) self->bands[index].first / width,
             end = (gint) self->bands[index].end / width;
  guint32 across[GCV_MAX_SIZE + 1], vertical[2][GCV_MAX_SIZE];

  across[0] = across[width] = NO_NEIGHBOUR;
  find_distances_down (self, top - 1, vertical[(top + 1) % 2]);
  for (gint y = top; y < end; y++) {
    const guint32 first = y * width, *up = vertical[(y + 1) % 2];
    guint32 *down = vertical[y % 2];
    guint64 *restrict choices = self->choices + first;

    find_distances (self->colors + first, self->colors + first + 1, width - 1, across + 1);
    find_distances_down (self, y, down);
    for (gint x = 0; x < width; x++) {
      const guint32 best = MIN (
          MIN (up[x] << 2, across[x] << 2 | 1), MIN (across[x + 1] << 2 | 2, down[x] << 2 | 3));
      const gint length = (best ^ best >> 1) & 1 ? 1 : width;

      choices[x] = gcv_choice (best >> 2, first + x + (best & 2 ? length : -length));
    }
  }
  if (self->pixels == 1)
    self->choices[0] = GCV_NO_CHOICE;
}
