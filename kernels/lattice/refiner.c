#include "lattice/refiner.h"

#include "common/arena.h"
#include "common/check.h"
#include "common/engine.h"
#include "common/trace.h"
#include "lattice/guided.h"
#include "lattice/refiner_pixel.h"
#include "sgm/rules.h"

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
  GcvRefinerParams params;
  GcvRefinerArgs args;
  GcvGuided *voting, *smoothing;
  GcvArena arena;
  guint vertex_count;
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

static gboolean
read_params (GcvRefinerParams *params, const GcvRefinerParams *callers, GError **error)
{
  *params = (GcvRefinerParams) GCV_REFINER_PARAMS_INIT;
  return gcv_read_params (params, callers, error)
      && gcv_check_format ("guide_", params->guide_channels, params->guide_bit_depth, error)
      && gcv_check_range (
          "min-disparity", params->min_disparity, -GCV_DISPARITY_LIMIT, GCV_DISPARITY_LIMIT, error)
      && gcv_check_sigmas ((GcvSigmas){ params->sigma_space, params->sigma_color }, error);
}

GcvRefiner *
gcv_refiner_new (
    GcvBackend backend, gint width, gint height, const GcvRefinerParams *params, GError **error)
{
  g_autoptr (GcvRefiner) self = g_new0 (GcvRefiner, 1);

  if (!read_params (&self->params, params, error)
      || !gcv_check_engine (backend, width, height, error))
    return NULL;

  const gint colors = gcv_count_colors (self->params.guide_channels);
  const GcvGuidedParams voting = { sizeof voting, 2 + colors, 2 };
  const GcvGuidedParams smoothing = { sizeof smoothing, 3 + colors, 2 };

  self->functions
      = GCV_CHOOSE_FUNCTIONS (backend, cuda_functions, reference_functions, reference_functions);
  self->args = (GcvRefinerArgs){ .width = width, .height = height };
  self->voting = gcv_guided_new (backend, width, height, &voting, error);
  self->smoothing
      = self->voting ? gcv_guided_new (backend, width, height, &smoothing, error) : NULL;
  if (!self->smoothing || !gcv_arena_init (&self->arena, backend, lay_out, self, error))
    return NULL;
  return g_steal_pointer (&self);
}

GCV_DEFINE_REPLACE_ENGINE (GcvRefiner, gcv_refiner_free)

gboolean
gcv_refiner_configure (
    GcvRefiner *refiner, gint width, gint height, const GcvRefinerParams *params, GError **error)
{
  g_return_val_if_fail (refiner != NULL, FALSE);

  GcvRefinerParams next;

  if (!read_params (&next, params, error))
    return FALSE;
  if (width != refiner->args.width || height != refiner->args.height
      || gcv_count_colors (next.guide_channels)
          != gcv_count_colors (refiner->params.guide_channels))
    return replace_engine (
        refiner, gcv_refiner_new (refiner->arena.backend, width, height, params, error));
  refiner->params = next;
  return TRUE;
}

gboolean
gcv_refiner_refine_picture (GcvRefiner *refiner, const GcvPicture *guide,
    const GcvDisparityMap *before, const GcvDisparityMap *after, GcvStream stream, GError **error)
{
  GCV_TRACE ("refiner");
  const Functions *functions = refiner->functions;
  const GcvRefinerParams *params = &refiner->params;
  const gint colors = gcv_count_colors (params->guide_channels);
  const GcvGuide by_color = {
    .picture = *guide, .colors = colors, .sigmas = { params->sigma_space, params->sigma_color }
  };
  const GcvGuide by_surface
      = { *guide, colors, { params->sigma_space, SMOOTHING_COLOR_FACTOR * params->sigma_color },
          after->disparity, SMOOTHING_SIGMA_DISPARITY };
  GcvRefinerArgs *args = &refiner->args;
  const GcvGuidedValues values = { .array = args->values };

  args->min_disparity = params->min_disparity;
  args->before = *before;
  args->after = *after;
  if (!functions->fill (args, args->width, args->height, stream, error)
      || !functions->cast_vote (args, args->width, args->height, stream, error))
    return FALSE;

  refiner->vertex_count = gcv_guided_filter (refiner->voting, &by_color, &values, stream, error);
  return refiner->vertex_count > 0
      && functions->choose_surface (args, args->width, args->height, stream, error)
      && gcv_guided_filter (refiner->smoothing, &by_surface, &values, stream, error) > 0
      && functions->finish (args, args->width, args->height, stream, error);
}

gboolean
gcv_refiner_refine (GcvRefiner *refiner, GcvPlane guide, GcvPlane disparity, GcvPlane confidence,
    GcvPlane refined_disparity, GcvPlane refined_confidence, GcvStream stream, GError **error)
{
  g_return_val_if_fail (refiner != NULL, FALSE);

  const gint width = refiner->args.width;
  const GcvDisparityMap before = { disparity, confidence },
                        after = { refined_disparity, refined_confidence };
  GcvPicture picture;

  if (!gcv_picture_wrap_full (&picture, "guide", guide, width, refiner->args.height,
          refiner->params.guide_channels, refiner->params.guide_bit_depth, error)
      || !gcv_check_plane ("disparity", disparity, width, sizeof (gint16), error)
      || !gcv_check_plane ("confidence", confidence, width, 1, error)
      || !gcv_check_plane ("refined disparity", refined_disparity, width, sizeof (gint16), error)
      || !gcv_check_plane ("refined confidence", refined_confidence, width, 1, error))
    return FALSE;
  if (refined_disparity.data == disparity.data)
    return gcv_fail (error, GCV_ERROR_INPUT,
        "Disparities cannot be refined in place. Give the result a plane of its own");
  return gcv_refiner_refine_picture (refiner, &picture, &before, &after, stream, error);
}

guint
gcv_refiner_get_vertex_count (const GcvRefiner *refiner)
{
  g_return_val_if_fail (refiner != NULL, 0);
  return refiner->vertex_count;
}

void
gcv_refiner_free (GcvRefiner *refiner)
{
  if (!refiner)
    return;
  gcv_guided_free (refiner->voting);
  gcv_guided_free (refiner->smoothing);
  gcv_arena_clear (&refiner->arena);
  g_free (refiner);
}
