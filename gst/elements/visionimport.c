/**
 * SECTION:element-visionimport
 *
 * Makes a #GcvDisparityMeta from a 16-bit picture of depth or disparity, so that the other elements
 * work on any depth camera. The picture on `sink_color`, if there is one, leaves with it.
 *
 * |[
 * gst-launch-1.0 filesrc location=depth.png ! pngdec ! visionimport focal-length=600 \
 *   output=heatmap ! pngenc ! filesink location=out.png
 * ]|
 */
#include "base/pair.h"
#include "common/check.h"
#include "elements/elements.h"
#include "elements/stereo/rig.h"
#include "metas/camera.h"
#include "metas/disparity.h"
#include "outputs/outputs.h"
#include "picture/import.h"

#define MILLIMETRE 0.001
/* The virtual baseline gives a depth of this many steps this disparity, which is nearly the
 * greatest. That leaves far depths all the precision that there is. */
#define NEAREST_STEPS 100
#define NEAREST_DISPARITY 2000
#define MAX_DISPARITY (G_MAXINT16 / GCV_DISPARITY_SCALE)

G_DECLARE_FINAL_TYPE (GcvVisionImport, gcv_vision_import, GCV, VISION_IMPORT, GcvPair)

typedef struct {
  GcvImportKind input;
  gdouble scale;
  GcvRigSettings rig;
} Settings;

struct _GcvVisionImport {
  GcvPair parent;
  Settings settings, committed, active;
  GcvStereoRig rig;
};

GCV_DEFINE_ELEMENT (visionimport, GcvVisionImport, gcv_vision_import, GCV_TYPE_PAIR)

static gdouble
get_scale (const Settings *settings)
{
  const gdouble usual
      = settings->input == GCV_IMPORT_DEPTH ? MILLIMETRE : 1.0 / GCV_DISPARITY_SCALE;

  return settings->scale > 0 ? settings->scale : usual;
}

static gboolean
needs_partner (GcvPair *pair, const GstVideoInfo *info, gboolean has_color_pad, GError **error)
{
  return has_color_pad;
}

static gboolean
check_views (const GcvFrame *values, const GcvFrame *color, GError **error)
{
  if (!GST_VIDEO_INFO_IS_GRAY (values->info) || GST_VIDEO_INFO_COMP_DEPTH (values->info, 0) != 16)
    return gcv_fail (error, GCV_ERROR_INPUT,
        "The sink pad takes GRAY16_LE or GRAY16_BE, not %s. Link the source without videoconvert; "
        "the picture goes to sink_color",
        GST_VIDEO_INFO_NAME (values->info));
  return (color->region.w == values->region.w && color->region.h == values->region.h)
      || gcv_fail (error, GCV_ERROR_INPUT,
          "The picture on sink_color is %dx%d, but the depth is %dx%d. Have the camera align them",
          color->region.w, color->region.h, values->region.w, values->region.h);
}

/* The picture that leaves comes first. */
static gboolean
arrange (GcvPair *pair, GcvFrame views[2], GError **error)
{
  GcvVisionImport *self = GCV_VISION_IMPORT (pair);
  const GcvFrame values = views[0];
  GcvRigSettings rig = self->active.rig;

  views[0] = views[1].buffer ? views[1] : values;
  views[1] = values;
  if (!check_views (&values, &views[0], error))
    return FALSE;
  if (self->active.input == GCV_IMPORT_DEPTH && !rig.calibration.path && rig.focal_length == 0)
    return gcv_fail (error, GCV_ERROR_SETTINGS,
        "input=depth needs the camera. Set focal-length, or calibration");
  if (self->active.input == GCV_IMPORT_DEPTH && rig.focal_length > 0 && rig.baseline == 0)
    rig.baseline = NEAREST_DISPARITY * NEAREST_STEPS * get_scale (&self->active) / rig.focal_length;
  return gcv_stereo_rig_describe (
      &self->rig, GST_ELEMENT (self), &rig, (const GcvFrame[]){ values, values }, error);
}

static GcvImport
describe_import (const Settings *settings, const GcvCamera *camera)
{
  const gdouble scale = get_scale (settings);

  if (settings->input == GCV_IMPORT_DEPTH)
    return (GcvImport){ .kind = GCV_IMPORT_DEPTH,
      .factor = GCV_DISPARITY_SCALE * camera->focal_x * camera->baseline / scale,
      .offset = GCV_DISPARITY_SCALE * camera->disparity_offset };
  return (GcvImport){ .kind
    = scale * GCV_DISPARITY_SCALE == 1 ? GCV_IMPORT_SIXTEENTHS : GCV_IMPORT_DISPARITY,
    .factor = scale * GCV_DISPARITY_SCALE };
}

/* Refinement cuts disparities off at the range, so it must hold the frame's. In powers of two, the
 * colours of a heat map seldom change. */
static void
set_range (GcvDisparityMeta *meta, GcvDisparitySummary summary)
{
  const gint below = gcv_div_up (MAX (-summary.least, 0), GCV_DISPARITY_SCALE),
             above = gcv_div_up (MAX (summary.most, 0), GCV_DISPARITY_SCALE);

  meta->min_disparity = below > 0 ? -MIN (1 << g_bit_storage (below), MAX_DISPARITY) : 0;
  meta->num_disparities = MIN ((1 << g_bit_storage (above)) - meta->min_disparity, MAX_DISPARITY);
}

static gboolean
analyse (GstElement *element, GcvJob *job, const GcvFrame *views, GError **error)
{
  GcvVisionImport *self = GCV_VISION_IMPORT (element);
  const gint width = views->region.w, height = views->region.h;
  GcvImport import = describe_import (&self->active, &self->rig.camera);
  GcvDisparityMeta *meta
      = gcv_meta_add (job->output, gcv_disparity_meta_get_info (), width, height);
  GcvDisparitySummary summary;

  meta->left_pts = GST_BUFFER_PTS (views[0].buffer);
  meta->right_pts = GST_BUFFER_PTS (views[1].buffer);
  meta->camera = self->rig.camera;
  gcv_camera_meta_set (job->output, &meta->camera,
      self->rig.calibration ? self->rig.rotation : NULL, NULL, width, height);
  if (!gcv_frame_read (&views[1], job, &import.picture, error)
      || !gcv_disparity_meta_new_planes (meta, job, &import.disparity, &import.confidence, error)
      || !gcv_import_pixel_everywhere (job->backend, &import, width, height, job->stream, error)
      || !gcv_disparity_meta_summarise_in (meta, job, &summary, error))
    return FALSE;
  set_range (meta, summary);
  GST_LOG_OBJECT (self, "%d pixels have a disparity", summary.count);
  return TRUE;
}

static void
stop (GcvPair *pair)
{
  gcv_stereo_rig_clear (&GCV_VISION_IMPORT (pair)->rig);
}

static void
gcv_vision_import_class_init (GcvVisionImportClass *klass)
{
  static const GEnumValue inputs[] = {
    { GCV_IMPORT_DISPARITY, "Disparity", "disparity" },
    { GCV_IMPORT_DEPTH, "Distance along the optical axis", "depth" },
    { 0, NULL, NULL },
  };
  GcvPairClass *pair_class = &klass->parent_class;

  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass), "Depth importer",
      "Filter/Converter/Video/Hardware", "Makes a disparity meta from 16-bit depth or disparity",
      GCV_AUTHOR);
  gcv_pair_class_set_pads (pair_class, "sink", "sink_color");
  gcv_core_class_set_outputs (
      &pair_class->core, klass, GCV_OUTPUT_VIEW, gcv_disparity_outputs, NULL);
  GCV_INSTALL (klass, GcvVisionImport, settings.input, enum, "input", "Input",
      "What the samples are", g_enum_register_static ("GcvVisionImportInput", inputs),
      GCV_IMPORT_DEPTH);
  GCV_INSTALL (klass, GcvVisionImport, settings.scale, double, "scale", "Scale",
      "The metres or pixels in a step of a sample (0: a millimetre, or a sixteenth)", 0, 1000, 0);
  gcv_stereo_rig_install_properties (klass, offsetof (GcvVisionImport, settings.rig));

  pair_class->second_pad_leads = TRUE;
  pair_class->needs_partner = needs_partner;
  pair_class->arrange = arrange;
  pair_class->stop = stop;
  pair_class->core.analyse = analyse;
  pair_class->core.ignores_bit_depth = TRUE;
  pair_class->core.takes_renderings = TRUE;
}

static void
gcv_vision_import_init (GcvVisionImport *self)
{
  GCV_SETTINGS_ADD (&self->parent.core.all_settings, self);
}
