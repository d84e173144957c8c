#include "flow/pyramid.h"

#include <string.h>

#include "common/trace.h"
#include "flow/cpu.h"

void
gcv_pyramid_lay_out (GcvPyramid *self, GcvArena *arena, gint width, gint height, gint n_levels)
{
  *self = (GcvPyramid){ { { .width = width, .height = height } }, n_levels };
  for (gint i = 1; i < n_levels; i++) {
    width = gcv_div_up (width, 2);
    height = gcv_div_up (height, 2);
    self->levels[i]
        = (GcvLevel){ { gcv_arena_take (arena, (gsize) width * height), width }, width, height };
  }
}

static void
halve_on_host (GcvBackend backend, const GcvPyramid *pyramids, gint count, gint level)
{
  GcvHalveArgs args = { 0 };

  for (gint i = 0; i < count; i++) {
    args.from[i] = pyramids[i].levels[level - 1];
    args.to[i] = pyramids[i].levels[level];
  }
  if (backend == GCV_BACKEND_CPU) {
    gcv_halve_row_threads (&args, args.to->width, count * args.to->height, NULL, NULL);
    return;
  }
  for (gint row = 0; row < count * args.to->height; row++)
    for (gint x = 0; x < args.to->width; x++)
      gcv_halve_pixel (&args, x, row);
}

static gboolean
build (GcvBackend backend, const GcvPyramid *pyramids, gint count, GcvPlane source,
    GcvStream stream, GError **error)
{
  GCV_TRACE ("pyramids");
  const GcvLevel *base = pyramids->levels;

  if (gcv_backend_is_on_device (backend))
    return GCV_CUDA_CALL (gcv_pyramids_launch (pyramids, count, source, stream, error));
  for (gint y = 0; source.data && y < base->height; y++)
    memcpy (GCV_ROW (guint8, base->plane, y), GCV_ROW (const guint8, source, y), base->width);
  for (gint level = 1; level < pyramids->n_levels; level++)
    halve_on_host (backend, pyramids, count, level);
  return TRUE;
}

gboolean
gcv_pyramids_build (
    GcvBackend backend, const GcvPyramid *pyramids, gint count, GcvStream stream, GError **error)
{
  return build (backend, pyramids, count, (GcvPlane){ 0 }, stream, error);
}

gboolean
gcv_pyramid_build_from (
    GcvBackend backend, const GcvPyramid *self, GcvPlane source, GcvStream stream, GError **error)
{
  return build (backend, self, 1, source, stream, error);
}
