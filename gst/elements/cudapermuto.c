/**
 * SECTION:element-cudapermuto
 *
 * Edge-aware filtering on the permutohedral lattice: of the picture, of its disparity meta, or of a
 * class map or mask. The edges are the picture's own, or those of a guide on `sink_guide`.
 *
 * |[
 * gst-launch-1.0 v4l2src ! videoconvert ! cudapermuto ! videoconvert ! autovideosink
 * ]|
 */
#include "base/pair.h"
#include "common/check.h"
#include "elements/elements.h"
#include "lattice/bilateral.h"
#include "lattice/crf.h"
#include "lattice/guided.h"
#include "metas/disparity.h"
#include "metas/lattice.h"
#include "outputs/outputs.h"
#include "refiner/refiner.h"

G_DECLARE_FINAL_TYPE (GcvCudaPermuto, gcv_cuda_permuto, GCV, CUDA_PERMUTO, GcvPair)

typedef struct {
  GcvLatticeMode mode;
  gboolean wait_guide, zero_is_hole;
  /* 0 for the mode's own. */
  gdouble sigma_space, sigma_color;
  gint classes, iterations, max_fill;
  gdouble label_confidence, smoothness_sigma, smoothness_weight, appearance_weight;
} Settings;

struct _GcvCudaPermuto {
  GcvPair parent;
  Settings settings, committed, active;
  /* Only the mode in use has its engine. */
  GcvBilateral *bilateral;
  GcvRefiner *refiner;
  GcvCrf *crf;
  GcvLatticeMode last_mode;
  /* Whether mode=crf has seen enough to tell a class map from a mask. */
  gboolean has_judged_classes;
};

GCV_DEFINE_ELEMENT (cudapermuto, GcvCudaPermuto, gcv_cuda_permuto, GCV_TYPE_PAIR)

typedef struct {
  GcvCudaPermuto *self;
  GcvJob *job;
  /* The target is NULL in the mode that filters no picture. */
  const GcvFrame *input, *target;
  GcvPicture guide;
} Task;

/* Replaces the engine's defaults, but for settings of 0. */
static gboolean
set_sigmas (const Task *task, gfloat *space, gfloat *color, GError **error)
{
  const Settings *settings = &task->self->active;
  const gdouble sigma_space = settings->sigma_space > 0 ? settings->sigma_space : *space;
  const gdouble sigma_color = settings->sigma_color > 0 ? settings->sigma_color : *color;

  *space = (gfloat) sigma_space;
  *color = (gfloat) sigma_color;
  return gcv_check_real ("sigma-space", sigma_space, GCV_MIN_SIGMA_SPACE, GCV_MAX_SIZE, error)
      && gcv_check_real ("sigma-color", sigma_color, GCV_MIN_SIGMA_COLOR, 1000, error);
}

/* Each mode returns its lattice's vertex count, or 0 with @error set. */
static guint
filter_picture (const Task *task, GError **error)
{
  GcvJob *job = task->job;
  GcvBilateralParams params = GCV_BILATERAL_PARAMS_INIT;
  GcvPicture input, output;

  if (!gcv_frame_read (task->input, job, &input, error)
      || !gcv_frame_write (task->target, job, &output, error))
    return 0;

  params.channels = input.n_channels;
  params.zero_is_hole = task->self->active.zero_is_hole;
  params.guide_channels = task->guide.n_channels;
  if (!set_sigmas (task, &params.sigma_space, &params.sigma_color, error)
      || !GCV_ENSURE_ENGINE (bilateral, task->self->bilateral, job->backend, error,
          task->guide.width, task->guide.height, &params)
      || !gcv_bilateral_filter_picture (
          task->self->bilateral, &input, &task->guide, &output, job->stream, error))
    return 0;
  return gcv_bilateral_get_vertex_count (task->self->bilateral);
}

static guint
refine_disparity (const Task *task, GError **error)
{
  const Settings *settings = &task->self->active;
  GcvJob *job = task->job;
  const gint width = task->guide.width, height = task->guide.height;
  GcvRefinerParams params = GCV_REFINER_PARAMS_INIT;
  GcvDisparityMap before, after;
  GcvDisparityMeta *meta
      = gcv_disparity_meta_read (job, GCV_PLANE_DISPARITY, width, height, &before.disparity, error);

  if (!meta
      || !gcv_meta_read_plane (&meta->base, GCV_PLANE_CONFIDENCE, job, &before.confidence, error))
    return 0;

  params.guide_channels = task->guide.n_channels;
  params.min_disparity = meta->min_disparity;
  params.max_disparity
      = MIN (meta->min_disparity + meta->num_disparities - 1, params.max_disparity);
  params.max_fill = settings->max_fill;
  if (settings->sigma_space > 0 || settings->sigma_color > 0)
    params.method = GCV_REFINEMENT_LATTICE;
  if (!set_sigmas (task, &params.sigma_space, &params.sigma_color, error)
      || !GCV_ENSURE_ENGINE (
          refiner, task->self->refiner, job->backend, error, width, height, &params)
      || !gcv_disparity_meta_new_planes (meta, job, &after.disparity, &after.confidence, error)
      || !gcv_refiner_refine_picture (
          task->self->refiner, &task->guide, &before, &after, job->stream, error))
    return 0;
  return gcv_refiner_get_vertex_count (task->self->refiner);
}

/* A class map can hold only 0 and 255 too, so this is no error. */
static gboolean
warn_of_mask (GcvCudaPermuto *self, GcvJob *job, const GcvPicture *classes, GError **error)
{
  guint8 *columns = gcv_job_new_readback (job, classes->width, error), seen = 0;

  if (!columns || !gcv_crf_survey (job->backend, classes, columns, job->stream, error)
      || !gcv_job_wait (job, error))
    return FALSE;
  for (gint x = 0; x < classes->width; x++)
    seen |= columns[x];

  const gboolean is_mask = seen == (GCV_CRF_HAS_ZERO | GCV_CRF_HAS_UNKNOWN);
  self->has_judged_classes = is_mask || seen & GCV_CRF_HAS_OTHER;
  if (is_mask)
    GST_ELEMENT_WARNING (self, STREAM, FORMAT,
        ("The class map holds only 0 and 255, and mode=crf takes 255 as unknown, so the result is "
         "all 0. If this is a mask, set mode=mask"),
        (NULL));
  return TRUE;
}

static guint
refine_classes (const Task *task, GError **error)
{
  const Settings *settings = &task->self->active;
  GcvJob *job = task->job;
  GcvCrfParams params = GCV_CRF_PARAMS_INIT;
  GcvCrfClassMap map = { .confidence = (gfloat) settings->label_confidence,
    .is_mask = settings->mode == GCV_LATTICE_MODE_MASK };
  GcvPicture target;

  if (GST_VIDEO_INFO_FORMAT (task->input->info) != GST_VIDEO_FORMAT_GRAY8)
    return gcv_fail (error, GCV_ERROR_INPUT,
        "%s on its sink pad, not %s. Ask for "
        "video/x-raw,format=GRAY8 there; the picture goes to sink_guide",
        map.is_mask ? "mode=mask takes a GRAY8 mask" : "mode=crf takes a GRAY8 class map",
        GST_VIDEO_INFO_NAME (task->input->info));

  params.classes = map.is_mask ? 2 : settings->classes;
  if (map.is_mask)
    params.appearance_sigma_space = GCV_CRF_MASK_SIGMA_SPACE;
  params.iterations = settings->iterations;
  params.guide_channels = gcv_count_colors (task->guide.n_channels);
  params.smoothness_sigma = (gfloat) settings->smoothness_sigma;
  params.smoothness_weight = (gfloat) settings->smoothness_weight;
  params.appearance_weight = (gfloat) settings->appearance_weight;
  if (!set_sigmas (task, &params.appearance_sigma_space, &params.appearance_sigma_color, error)
      || !GCV_ENSURE_ENGINE (crf, task->self->crf, job->backend, error, task->guide.width,
          task->guide.height, &params))
    return 0;
  map.bad_class = gcv_job_new_readback (job, sizeof *map.bad_class, error);
  if (!map.bad_class || !gcv_frame_read (task->input, job, &map.classes, error)
      || !gcv_frame_write (task->target, job, &target, error))
    return 0;
  if (!map.is_mask && !task->self->has_judged_classes
      && !warn_of_mask (task->self, job, &map.classes, error))
    return 0;
  *map.bad_class = 0;

  const guint vertices = gcv_crf_refine (
      task->self->crf, &task->guide, &map, target.channels[0].plane, job->stream, error);
  if (vertices == 0 || !gcv_job_wait (job, error))
    return 0;
  if (*map.bad_class > 0)
    return gcv_fail (error, GCV_ERROR_INPUT,
        "The class map holds class %u, but classes is %d. Raise classes, mark such pixels as "
        "unknown with 255, or set mode=mask if this is a mask",
        *map.bad_class, settings->classes);
  return vertices;
}

static guint (*const modes[]) (const Task *task, GError **error) = {
  [GCV_LATTICE_MODE_BILATERAL] = filter_picture,
  [GCV_LATTICE_MODE_DISPARITY] = refine_disparity,
  [GCV_LATTICE_MODE_CRF] = refine_classes,
  [GCV_LATTICE_MODE_MASK] = refine_classes,
};

/* While an old output goes on, so does the one mode that can give it. */
static GcvLatticeMode
current_mode (const GcvCudaPermuto *self)
{
  const GcvCore *core = &self->parent.core;

  return core->output->value != GCV_OUTPUT_VIEW && core->active.output == GCV_OUTPUT_VIEW
      ? GCV_LATTICE_MODE_DISPARITY
      : self->active.mode;
}

static gboolean
needs_partner (GcvPair *pair, const GstVideoInfo *info, gboolean has_guide_pad, GError **error)
{
  GcvCudaPermuto *self = GCV_CUDA_PERMUTO (pair);
  const gchar *cause = self->active.mode == GCV_LATTICE_MODE_CRF ? "mode=crf"
      : self->active.mode == GCV_LATTICE_MODE_MASK               ? "mode=mask"
      : self->active.wait_guide                                  ? "wait-guide=true"
                                                                 : NULL;

  if (has_guide_pad || !cause)
    return has_guide_pad;
  gcv_fail (error, GCV_ERROR_INPUT,
      "%s needs a guide, but sink_guide is not linked. Link the picture to it, through a queue if "
      "its pad appears late",
      cause);
  return TRUE;
}

static gboolean
arrange (GcvPair *pair, GcvFrame views[2], GError **error)
{
  const gboolean upsamples = GCV_CUDA_PERMUTO (pair)->active.mode != GCV_LATTICE_MODE_DISPARITY;

  if (!views[1].buffer)
    views[1] = views[0];
  if (GCV_CUDA_PERMUTO (pair)->active.mode == GCV_LATTICE_MODE_MASK)
    return TRUE;

  const GstVideoRectangle input = views[0].region, guide = views[1].region;
  if (upsamples ? guide.w >= input.w && guide.h >= input.h
                : guide.w == input.w && guide.h == input.h)
    return TRUE;
  return gcv_fail (error, GCV_ERROR_INPUT,
      "The guide is %dx%d, but must be %s the input, %dx%d. Resize it with videoscale", guide.w,
      guide.h, upsamples ? "at least as large as" : "the size of", input.w, input.h);
}

/* A filtered picture has its guide's size. */
static void
describe_view (GcvPair *pair, const GcvFrame *views, GstStructure *caps)
{
  if (GCV_CUDA_PERMUTO (pair)->active.mode != GCV_LATTICE_MODE_DISPARITY)
    gst_structure_set (caps, "width", G_TYPE_INT, views[1].region.w, "height", G_TYPE_INT,
        views[1].region.h, "pixel-aspect-ratio", GST_TYPE_FRACTION, views[1].info->par_n,
        views[1].info->par_d, NULL);
}

static void
release (GstElement *element)
{
  g_clear_pointer (&GCV_CUDA_PERMUTO (element)->bilateral, gcv_bilateral_free);
  g_clear_pointer (&GCV_CUDA_PERMUTO (element)->refiner, gcv_refiner_free);
  g_clear_pointer (&GCV_CUDA_PERMUTO (element)->crf, gcv_crf_free);
  GCV_CUDA_PERMUTO (element)->has_judged_classes = FALSE;
}

static gboolean
run_mode (GcvCudaPermuto *self, GcvJob *job, const GcvFrame *views, const GcvFrame *target,
    GError **error)
{
  const GcvLatticeMode mode = current_mode (self);
  Task task = { self, job, &views[0], .target = target };

  if (mode != self->last_mode)
    release (GST_ELEMENT (self));
  self->last_mode = mode;
  if (!gcv_frame_read (&views[1], job, &task.guide, error))
    return FALSE;

  const guint vertices = modes[mode](&task, error);
  GcvLatticeMeta *meta = gcv_meta_add (
      job->output, gcv_lattice_meta_get_info (), task.guide.width, task.guide.height);
  GST_LOG_OBJECT (self, "the lattice has %u vertices", vertices);
  meta->mode = mode;
  meta->vertex_count = vertices;
  return vertices > 0;
}

static gboolean
analyse (GstElement *element, GcvJob *job, const GcvFrame *views, GError **error)
{
  GcvCudaPermuto *self = GCV_CUDA_PERMUTO (element);
  const GcvOutput *output = self->parent.core.output;

  if (current_mode (self) == GCV_LATTICE_MODE_DISPARITY)
    return run_mode (self, job, views, NULL, error);
  return output->value == GCV_OUTPUT_VIEW
      || gcv_fail (error, GCV_ERROR_SETTINGS,
          "output=%s needs mode=disparity. Set that, or output=view", output->name);
}

static gboolean
draw_filtered (const GcvOutput *output, GcvJob *job, const GcvFrame *views, const GcvFrame *target,
    GError **error)
{
  return run_mode (GCV_CUDA_PERMUTO (job->element), job, views, target, error);
}

/* In the modes that filter the picture, the view is their result. */
static const GcvOutput *
select_output (GstElement *element, const GcvOutput *output)
{
  static const GcvOutput filtered = { GCV_OUTPUT_VIEW, .draw = draw_filtered };

  return current_mode (GCV_CUDA_PERMUTO (element)) == GCV_LATTICE_MODE_DISPARITY ? output
                                                                                 : &filtered;
}

static void
install_properties (GcvCudaPermutoClass *klass)
{
  static const GEnumValue mode_values[] = {
    { GCV_LATTICE_MODE_BILATERAL, "Edge-preserving filter of the picture", "bilateral" },
    { GCV_LATTICE_MODE_DISPARITY, "Refine and fill the disparity meta", "disparity" },
    { GCV_LATTICE_MODE_CRF, "Dense CRF on a class map", "crf" },
    { GCV_LATTICE_MODE_MASK, "Dense CRF on a soft mask", "mask" },
    { 0, NULL, NULL },
  };
  const GcvCrfParams crf = GCV_CRF_PARAMS_INIT;

#define INSTALL(field, ...) GCV_INSTALL (klass, GcvCudaPermuto, settings.field, __VA_ARGS__)
  INSTALL (mode, enum, "mode", "Mode", "What to filter",
      g_enum_register_static ("GcvLatticeMode", mode_values), GCV_LATTICE_MODE_BILATERAL);
  INSTALL (wait_guide, boolean, "wait-guide", "Wait for the guide",
      "Wait for sink_guide to be requested, as after decodebin", FALSE);
  INSTALL (sigma_space, double, "sigma-space", "Spatial sigma",
      "In output pixels, from 0.1 (0: the mode's own)", 0, GCV_MAX_SIZE, 0);
  INSTALL (sigma_color, double, "sigma-color", "Colour sigma",
      "As a fraction of the range, from 0.001 (0: the mode's own)", 0, 1000, 0);
  INSTALL (zero_is_hole, boolean, "zero-is-hole", "Zero is a hole",
      "Bilateral: zeros of a grey picture, such as depth, are missing values", FALSE);
  INSTALL (classes, int, "classes", "Classes", "CRF: how many classes there are", 2,
      GCV_CRF_UNKNOWN, crf.classes);
  INSTALL (iterations, int, "iterations", "Iterations", "CRF: mean-field updates", 0, 100,
      crf.iterations);
  INSTALL (label_confidence, double, "label-confidence", "Label confidence",
      "CRF: the probability that a pixel's class is right", 0.001, 1, 0.7);
  INSTALL (smoothness_sigma, double, "smoothness-sigma", "Smoothness sigma",
      "CRF: the reach of the term on position, in pixels", GCV_MIN_SIGMA_SPACE, GCV_MAX_SIZE,
      crf.smoothness_sigma);
  INSTALL (smoothness_weight, double, "smoothness-weight", "Smoothness weight",
      "CRF: the weight of the term on position", 0, 1e6, crf.smoothness_weight);
  INSTALL (appearance_weight, double, "appearance-weight", "Appearance weight",
      "CRF: the weight of the term on position and colour", 0, 1e6, crf.appearance_weight);
  INSTALL (max_fill, int, "max-fill", "Maximum fill",
      "Disparity: holes wider and taller than this many pixels stay holes (-1: no limit)",
      GCV_REFINER_FILL_ALL, GCV_MAX_SIZE, GCV_REFINER_FILL_ALL);
#undef INSTALL
}

static void
gcv_cuda_permuto_class_init (GcvCudaPermutoClass *klass)
{
  GcvPairClass *pair_class = &klass->parent_class;

  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass), "CUDA permutohedral filter",
      "Filter/Effect/Video/Hardware", "Bilateral filtering, disparity refinement and dense CRF",
      GCV_AUTHOR);
  gcv_pair_class_set_pads (pair_class, "sink", "sink_guide");
  gcv_core_class_set_outputs (
      &pair_class->core, klass, GCV_OUTPUT_VIEW, gcv_disparity_outputs, NULL);
  install_properties (klass);

  pair_class->needs_partner = needs_partner;
  pair_class->arrange = arrange;
  pair_class->describe_view = describe_view;
  pair_class->core.analyse = analyse;
  pair_class->core.select_output = select_output;
  pair_class->core.release = release;
}

static void
gcv_cuda_permuto_init (GcvCudaPermuto *self)
{
  GCV_SETTINGS_ADD (&self->parent.core.all_settings, self);
}
