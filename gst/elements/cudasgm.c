/**
 * SECTION:element-cudasgm
 *
 * Finds the disparity of a stereo pair by semi-global matching, and attaches it as a
 * #GcvDisparityMeta. The views come on two pads, or packed in one frame. Given the rig's
 * `calibration`, it rectifies them first and can give depth. It watches how well the views' rows
 * agree, and `alignment=correct` puts them right.
 *
 * |[
 * gst-launch-1.0 cudasgm name=s ! videoconvert ! pngenc ! filesink location=out.png \
 *   filesrc location=left.png ! pngdec ! s.sink_left \
 *   filesrc location=right.png ! pngdec ! s.sink_right
 * ]|
 */

#include "base/pair.h"
#include "common/check.h"
#include "elements/elements.h"
#include "elements/stereo/alignment.h"
#include "elements/stereo/layout.h"
#include "elements/stereo/rig.h"
#include "metas/camera.h"
#include "metas/disparity.h"
#include "outputs/outputs.h"

G_DECLARE_FINAL_TYPE (GcvCudaSgm, gcv_cuda_sgm, GCV, CUDA_SGM, GcvPair)

typedef struct {
  GcvLayout layout;
  GcvRigSettings rig;
  GcvAlignmentMode alignment;
  GcvSgmParams params;
} Settings;

struct _GcvCudaSgm {
  GcvPair parent;
  Settings settings, committed, active;
  GcvStereoRig rig;
  GcvStereoAlignment alignment;
  GcvSgm *matcher;

  /* What the caps last said. */
  GcvLayout detected_layout;
  gboolean detected_right_first, warned_of_unmarked_frames;
  /* That of the frame at hand. */
  GcvLayout layout;
};

GCV_DEFINE_ELEMENT (cudasgm, GcvCudaSgm, gcv_cuda_sgm, GCV_TYPE_PAIR)

static gboolean
needs_partner (GcvPair *pair, const GstVideoInfo *info, gboolean has_right_pad, GError **error)
{
  GcvCudaSgm *self = GCV_CUDA_SGM (pair);

  self->layout = self->active.layout;
  if (self->active.layout == GCV_LAYOUT_AUTO) {
    if (self->detected_layout == GCV_LAYOUT_AUTO || gcv_layout_is_marked (info)) {
      self->detected_layout = gcv_layout_from_info (info, error);
      self->detected_right_first = gcv_layout_is_right_first (info);
    }
    self->layout = self->detected_layout;
  }

  if (self->layout == GCV_LAYOUT_SEPARATE && !has_right_pad)
    gcv_fail (error, GCV_ERROR_INPUT,
        "There is no right view: sink_right is not linked, and the frames are not known to be "
        "packed. Link the right camera to "
        "sink_right (through a queue, if its pad appears late), or set layout=side-by-side or "
        "layout=top-bottom");
  else if (self->layout > GCV_LAYOUT_SEPARATE && has_right_pad)
    gcv_fail (error, GCV_ERROR_INPUT,
        "The frames on sink_left hold both views, but sink_right is in use too. Release it, or set "
        "layout=separate");
  return self->layout == GCV_LAYOUT_SEPARATE;
}

static void
warn_if_unmarked (GcvCudaSgm *self, const GstVideoInfo *info)
{
  if (self->active.layout != GCV_LAYOUT_AUTO || self->layout == GCV_LAYOUT_SEPARATE
      || gcv_layout_is_marked (info) || self->warned_of_unmarked_frames)
    return;
  self->warned_of_unmarked_frames = TRUE;
  GST_ELEMENT_WARNING (self, STREAM, FORMAT,
      ("The caps no longer say how the views are packed, so they are taken to be packed as before. "
       "Set layout to be sure"),
      (NULL));
}

static gboolean
arrange (GcvPair *pair, GcvFrame views[2], GError **error)
{
  GcvCudaSgm *self = GCV_CUDA_SGM (pair);
  const gboolean right_first = self->active.layout == GCV_LAYOUT_AUTO && self->detected_right_first;

  warn_if_unmarked (self, views->info);
  return gcv_layout_arrange (
             self->layout, self->active.rig.calibration.swap != right_first, views, error)
      && gcv_stereo_rig_update (&self->rig, GST_ELEMENT (self), &self->active.rig,
          pair->core.device.backend, views, error);
}

static void
describe_view (GcvPair *pair, const GcvFrame *view, GstStructure *caps)
{
  gcv_layout_describe_view (view, caps);
  gcv_stereo_rig_describe_view (&GCV_CUDA_SGM (pair)->rig, caps);
}

static gboolean
get_preferred_size (GcvPair *pair, gint *width, gint *height)
{
  Settings settings;

  GCV_ASSIGN_LOCKED (pair, settings, GCV_CUDA_SGM (pair)->committed);
  if (!gcv_calibration_read_size (&settings.rig.calibration, width, height))
    return FALSE;
  *width *= settings.layout == GCV_LAYOUT_SIDE_BY_SIDE ? 2 : 1;
  *height *= settings.layout == GCV_LAYOUT_TOP_BOTTOM ? 2 : 1;
  return TRUE;
}

static gboolean
analyse (GstElement *element, GcvJob *job, const GcvFrame *views, GError **error)
{
  GcvCudaSgm *self = GCV_CUDA_SGM (element);
  GcvSgmParams *params = &self->active.params;
  const gint width = views->region.w, height = views->region.h;
  GcvPlane left, right, disparity, confidence;

  params->bit_depth = gcv_frame_bit_depth (&views[0], job);
  GST_LOG_OBJECT (self, "matching %dx%d views of %d bits%s", width, height, params->bit_depth,
      self->rig.rectifier ? ", rectifying them first" : "");
  if (!GCV_ENSURE_ENGINE (sgm, self->matcher, job->backend, error, width, height, params)
      || !gcv_frame_read_gray (&views[0], job, params->bit_depth, &left, error)
      || !gcv_frame_read_gray (&views[1], job, params->bit_depth, &right, error)
      || !gcv_stereo_alignment_align (
          &self->alignment, self->active.alignment, &self->rig, params, job, left, &right, error))
    return FALSE;

  GcvDisparityMeta *meta
      = gcv_meta_add (job->output, gcv_disparity_meta_get_info (), width, height);
  meta->min_disparity = params->min_disparity;
  meta->num_disparities = params->num_disparities;
  meta->left_pts = GST_BUFFER_PTS (views[0].buffer);
  meta->right_pts = GST_BUFFER_PTS (views[1].buffer);
  meta->camera = self->rig.camera;
  gcv_camera_meta_set (job->output, &meta->camera,
      self->rig.calibration ? self->rig.rotation : NULL,
      gcv_stereo_alignment_get (&self->alignment), width, height);

  return gcv_disparity_meta_new_planes (meta, job, &disparity, &confidence, error)
      && gcv_sgm_match (self->matcher, left, right, disparity, confidence, job->stream, error)
      && (!self->rig.rectifier
          || gcv_rectifier_mask_corrected (self->rig.rectifier,
              gcv_stereo_alignment_get_correction (&self->alignment), disparity, confidence,
              job->stream, error));
}

static gboolean
draw_corrected (const GcvOutput *output, GcvJob *job, const GcvFrame *views, const GcvFrame *target,
    GError **error)
{
  GcvCudaSgm *self = GCV_CUDA_SGM (job->element);
  GcvFrame corrected[] = { views[0], views[1] };

  return gcv_stereo_alignment_map_right (&self->alignment, job, &corrected[1], error)
      && gcv_stereo_outputs->draw (gcv_stereo_outputs, job, corrected, target, error);
}

/* The right view is shown as it is matched. */
static const GcvOutput *
select_output (GstElement *element, const GcvOutput *output)
{
  static const GcvOutput corrected = { GCV_OUTPUT_RECTIFIED, .draw = draw_corrected };

  return output->value == GCV_OUTPUT_RECTIFIED ? &corrected : output;
}

static void
add_stats (GstElement *element, GstStructure *stats)
{
  gcv_stereo_alignment_add_stats (&GCV_CUDA_SGM (element)->alignment, element, stats);
}

static void
reset (GstElement *element)
{
  gcv_stereo_alignment_reset (&GCV_CUDA_SGM (element)->alignment);
}

static void
release (GstElement *element)
{
  gcv_stereo_alignment_release (&GCV_CUDA_SGM (element)->alignment);
  g_clear_pointer (&GCV_CUDA_SGM (element)->matcher, gcv_sgm_free);
  g_clear_pointer (&GCV_CUDA_SGM (element)->rig.rectifier, gcv_rectifier_free);
}

static void
stop (GcvPair *pair)
{
  GCV_CUDA_SGM (pair)->detected_layout = GCV_LAYOUT_AUTO;
  GCV_CUDA_SGM (pair)->warned_of_unmarked_frames = FALSE;
  gcv_stereo_rig_clear (&GCV_CUDA_SGM (pair)->rig);
  gcv_stereo_alignment_stop (&GCV_CUDA_SGM (pair)->alignment);
}

static void
install_properties (GcvCudaSgmClass *klass)
{
  static const GEnumValue censuses[] = {
    { GCV_CENSUS_SPARSE, "Every other neighbour (30 bits)", "sparse" },
    { GCV_CENSUS_FULL, "All neighbours (62 bits)", "full" },
    { GCV_CENSUS_QUADRANTS, "Those off the centre's row and column (48 bits)", "quadrants" },
    { GCV_CENSUS_SYMMETRIC, "Opposite pairs (31 bits)", "symmetric" },
    { GCV_CENSUS_GRADIENT, "Some neighbours and the horizontal gradient (32 bits)", "gradient" },
    { 0, NULL, NULL },
  };
  static const GEnumValue searches[] = {
    { GCV_SEARCH_FULL, "Every disparity at every pixel", "full" },
    { GCV_SEARCH_PYRAMID, "Every disparity at half size, then a few at full size", "pyramid" },
    { 0, NULL, NULL },
  };
  const GcvSgmParams initial = GCV_SGM_PARAMS_INIT;

#define INSTALL(field, ...) GCV_INSTALL (klass, GcvCudaSgm, settings.field, __VA_ARGS__)

  INSTALL (layout, enum, "layout", "Layout", "Where the two views are", gcv_layout_get_type (),
      GCV_LAYOUT_AUTO);
  INSTALL (rig.calibration.swap, boolean, "swap-views", "Swap views",
      "Exchange the left and the right camera, their calibrations with them", FALSE);
  INSTALL (alignment, enum, "alignment", "Alignment",
      "What to do about views whose rows do not agree", gcv_alignment_mode_get_type (),
      GCV_ALIGNMENT_REPORT);
  INSTALL (params.num_disparities, int, "num-disparities", "Number of disparities",
      "How many disparities to search", 1, 512, initial.num_disparities);
  INSTALL (params.min_disparity, int, "min-disparity", "Minimum disparity",
      "The lowest disparity to search; the highest must not pass 2047", -2047, 2047,
      initial.min_disparity);
  INSTALL (params.search, enum, "search", "Search",
      "Which disparities are tried; pyramid takes less time and memory",
      g_enum_register_static ("GcvSearch", searches), (gint) initial.search);
  INSTALL (params.census, enum, "census", "Census", "The comparisons in each 9x7 window",
      g_enum_register_static ("GcvCensus", censuses), (gint) initial.census);
  INSTALL (params.paths, int, "paths", "Paths", "Directions of aggregation: 4 or 8", 4, 8,
      initial.paths);
  /* Other matchers' penalties run into thousands. GObject would ignore such a value with a mere
   * warning, so it is let through for the engine to refuse. */
  INSTALL (params.p1, int, "p1", "P1",
      "Penalty for a step of one disparity, 0 to 255 (-1: tuned for the census)", -1, G_MAXINT,
      initial.p1);
  INSTALL (params.p2, int, "p2", "P2",
      "Penalty for a larger step, 0 to 255 (-1: tuned for the census)", -1, G_MAXINT, initial.p2);
  INSTALL (params.p2_edge, int, "p2-edge", "P2 edge",
      "The intensity step that halves P2 (0: constant P2, -1: tuned for the census)", -1, 255,
      initial.p2_edge);
  INSTALL (params.uniqueness, int, "uniqueness", "Uniqueness",
      "Percent by which a match must beat its rivals (0: off)", 0, 100, initial.uniqueness);
  INSTALL (params.lr_check, boolean, "lr-check", "Left-right check",
      "Reject matches that the right view does not confirm", initial.lr_check);
  INSTALL (params.subpixel, boolean, "subpixel", "Sub-pixel", "Refine to sixteenths of a pixel",
      initial.subpixel);
  INSTALL (params.median, boolean, "median", "Median", "Apply a 3x3 median", initial.median);
  INSTALL (params.speckle_size, int, "speckle-size", "Speckle size",
      "Remove patches of fewer pixels (0: off)", 0, G_MAXINT, initial.speckle_size);
  INSTALL (params.speckle_range, int, "speckle-range", "Speckle range",
      "The largest step within a patch, in pixels", 0, 512, initial.speckle_range);
#undef INSTALL
}

static void
gcv_cuda_sgm_class_init (GcvCudaSgmClass *klass)
{
  GcvPairClass *pair_class = &klass->parent_class;

  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass), "CUDA stereo matcher",
      "Filter/Analyzer/Video/Hardware", "Finds stereo disparity by semi-global matching",
      GCV_AUTHOR);
  gcv_pair_class_set_pads (pair_class, "sink_left", "sink_right");
  gcv_core_class_set_outputs (&pair_class->core, klass, GCV_OUTPUT_HEATMAP, gcv_disparity_outputs,
      gcv_stereo_outputs, NULL);
  install_properties (klass);
  gcv_stereo_rig_install_properties (klass, offsetof (GcvCudaSgm, settings.rig));
  GCV_INSTALL (klass, GcvPair, settings.rules.second_offset, int64, "right-offset", "Right offset",
      "Added to the times on sink_right before pairing, in nanoseconds; with pairing=offset, to "
      "its frame numbers",
      G_MININT64 + 1, G_MAXINT64, 0);

  pair_class->pads_are_alike = TRUE;
  pair_class->needs_partner = needs_partner;
  pair_class->arrange = arrange;
  pair_class->describe_view = describe_view;
  pair_class->get_preferred_size = get_preferred_size;
  pair_class->core.analyse = analyse;
  pair_class->core.select_output = select_output;
  pair_class->core.add_stats = add_stats;
  pair_class->core.reset = reset;
  pair_class->core.release = release;
  pair_class->stop = stop;
}

static void
gcv_cuda_sgm_init (GcvCudaSgm *self)
{
  self->settings.params = (GcvSgmParams) GCV_SGM_PARAMS_INIT;
  GCV_SETTINGS_ADD (&self->parent.core.all_settings, self);
}
