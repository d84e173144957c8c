#include "lattice/refiner.h"

#include "common/arena.h"
#include "common/engine.h"
#include "common/trace.h"
#include "lattice/refiner_pixel.h"

/* Within a surface, colour matters less. */
#define SMOOTHING_COLOR_FACTOR 2
#define SMOOTHING_SIGMA_DISPARITY 1.5F

GCV_PIXEL_FUNCTION (StepFunction, GcvRefinerArgs);

typedef struct {
  StepFunction fill, cast_vote, choose_surface, finish;
} Functions;

static const Functions reference_functions = { gcv_refiner_fill_loop, gcv_refiner_cast_vote_loop,
  gcv_refiner_choose_surface_loop, gcv_refiner_finish_loop };
#if GCV_HAVE_CUDA
static const Functions cuda_functions = { gcv_refiner_fill_launch, gcv_refiner_cast_vote_launch,
  gcv_refiner_choose_surface_launch, gcv_refiner_finish_launch };
#endif

struct _GcvRefiner {
  const Functions *functions;
  gint colors;
  GcvRefinerArgs args;
  GcvGuided *voting, *smoothing;
  GcvArena arena;
};

static void
lay_out (GcvArena *arena, gpointer owner)
{
  GcvRefiner *self = owner;
  const gsize pixels = (gsize) self->args.width * self->args.height;

  self->args.values = GCV_ARENA_NEW (arena, gfloat, pixels * 2);
  self->args.filled
      = (GcvPlane){ GCV_ARENA_NEW (arena, gint16, pixels), self->args.width * sizeof (gint16) };
}

GcvRefiner *
gcv_refiner_new (
    GcvBackend backend, gint width, gint height, const GcvRefinerParams *params, GError **error)
{
  const GcvGuidedParams voting = { sizeof voting, 2 + params->guide_colors, 2 };
  const GcvGuidedParams smoothing = { sizeof smoothing, 3 + params->guide_colors, 2 };
  GcvRefiner *self = g_new0 (GcvRefiner, 1);

  self->functions
      = GCV_CHOOSE_FUNCTIONS (backend, cuda_functions, reference_functions, reference_functions);
  self->colors = params->guide_colors;
  self->args = (GcvRefinerArgs){ .width = width, .height = height };
  self->voting = gcv_guided_new (backend, width, height, &voting, error);
  self->smoothing
      = self->voting ? gcv_guided_new (backend, width, height, &smoothing, error) : NULL;
  if (!self->smoothing || !gcv_arena_init (&self->arena, backend, lay_out, self, error))
    g_clear_pointer (&self, gcv_refiner_free);
  return self;
}

void
gcv_refiner_free (GcvRefiner *self)
{
  gcv_guided_free (self->voting);
  gcv_guided_free (self->smoothing);
  gcv_arena_clear (&self->arena);
  g_free (self);
}

guint
gcv_refiner_run (GcvRefiner *self, const GcvPicture *guide, GcvSigmas sigmas, gint min_disparity,
    const GcvDisparityMap *before, const GcvDisparityMap *after, GcvStream stream, GError **error)
{
  GCV_TRACE ("refiner");
  const Functions *functions = self->functions;
  const GcvGuide by_color = { .picture = *guide, .colors = self->colors, .sigmas = sigmas };
  const GcvGuide by_surface
      = { *guide, self->colors, { sigmas.space, SMOOTHING_COLOR_FACTOR * sigmas.color },
          after->disparity, SMOOTHING_SIGMA_DISPARITY };
  GcvRefinerArgs *args = &self->args;

  args->min_disparity = min_disparity;
  args->before = *before;
  args->after = *after;

  const GcvGuidedValues values = { .array = args->values };
  guint vertices = 0;

  if (functions->fill (args, args->width, args->height, stream, error)
      && functions->cast_vote (args, args->width, args->height, stream, error))
    vertices = gcv_guided_filter (self->voting, &by_color, &values, stream, error);

  const gboolean done = vertices > 0
      && functions->choose_surface (args, args->width, args->height, stream, error)
      && gcv_guided_filter (self->smoothing, &by_surface, &values, stream, error) > 0
      && functions->finish (args, args->width, args->height, stream, error);
  return done ? vertices : 0;
}
