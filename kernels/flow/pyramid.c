#include "flow/pyramid.h"

#include "common/engine.h"
#include "common/trace.h"
#include "flow/cpu.h"

typedef struct {
  GCV_PIXEL_SIGNATURE ((*halve), GcvHalveArgs);
} Functions;

static const Functions reference_functions = { gcv_halve_pixel_loop };
static const Functions cpu_functions = { gcv_halve_row_threads };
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
