#include "flow/pyramid.h"

#include "common/engine.h"
#include "common/trace.h"
#include "flow/pyramid_pixel.h"

typedef struct {
  GCV_PIXEL_SIGNATURE ((*halve), GcvHalveArgs);
} Functions;

/* In loops that a compiler vectorises. */
static GCV_PIXEL_SIGNATURE (halve_by_rows, GcvHalveArgs)
{
  guint16 sums[GCV_MAX_SIZE + 3];

  for (gint row = 0; row < height; row++) {
    const gint index = row / args->to->height, y = row % args->to->height;
    const GcvLevel from = args->from[index];
    guint8 *to = GCV_ROW (guint8, args->to[index].plane, y);
    const guint8 *rows[4];

    for (gint i = 0; i < 4; i++)
      rows[i] = GCV_ROW (const guint8, from.plane, gcv_clamp (2 * y - 1 + i, 0, from.height - 1));
    for (gint x = 0; x < from.width; x++)
      sums[x + 1] = (guint16) gcv_halving_filter (rows[0][x], rows[1][x], rows[2][x], rows[3][x]);
    sums[0] = sums[1];
    sums[from.width + 1] = sums[from.width + 2] = sums[from.width];
    for (gint x = 0; x < width; x++)
      to[x] = gcv_halving_round (
          gcv_halving_filter (sums[2 * x], sums[2 * x + 1], sums[2 * x + 2], sums[2 * x + 3]));
  }
  return TRUE;
}

static const Functions reference_functions = { gcv_halve_pixel_loop };
static const Functions cpu_functions = { halve_by_rows };
#if GCV_HAVE_CUDA
static const Functions cuda_functions = { gcv_halve_pixel_launch };
#endif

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

gboolean
gcv_pyramids_build (
    GcvBackend backend, const GcvPyramid *pyramids, gint count, GcvStream stream, GError **error)
{
  GCV_TRACE ("pyramids");
  const Functions *functions
      = GCV_CHOOSE_FUNCTIONS (backend, cuda_functions, cpu_functions, reference_functions);

  for (gint level = 1; level < pyramids->n_levels; level++) {
    GcvHalveArgs args = { 0 };

    for (gint i = 0; i < count; i++) {
      args.from[i] = pyramids[i].levels[level - 1];
      args.to[i] = pyramids[i].levels[level];
    }
    if (!functions->halve (&args, args.to->width, count * args.to->height, stream, error))
      return FALSE;
  }
  return TRUE;
}
