#include "align/aligner.h"

#include <math.h>
#include <string.h>

#include "align/monitor.h"
#include "common/engine.h"
#include "common/trace.h"
#include "rig/correction.h"

/* The top level has at most this many pixels, so a survey takes as long at any size. */
#define MAX_COARSE_AREA 60000
/* In pixels of the top level. Closer points would share most of their windows. */
#define MIN_CELL_SIDE 4
#define WINDOW 13

typedef struct {
  GCV_PIXEL_SIGNATURE ((*find_details), GcvSurveyArgs);
  GCV_ITEM_SIGNATURE ((*survey), GcvSurveyArgs);
} Functions;

static const Functions reference_functions = { gcv_detail_pixel_loop, gcv_survey_reference };
static const Functions cpu_functions = { gcv_detail_pixel_threads, gcv_survey_on_threads };
#if GCV_HAVE_CUDA
static const Functions cuda_functions = { gcv_detail_pixel_launch, gcv_survey_launch };
#endif

struct _GcvAligner {
  const Functions *functions;
  GcvAlignerParams params;
  GcvSurveyShape shape;
  GcvMonitor monitor;

  GcvArena arena;
  GcvPyramid pyramids[2];
  /* For views of over 8 bits. */
  GcvPlane narrowed[2];
  GcvSurveyArgs survey;
  /* A pinned copy of the survey, if that is on the device. */
  GcvSurvey *readback;
  gboolean has_news;
};

static void
plan_survey (GcvAligner *self, gint width, gint height)
{
  gint level = 1;

  while (gcv_div_up (width, 1 << level) > GCV_SURVEY_MAX_WIDTH
      || gcv_div_up (width, 1 << level) * gcv_div_up (height, 1 << level) > MAX_COARSE_AREA)
    level++;

  const gint across = MAX (gcv_div_up (width, 1 << level) - GCV_SURVEY_BLOCK + 1, 0);
  const gint down = MAX (gcv_div_up (height, 1 << level) - GCV_SURVEY_BLOCK + 1, 0);
  const gdouble side = MAX (sqrt ((gdouble) across * down / GCV_SURVEY_MAX_CELLS), MIN_CELL_SIDE);

  self->survey.level = level;
  self->survey.columns = (gint) (across / side);
  self->survey.rows = (gint) (down / side);
  self->shape = (GcvSurveyShape){ width, height, level, self->survey.columns * self->survey.rows };
}

static void
lay_out (GcvArena *arena, gpointer owner)
{
  GcvAligner *self = owner;
  const GcvSurveyShape *shape = &self->shape;

  for (gint side = 0; side < 2; side++) {
    gcv_pyramid_lay_out (
        &self->pyramids[side], arena, shape->width, shape->height, shape->level + 1);

    const GcvLevel top = self->pyramids[side].levels[shape->level];
    const gsize pitch = gcv_round_up (top.width, sizeof (guint32)) + sizeof (guint32);
    self->survey.coarse[side] = top;
    self->survey.details[side] = (GcvLevel){ { gcv_arena_take (arena, pitch * top.height), pitch },
      top.width, top.height };
    self->narrowed[side]
        = (GcvPlane){ gcv_arena_take (arena, (gsize) shape->width * shape->height), shape->width };
  }
  self->survey.survey = GCV_ARENA_NEW (arena, GcvSurvey, 1);
}

static gboolean
read_params (GcvAlignerParams *params, const GcvAlignerParams *callers, GError **error)
{
  *params = (GcvAlignerParams) GCV_ALIGNER_PARAMS_INIT;
  return gcv_read_params (params, callers, error)
      && gcv_check_format ("", 1, params->bit_depth, error)
      && gcv_check_range ("num-disparities", params->num_disparities, 1, GCV_MAX_SIZE, error)
      && gcv_check_range (
          "min-disparity", params->min_disparity, -GCV_MAX_SIZE, GCV_MAX_SIZE, error);
}

GcvAligner *
gcv_aligner_new (
    GcvBackend backend, gint width, gint height, const GcvAlignerParams *params, GError **error)
{
  g_autoptr (GcvAligner) self = g_new0 (GcvAligner, 1);

  if (!read_params (&self->params, params, error)
      || !gcv_check_engine (backend, width, height, error))
    return NULL;

  self->functions
      = GCV_CHOOSE_FUNCTIONS (backend, cuda_functions, cpu_functions, reference_functions);
  gcv_monitor_reset (&self->monitor);
  plan_survey (self, width, height);
  if (!gcv_arena_init (&self->arena, backend, lay_out, self, error)
      || (gcv_backend_is_on_device (backend)
          && !(self->readback = gcv_pinned_alloc (sizeof *self->readback, error))))
    return NULL;
  return g_steal_pointer (&self);
}

GCV_DEFINE_REPLACE_ENGINE (GcvAligner, gcv_aligner_free)

gboolean
gcv_aligner_configure (
    GcvAligner *aligner, gint width, gint height, const GcvAlignerParams *params, GError **error)
{
  g_return_val_if_fail (aligner != NULL, FALSE);

  GcvAlignerParams next;

  if (width != aligner->shape.width || height != aligner->shape.height)
    return replace_engine (
        aligner, gcv_aligner_new (aligner->arena.backend, width, height, params, error));
  if (!read_params (&next, params, error))
    return FALSE;
  if (memcmp (&next, &aligner->params, sizeof next) != 0)
    gcv_monitor_configure (&aligner->monitor, &next, &aligner->shape);
  aligner->params = next;
  return TRUE;
}

void
gcv_aligner_reset (GcvAligner *aligner)
{
  g_return_if_fail (aligner != NULL);
  gcv_monitor_reset (&aligner->monitor);
  aligner->has_news = FALSE;
}

gboolean
gcv_aligner_next_frame (GcvAligner *aligner)
{
  g_return_val_if_fail (aligner != NULL, FALSE);
  return gcv_monitor_next_frame (&aligner->monitor);
}

/* Makes @view the first level of its pyramid. */
static gboolean
take_view (GcvAligner *self, gint side, GcvPlane view, GcvStream stream, GError **error)
{
  GcvLevel *first = &self->pyramids[side].levels[0];
  const gboolean is_deep = self->params.bit_depth > 8;
  GcvMappedPicture picture = { .map = NULL };

  first->plane = is_deep ? self->narrowed[side] : view;
  self->survey.fine[side] = *first;
  return gcv_picture_wrap_full (&picture.picture, side == 0 ? "left" : "right", view, first->width,
             first->height, 1, self->params.bit_depth, error)
      && (!is_deep
          || gcv_picture_to_gray (self->arena.backend, &picture, 8, first->plane, stream, error));
}

static gboolean
survey (GcvAligner *self, GcvStream stream, GError **error)
{
  const GcvBackend backend = self->arena.backend;
  const GcvSurveyArgs *args = &self->survey;
  GcvFlowArgs flow = { self->pyramids[0], self->pyramids[1], WINDOW, args->survey->points };

  /* The search has done the top level's work. */
  flow.from.n_levels = flow.to.n_levels = self->shape.level;
  return gcv_pyramids_build (backend, self->pyramids, 2, stream, error)
      && self->functions->find_details (
          args, args->coarse->width, 2 * args->coarse->height, stream, error)
      && self->functions->survey (args, self->shape.n_cells, stream, error)
      && gcv_flow_follow (backend, &flow, self->shape.n_cells, stream, error)
      && (!self->readback
          || gcv_stream_copy (stream, self->readback, args->survey, sizeof (GcvSurvey), error));
}

gboolean
gcv_aligner_measure (
    GcvAligner *aligner, GcvPlane left, GcvPlane right, GcvStream stream, GError **error)
{
  g_return_val_if_fail (aligner != NULL, FALSE);

  GCV_TRACE ("aligner");
  aligner->has_news = take_view (aligner, 0, left, stream, error)
      && take_view (aligner, 1, right, stream, error)
      && (aligner->shape.n_cells == 0 || survey (aligner, stream, error));
  return aligner->has_news;
}

const GcvSurvey *
gcv_aligner_get_survey (const GcvAligner *aligner)
{
  return aligner->readback ? aligner->readback : aligner->survey.survey;
}

void
gcv_aligner_update (GcvAligner *aligner)
{
  g_return_if_fail (aligner != NULL);

  GCV_TRACE ("aligner update");
  if (aligner->has_news)
    gcv_monitor_update (
        &aligner->monitor, &aligner->params, &aligner->shape, gcv_aligner_get_survey (aligner));
  aligner->has_news = FALSE;
}

const GcvAlignment *
gcv_aligner_get_alignment (const GcvAligner *aligner)
{
  g_return_val_if_fail (aligner != NULL, NULL);
  return &aligner->monitor.alignment;
}

gboolean
gcv_aligner_correct (
    GcvAligner *aligner, GcvPlane right, GcvPlane output, GcvStream stream, GError **error)
{
  g_return_val_if_fail (aligner != NULL, FALSE);

  const gint width = aligner->shape.width, bit_depth = aligner->params.bit_depth;

  if (!gcv_check_plane ("right", right, width, gcv_sample_size (bit_depth), error)
      || !gcv_check_plane ("output", output, width, gcv_sample_size (bit_depth), error))
    return FALSE;
  if (output.data == right.data)
    return gcv_fail (error, GCV_ERROR_INPUT,
        "A view cannot be corrected in place. Give the output a plane of its own");
  return gcv_correction_resample (aligner->arena.backend, &aligner->monitor.alignment.correction,
      bit_depth, right, output, width, aligner->shape.height, stream, error);
}

void
gcv_aligner_free (GcvAligner *aligner)
{
  if (!aligner)
    return;
  g_clear_pointer (&aligner->readback, gcv_pinned_free);
  gcv_arena_clear (&aligner->arena);
  g_free (aligner);
}
