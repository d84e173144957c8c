#include <gcv/depth_filter.h>
#include <math.h>

#include "common/arena.h"
#include "common/check.h"
#include "common/engine.h"
#include "common/trace.h"
#include "depth/cpu.h"

typedef struct {
  GCV_PIXEL_SIGNATURE ((*filter), GcvDepthFilterArgs);
} Functions;

static const Functions reference_functions = { gcv_depth_filter_pixel_loop };
static const Functions cpu_functions = { gcv_depth_filter_row_threads };
#if GCV_HAVE_CUDA
static const Functions cuda_functions = { gcv_depth_filter_pixel_launch };
#endif

struct _GcvDepthFilter {
  const Functions *functions;
  GcvDepthFilterArgs args;
  GcvArena arena;
};

static void
lay_out (GcvArena *arena, gpointer owner)
{
  GcvDepthFilterArgs *args = owner;
  const gsize pixels = (gsize) args->width * args->height;

  args->memories = GCV_ARENA_NEW (arena, GcvDepthMemory, pixels);
  args->last_view = (GcvPlane){ GCV_ARENA_NEW (arena, guint8, pixels), args->width };
  args->kept_view = (GcvPlane){ GCV_ARENA_NEW (arena, guint8, pixels), args->width };
}

/* The least stored disparity no farther than @metres, or one past the last. Bisection, unlike the
 * inverse formula, agrees with the distances that users are given in every rounding. */
static gint
find_disparity_within (const GcvCamera *camera, gdouble metres)
{
  gint beyond = GCV_DISPARITY_HOLE, within = G_MAXINT16 + 1;

  while (within - beyond > 1) {
    const gint middle = beyond + (within - beyond) / 2;

    if (gcv_camera_get_distance (camera, (gdouble) middle / GCV_DISPARITY_SCALE) <= metres)
      within = middle;
    else
      beyond = middle;
  }
  return within;
}

static gboolean
check_distances (const GcvDepthFilterParams *params, GError **error)
{
  const GcvCamera *camera = &params->camera;

  if (!gcv_check_real ("min-distance", params->min_distance, 0, G_MAXDOUBLE, error)
      || !gcv_check_real ("max-distance", params->max_distance, 0, G_MAXDOUBLE, error))
    return FALSE;
  if (params->max_distance > 0 && params->max_distance < params->min_distance)
    return gcv_fail (error, GCV_ERROR_SETTINGS,
        "max-distance is less than min-distance, so no point would be left. Both are in metres");
  if ((params->min_distance > 0 || params->max_distance > 0)
      && !(camera->focal_x > 0 && camera->baseline > 0 && isfinite (camera->disparity_offset)))
    return gcv_fail (error, GCV_ERROR_SETTINGS,
        "min-distance and max-distance need a camera with a focal length and a baseline");
  return TRUE;
}

/* Leaves @args as they are if it fails. */
static gboolean
read_params (GcvDepthFilterArgs *args, const GcvDepthFilterParams *callers, GError **error)
{
  GcvDepthFilterParams params = GCV_DEPTH_FILTER_PARAMS_INIT;

  if (!gcv_read_params (&params, callers, error)
      || !gcv_check_range ("min-confidence", params.min_confidence, 0, G_MAXUINT8, error)
      || !check_distances (&params, error))
    return FALSE;
  args->min_confidence = params.min_confidence;
  args->edges = params.edges;
  args->temporal = params.temporal;
  args->lowest_disparity = params.max_distance > 0
      ? find_disparity_within (&params.camera, params.max_distance)
      : GCV_DISPARITY_HOLE + 1;
  args->highest_disparity = params.min_distance > 0
      ? find_disparity_within (&params.camera, nextafter (params.min_distance, 0)) - 1
      : G_MAXINT16;
  return TRUE;
}

GcvDepthFilter *
gcv_depth_filter_new (
    GcvBackend backend, gint width, gint height, const GcvDepthFilterParams *params, GError **error)
{
  g_autoptr (GcvDepthFilter) self = g_new0 (GcvDepthFilter, 1);

  self->args = (GcvDepthFilterArgs){ .width = width, .height = height };
  if (!read_params (&self->args, params, error) || !gcv_check_engine (backend, width, height, error)
      || !gcv_arena_init (&self->arena, backend, lay_out, &self->args, error))
    return NULL;
  self->functions
      = GCV_CHOOSE_FUNCTIONS (backend, cuda_functions, cpu_functions, reference_functions);
  return g_steal_pointer (&self);
}

GCV_DEFINE_REPLACE_ENGINE (GcvDepthFilter, gcv_depth_filter_free)

gboolean
gcv_depth_filter_configure (GcvDepthFilter *filter, gint width, gint height,
    const GcvDepthFilterParams *params, GError **error)
{
  g_return_val_if_fail (filter != NULL, FALSE);

  if (width == filter->args.width && height == filter->args.height)
    return read_params (&filter->args, params, error);
  return replace_engine (
      filter, gcv_depth_filter_new (filter->arena.backend, width, height, params, error));
}

gboolean
gcv_depth_filter_apply (GcvDepthFilter *filter, GcvPlane view, GcvPlane disparity,
    GcvPlane confidence, GcvPlane filtered_disparity, GcvPlane filtered_confidence,
    GcvStream stream, GError **error)
{
  g_return_val_if_fail (filter != NULL, FALSE);

  GCV_TRACE ("depth filter");
  GcvDepthFilterArgs *args = &filter->args;
  const GcvPlane spare_view = args->last_view;
  const gint width = args->width;

  if ((args->temporal && !gcv_check_plane ("view", view, width, 1, error))
      || !gcv_check_plane ("disparity", disparity, width, sizeof (gint16), error)
      || !gcv_check_plane ("confidence", confidence, width, 1, error)
      || !gcv_check_plane ("filtered disparity", filtered_disparity, width, sizeof (gint16), error)
      || !gcv_check_plane ("filtered confidence", filtered_confidence, width, 1, error))
    return FALSE;
  if (filtered_disparity.data == disparity.data)
    return gcv_fail (error, GCV_ERROR_INPUT,
        "Disparities cannot be filtered in place. Give the result a plane of its own");

  args->view = view;
  args->disparity = disparity;
  args->confidence = confidence;
  args->filtered_disparity = filtered_disparity;
  args->filtered_confidence = filtered_confidence;
  args->last_view = args->kept_view;
  args->kept_view = spare_view;

  const gboolean queued = filter->functions->filter (args, width, args->height, stream, error);
  args->remembers = queued && args->temporal;
  return queued;
}

void
gcv_depth_filter_reset (GcvDepthFilter *filter)
{
  g_return_if_fail (filter != NULL);
  filter->args.remembers = FALSE;
}

void
gcv_depth_filter_free (GcvDepthFilter *filter)
{
  if (!filter)
    return;
  gcv_arena_clear (&filter->arena);
  g_free (filter);
}
