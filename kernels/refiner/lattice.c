/* Refinement by two lattices. A weighted mean would smear depth edges, so it only votes:
 * 1. A hole takes the farther of its row's nearest matches, as befits an occlusion.
 * 2. A pixel moves to the nearest or the farthest surface around it if the guided mean is closer to
 *    that than to its own. This takes back the fringe that matching adds to near objects.
 * 3. A second lattice has disparity as a feature too, and so smooths only within each surface. */
#include "common/arena.h"
#include "common/engine.h"
#include "lattice/guided.h"
#include "refiner/lattice_pixel.h"
#include "refiner/method.h"

/* Within a surface, colour matters less. */
#define SMOOTHING_COLOR_FACTOR 2
#define SMOOTHING_SIGMA_DISPARITY 1.5F

GCV_PIXEL_FUNCTION (StepFunction, GcvRefinerArgs);

typedef struct {
  StepFunction fill, cast_vote, choose_surface, finish;
} Functions;

static const Functions reference_functions = { gcv_refiner_fill_loop, gcv_refiner_cast_vote_loop,
  gcv_refiner_choose_surface_loop, gcv_refiner_finish_loop };
static const Functions cpu_functions = { gcv_refiner_fill_threads, gcv_refiner_cast_vote_threads,
  gcv_refiner_choose_surface_threads, gcv_refiner_finish_threads };
#if GCV_HAVE_CUDA
static const Functions cuda_functions = { gcv_refiner_fill_launch, gcv_refiner_cast_vote_launch,
  gcv_refiner_choose_surface_launch, gcv_refiner_finish_launch };
#endif

typedef struct {
  const Functions *functions;
  GcvRefinerArgs args;
  GcvGuided *voting, *smoothing;
  GcvArena arena;
} Lattices;

static void
lay_out (GcvArena *arena, gpointer owner)
{
  GcvRefinerArgs *args = owner;
  const gsize pixels = (gsize) args->frame.width * args->frame.height;

  args->values = GCV_ARENA_NEW (arena, gfloat, pixels * 2);
  args->filled
      = (GcvPlane){ GCV_ARENA_NEW (arena, gint16, pixels), args->frame.width * sizeof (gint16) };
}

static void
destroy (gpointer method)
{
  Lattices *self = method;

  gcv_guided_free (self->voting);
  gcv_guided_free (self->smoothing);
  gcv_arena_clear (&self->arena);
  g_free (self);
}

static gpointer
create (GcvBackend backend, const GcvRefinerFrame *frame, GError **error)
{
  const gint colors = gcv_count_colors (frame->params.guide_channels);
  const GcvGuidedParams voting = { sizeof voting, 2 + colors, 2 };
  const GcvGuidedParams smoothing = { sizeof smoothing, 3 + colors, 2 };
  Lattices *self = g_new0 (Lattices, 1);

  self->functions
      = GCV_CHOOSE_FUNCTIONS (backend, cuda_functions, cpu_functions, reference_functions);
  self->args.frame = *frame;
  self->voting = gcv_guided_new (backend, frame->width, frame->height, &voting, error);
  if (self->voting)
    self->smoothing = gcv_guided_new (backend, frame->width, frame->height, &smoothing, error);
  if (self->smoothing && gcv_arena_init (&self->arena, backend, lay_out, &self->args, error))
    return self;
  destroy (self);
  return NULL;
}

static guint
refine (gpointer method, const GcvRefinerFrame *frame, GcvStream stream, GError **error)
{
  Lattices *self = method;
  const Functions *functions = self->functions;
  const GcvRefinerParams *params = &frame->params;
  const gint width = frame->width, height = frame->height;
  const gint colors = gcv_count_colors (params->guide_channels);
  const GcvGuide by_color = { .picture = frame->guide,
    .colors = colors,
    .sigmas = { params->sigma_space, params->sigma_color } };
  const GcvGuide by_surface = { frame->guide, colors,
    { params->sigma_space, SMOOTHING_COLOR_FACTOR * params->sigma_color }, frame->after.disparity,
    SMOOTHING_SIGMA_DISPARITY };
  GcvRefinerArgs *args = &self->args;
  const GcvGuidedValues values = { .array = args->values };

  args->frame = *frame;
  if (!functions->fill (args, width, height, stream, error)
      || !functions->cast_vote (args, width, height, stream, error))
    return 0;

  const guint vertices = gcv_guided_filter (self->voting, &by_color, &values, stream, error);
  const gboolean done = vertices > 0
      && functions->choose_surface (args, width, height, stream, error)
      && gcv_guided_filter (self->smoothing, &by_surface, &values, stream, error) > 0
      && functions->finish (args, width, height, stream, error);
  return done ? vertices : 0;
}

const GcvRefinerMethod gcv_refiner_lattice = { create, refine, destroy };
