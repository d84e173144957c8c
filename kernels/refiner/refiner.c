#include "refiner/refiner.h"

#include "common/check.h"
#include "common/engine.h"
#include "common/trace.h"
#include "lattice/guided.h"
#include "refiner/method.h"
#include "sgm/rules.h"

static const GcvRefinerMethod *const methods[] = {
  [GCV_REFINEMENT_PLANES] = &gcv_refiner_planes,
  [GCV_REFINEMENT_LATTICE] = &gcv_refiner_lattice,
};

struct _GcvRefiner {
  GcvBackend backend;
  GcvRefinerFrame frame;
  gpointer method;
  guint vertex_count;
};

static gboolean
read_params (GcvRefinerParams *params, const GcvRefinerParams *callers, GError **error)
{
  *params = (GcvRefinerParams) GCV_REFINER_PARAMS_INIT;
  if (!gcv_read_params (params, callers, error))
    return FALSE;
  if (params->method == GCV_REFINEMENT_LATTICE && params->max_fill != GCV_REFINER_FILL_ALL)
    return gcv_fail (error, GCV_ERROR_SETTINGS,
        "max-fill is %d, but must be -1 for refinement on the lattice, which fills every hole. "
        "In cudapermuto, leave sigma-space and sigma-color at 0 to refine by planes",
        params->max_fill);
  return gcv_check_format ("guide_", params->guide_channels, params->guide_bit_depth, error)
      && gcv_check_range ("method", (gint) params->method, 0, G_N_ELEMENTS (methods) - 1, error)
      && gcv_check_range (
          "min-disparity", params->min_disparity, -GCV_DISPARITY_LIMIT, GCV_DISPARITY_LIMIT, error)
      && gcv_check_range (
          "max-disparity", params->max_disparity, params->min_disparity, GCV_DISPARITY_LIMIT, error)
      && gcv_check_range ("max-fill", params->max_fill, GCV_REFINER_FILL_ALL, GCV_MAX_SIZE, error)
      && gcv_check_sigmas ((GcvSigmas){ params->sigma_space, params->sigma_color }, error);
}

GcvRefiner *
gcv_refiner_new (
    GcvBackend backend, gint width, gint height, const GcvRefinerParams *params, GError **error)
{
  GcvRefiner self = { backend, { .width = width, .height = height }, NULL, 0 };

  if (!read_params (&self.frame.params, params, error)
      || !gcv_check_engine (backend, width, height, error))
    return NULL;
  self.method = methods[self.frame.params.method]->create (backend, &self.frame, error);
  return self.method ? g_memdup2 (&self, sizeof self) : NULL;
}

GCV_DEFINE_REPLACE_ENGINE (GcvRefiner, gcv_refiner_free)

static gboolean
needs_same_memory (const GcvRefinerParams *a, const GcvRefinerParams *b)
{
  return a->method == b->method
      && (a->method == GCV_REFINEMENT_PLANES
          || gcv_count_colors (a->guide_channels) == gcv_count_colors (b->guide_channels));
}

gboolean
gcv_refiner_configure (
    GcvRefiner *refiner, gint width, gint height, const GcvRefinerParams *params, GError **error)
{
  g_return_val_if_fail (refiner != NULL, FALSE);

  GcvRefinerFrame *frame = &refiner->frame;
  GcvRefinerParams next;

  if (!read_params (&next, params, error))
    return FALSE;
  if (width != frame->width || height != frame->height
      || !needs_same_memory (&frame->params, &next))
    return replace_engine (
        refiner, gcv_refiner_new (refiner->backend, width, height, params, error));
  frame->params = next;
  return TRUE;
}

gboolean
gcv_refiner_refine_picture (GcvRefiner *refiner, const GcvPicture *guide,
    const GcvDisparityMap *before, const GcvDisparityMap *after, GcvStream stream, GError **error)
{
  GCV_TRACE ("refiner");
  GcvRefinerFrame *frame = &refiner->frame;

  frame->guide = *guide;
  frame->before = *before;
  frame->after = *after;
  refiner->vertex_count
      = methods[frame->params.method]->refine (refiner->method, frame, stream, error);
  return refiner->vertex_count > 0;
}

gboolean
gcv_refiner_refine (GcvRefiner *refiner, GcvPlane guide, GcvPlane disparity, GcvPlane confidence,
    GcvPlane refined_disparity, GcvPlane refined_confidence, GcvStream stream, GError **error)
{
  g_return_val_if_fail (refiner != NULL, FALSE);

  const gint width = refiner->frame.width;
  const GcvDisparityMap before = { disparity, confidence },
                        after = { refined_disparity, refined_confidence };
  GcvPicture picture;

  if (!gcv_picture_wrap_full (&picture, "guide", guide, width, refiner->frame.height,
          refiner->frame.params.guide_channels, refiner->frame.params.guide_bit_depth, error)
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
  methods[refiner->frame.params.method]->destroy (refiner->method);
  g_free (refiner);
}
