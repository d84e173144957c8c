/* Krähenbühl and Koltun (2011), with Potts terms and symmetric normalisation. */
#include "lattice/crf.h"

#include "common/arena.h"
#include "common/check.h"
#include "common/engine.h"
#include "common/trace.h"
#include "lattice/crf_reference.h"
#include "lattice/lattice.h"
#include "lattice/mean_field.h"
#include "lattice/pixels_cpu.h"

#define MAX_BATCH 32
#define MAX_SIGMA 1e6
#define MAX_WEIGHT 1e6

GCV_PIXEL_FUNCTION (FeatureFunction, GcvFeatureArgs);
GCV_ITEM_FUNCTION (TermFunction, GcvCrfTerm);

typedef struct {
  FeatureFunction write_features;
  TermFunction fill_ones, invert_norm;
  gboolean (*iterate) (const GcvCrf *crf, const GcvCrfArgs *args, GcvStream stream, GError **error);
  /* Whether the messages are kept by pixel, and so can be filtered in batches. */
  gboolean has_messages;
} Functions;

struct _GcvCrf {
  const Functions *functions;
  GcvCrfParams params;
  GcvCrfArgs args;
  GcvLattice *lattices[GCV_CRF_TERMS];
  /* That lattice depends on the size and its sigma alone. */
  gboolean has_smoothness;
  GcvArena arena;
  gfloat *features;
};

static gboolean
filter_messages (const GcvCrf *crf, const GcvCrfArgs *args, GError **error)
{
  for (gint term = 0; args->has_messages && term < GCV_CRF_TERMS; term++)
    if (!gcv_lattice_filter (crf->lattices[term], args->terms[term].messages,
            args->terms[term].messages, args->classes, 0, NULL, error))
      return FALSE;
  return TRUE;
}

static gboolean
reference_iterate (const GcvCrf *crf, const GcvCrfArgs *args, GcvStream stream, GError **error)
{
  return filter_messages (crf, args, error)
      && gcv_crf_update_loop (args, args->width, args->height, stream, error);
}

static const Functions reference_functions = { gcv_feature_pixel_loop, gcv_crf_fill_ones_loop,
  gcv_crf_invert_norm_loop, reference_iterate, TRUE };

static gboolean
cpu_iterate (const GcvCrf *crf, const GcvCrfArgs *args, GcvStream stream, GError **error)
{
  return filter_messages (crf, args, error)
      && gcv_crf_update_row_threads (args, args->width, args->height, stream, error);
}

static const Functions cpu_functions = { gcv_feature_row_threads, gcv_crf_fill_ones_threads,
  gcv_crf_invert_norm_threads, cpu_iterate, TRUE };

#if GCV_HAVE_CUDA
static gboolean
cuda_iterate (const GcvCrf *crf, const GcvCrfArgs *args, GcvStream stream, GError **error)
{
  const GcvLatticeWorkspace *const lattices[GCV_CRF_TERMS]
      = { gcv_lattice_get_workspace (crf->lattices[0]),
          gcv_lattice_get_workspace (crf->lattices[1]) };

  return gcv_crf_launch_iteration (args, lattices, stream, error);
}

static const Functions cuda_functions = { gcv_feature_pixel_launch, gcv_crf_fill_ones_launch,
  gcv_crf_invert_norm_launch, cuda_iterate, FALSE };
#endif

static gint
colors_of (const GcvCrf *crf, gint term)
{
  return term == GCV_CRF_SMOOTHNESS ? 0 : gcv_count_colors (crf->params.guide_channels);
}

static gboolean
read_params (GcvCrfParams *params, const GcvCrfParams *callers, GError **error)
{
  *params = (GcvCrfParams) GCV_CRF_PARAMS_INIT;
  return gcv_read_params (params, callers, error)
      && gcv_check_channels ("guide_channels", params->guide_channels, error)
      && gcv_check_range ("classes", params->classes, 2, GCV_CRF_UNKNOWN, error)
      && gcv_check_range ("iterations", params->iterations, 0, 100, error)
      && gcv_check_real (
          "smoothness-sigma", params->smoothness_sigma, GCV_MIN_SIGMA_SPACE, MAX_SIGMA, error)
      && gcv_check_real ("smoothness-weight", params->smoothness_weight, 0, MAX_WEIGHT, error)
      && gcv_check_real ("appearance-sigma-space", params->appearance_sigma_space,
          GCV_MIN_SIGMA_SPACE, MAX_SIGMA, error)
      && gcv_check_real ("appearance-sigma-color", params->appearance_sigma_color,
          GCV_MIN_SIGMA_COLOR, MAX_SIGMA, error)
      && gcv_check_real ("appearance-weight", params->appearance_weight, 0, MAX_WEIGHT, error);
}

static void
lay_out (GcvArena *arena, gpointer owner)
{
  GcvCrf *crf = owner;
  const gsize pixels = (gsize) crf->args.width * crf->args.height;

  crf->features = GCV_ARENA_NEW (arena, gfloat, pixels * (2 + colors_of (crf, GCV_CRF_APPEARANCE)));
  for (gint term = 0; term < GCV_CRF_TERMS; term++) {
    crf->args.terms[term].norms = GCV_ARENA_NEW (arena, gfloat, pixels);
    crf->args.terms[term].messages = GCV_ARENA_NEW (
        arena, gfloat, crf->functions->has_messages ? pixels * crf->params.classes : 0);
  }
}

static void
derive_args (GcvCrf *crf)
{
  const GcvCrfParams *params = &crf->params;
  GcvCrfArgs *args = &crf->args;

  args->classes = params->classes;
  args->terms[GCV_CRF_SMOOTHNESS].weight = params->smoothness_weight;
  args->terms[GCV_CRF_APPEARANCE].weight = params->appearance_weight;
  args->pixel_stride = params->planar ? 1 : params->classes;
  args->class_stride = params->planar ? args->width * args->height : 1;
}

GcvCrf *
gcv_crf_new (
    GcvBackend backend, gint width, gint height, const GcvCrfParams *params, GError **error)
{
  g_autoptr (GcvCrf) crf = g_new0 (GcvCrf, 1);

  if (!read_params (&crf->params, params, error)
      || !gcv_check_engine (backend, width, height, error))
    return NULL;

  params = &crf->params;
  crf->functions
      = GCV_CHOOSE_FUNCTIONS (backend, cuda_functions, cpu_functions, reference_functions);
  crf->args = (GcvCrfArgs){ .width = width, .height = height };
  derive_args (crf);
  for (gint term = 0; term < GCV_CRF_TERMS; term++) {
    const gint batch
        = crf->functions->has_messages ? MIN (params->classes, MAX_BATCH) : params->classes;
    const GcvLatticeParams lattice = { sizeof lattice, 2 + colors_of (crf, term), batch, FALSE };

    crf->lattices[term] = gcv_lattice_new_for_picture (backend, width, height, &lattice, error);
    if (!crf->lattices[term])
      return NULL;
  }
  return gcv_arena_init (&crf->arena, backend, lay_out, crf, error) ? g_steal_pointer (&crf) : NULL;
}

GCV_DEFINE_REPLACE_ENGINE (GcvCrf, gcv_crf_free)

gboolean
gcv_crf_configure (GcvCrf *crf, gint width, gint height, const GcvCrfParams *params, GError **error)
{
  g_return_val_if_fail (crf != NULL, FALSE);

  GcvCrfParams next;

  if (!read_params (&next, params, error))
    return FALSE;
  if (width != crf->args.width || height != crf->args.height || next.classes != crf->params.classes
      || gcv_count_colors (next.guide_channels) != colors_of (crf, GCV_CRF_APPEARANCE))
    return replace_engine (crf, gcv_crf_new (crf->arena.backend, width, height, params, error));

  if (next.smoothness_sigma != crf->params.smoothness_sigma)
    crf->has_smoothness = FALSE;
  crf->params = next;
  derive_args (crf);
  return TRUE;
}

static gboolean
build_term (GcvCrf *crf, gint index, const GcvPicture *guide, GcvSigmas sigmas, GcvStream stream,
    GError **error)
{
  const Functions *functions = crf->functions;
  const GcvCrfTerm *term = &crf->args.terms[index];
  const GcvGuide features
      = { .picture = *guide, .colors = colors_of (crf, index), .sigmas = sigmas };
  const GcvFeatureArgs args = { gcv_feature_rule (&features), crf->features };
  const gint pixels = guide->width * guide->height;

  return functions->write_features (&args, guide->width, guide->height, stream, error)
      && gcv_lattice_build (crf->lattices[index], crf->features, stream, error)
      && functions->fill_ones (term, pixels, stream, error)
      && gcv_lattice_filter (crf->lattices[index], term->norms, term->norms, 1, 0, stream, error)
      && functions->invert_norm (term, pixels, stream, error);
}

static gboolean
solve (GcvCrf *crf, const GcvPicture *guide, GcvCrfArgs *args, GcvStream stream, GError **error)
{
  GCV_TRACE ("crf");
  const GcvCrfParams *params = &crf->params;

  if (!crf->has_smoothness)
    crf->has_smoothness = build_term (
        crf, GCV_CRF_SMOOTHNESS, guide, (GcvSigmas){ params->smoothness_sigma, 1 }, stream, error);
  if (!crf->has_smoothness
      || !build_term (crf, GCV_CRF_APPEARANCE, guide,
          (GcvSigmas){ params->appearance_sigma_space, params->appearance_sigma_color }, stream,
          error))
    return FALSE;

  for (gint iteration = 0; iteration <= params->iterations; iteration++) {
    args->has_messages = iteration > 0;
    args->is_last = iteration == params->iterations;
    if (!crf->functions->iterate (crf, args, stream, error))
      return FALSE;
  }
  return TRUE;
}

gboolean
gcv_crf_infer (GcvCrf *crf, GcvPlane guide, const gfloat *scores, gfloat *probabilities,
    GcvPlane labels, GcvStream stream, GError **error)
{
  g_return_val_if_fail (crf != NULL, FALSE);

  GcvCrfArgs args = crf->args;
  GcvPicture picture;

  if (!gcv_picture_wrap (
          &picture, guide, args.width, args.height, crf->params.guide_channels, error)
      || !gcv_check_array ("scores", scores, sizeof *scores, error)
      || (probabilities && !gcv_check_array ("probabilities", probabilities, sizeof *scores, error))
      || (labels.data && !gcv_check_plane ("labels", labels, args.width, 1, error)))
    return FALSE;

  args.scores = scores;
  args.probabilities = probabilities;
  args.labels = labels;
  return solve (crf, &picture, &args, stream, error);
}

guint
gcv_crf_refine (GcvCrf *crf, const GcvPicture *guide, const GcvCrfClassMap *map, GcvPlane labels,
    GcvStream stream, GError **error)
{
  GcvCrfArgs args = crf->args;

  args.map = *map;
  args.labels = labels;
  return solve (crf, guide, &args, stream, error)
      ? gcv_lattice_get_vertex_count (crf->lattices[GCV_CRF_APPEARANCE])
      : 0;
}

gboolean
gcv_crf_refine_mask (GcvCrf *crf, GcvPlane guide, const GcvMask *mask, GcvPlane refined,
    GcvStream stream, GError **error)
{
  g_return_val_if_fail (crf != NULL, FALSE);

  GcvMask given = { .struct_size = sizeof given };
  GcvCrfClassMap map = { .is_mask = TRUE };
  GcvPicture picture;

  if (crf->params.classes != 2)
    return gcv_fail (
        error, GCV_ERROR_SETTINGS, "classes is %d, but must be 2 for a mask", crf->params.classes);
  if (!gcv_read_params (&given, mask, error) || !gcv_check_size (given.width, given.height, error)
      || !gcv_check_real ("confidence", given.confidence, 0.001, 1, error)
      || !gcv_picture_wrap_full (
          &map.classes, "mask", given.values, given.width, given.height, 1, 8, error)
      || !gcv_picture_wrap_full (&picture, "guide", guide, crf->args.width, crf->args.height,
          crf->params.guide_channels, 8, error)
      || !gcv_check_plane ("refined", refined, crf->args.width, 1, error))
    return FALSE;

  map.confidence = (gfloat) given.confidence;
  return gcv_crf_refine (crf, &picture, &map, refined, stream, error) > 0;
}

gboolean
gcv_crf_survey (GcvBackend backend, const GcvPicture *classes, guint8 *columns, GcvStream stream,
    GError **error)
{
  GcvCrfSurveyArgs args = { .classes = *classes };

  args.columns = columns;
  return gcv_crf_survey_column_everywhere (backend, &args, classes->width, stream, error);
}

void
gcv_crf_free (GcvCrf *crf)
{
  if (!crf)
    return;
  for (gint term = 0; term < GCV_CRF_TERMS; term++)
    gcv_lattice_free (crf->lattices[term]);
  gcv_arena_clear (&crf->arena);
  g_free (crf);
}
