#include "core/outputs.h"

#include "common/check.h"
#include "metas/disparity.h"
#include "metas/keypoints.h"
#include "metas/regions.h"
#include "picture/keypoints.h"

/* Upstream's CUDA memory has no grey formats. */
#define COLOR_FORMATS \
  "NV12, I420, Y42B, Y444, YUY2, UYVY, RGBA, BGRA, ARGB, ABGR, RGBx, BGRx, RGB, BGR"
#define SIZES \
  ", width=[1," G_STRINGIFY (GCV_MAX_SIZE) "], height=[1," G_STRINGIFY ( \
      GCV_MAX_SIZE) "], framerate=" GST_VIDEO_FPS_RANGE
#define SYSTEM_CAPS \
  "video/x-raw, format={ GRAY8, GRAY16_LE, GRAY16_BE, " COLOR_FORMATS ", xRGB, xBGR }" SIZES
#define CUDA_CAPS "video/x-raw(" GCV_CUDA_MEMORY_FEATURE "), format={ " COLOR_FORMATS " }" SIZES

#define DRAWING "{ RGBA, BGRx, NV12 }"
#define GRAY8 "{ GRAY8 }"
#define GRAY16 "{ GRAY16_LE, GRAY16_BE }"

/* Maps what an output is drawn from, out of the metas on the job's output. */
typedef gboolean (*FindSources) (GcvJob *job, GcvRendering *rendering, GError **error);

static gboolean
find_disparity (GcvJob *job, GcvRendering *rendering, GError **error)
{
  const gint plane
      = rendering->output == GCV_OUTPUT_CONFIDENCE ? GCV_PLANE_CONFIDENCE : GCV_PLANE_DISPARITY;
  const GcvDisparityMeta *meta = gcv_disparity_meta_read (
      job, plane, rendering->target.width, rendering->target.height, &rendering->values, error);

  if (meta)
    gcv_disparity_meta_get_range (meta, &rendering->min_disparity, &rendering->num_disparities);
  return meta != NULL;
}

static gboolean
find_depth (GcvJob *job, GcvRendering *rendering, GError **error)
{
  if (!find_disparity (job, rendering, error))
    return FALSE;

  const GcvCamera *camera
      = gcv_disparity_meta_require_camera (gcv_buffer_get_disparity_meta (job->output), error);
  if (!camera)
    return FALSE;
  rendering->depth_scale = 1000 * GCV_DISPARITY_SCALE * camera->focal_x * camera->baseline;
  rendering->depth_offset = GCV_DISPARITY_SCALE * camera->disparity_offset;
  return TRUE;
}

static gboolean
find_keypoints (GcvJob *job, GcvRendering *rendering, GError **error)
{
  const GcvKeypointMeta *meta = gcv_buffer_get_keypoint_meta (job->output);
  GcvKeypointList list = { .width = rendering->target.width, .height = rendering->target.height };

  if (!gcv_meta_check (meta, "keypoint", "cudafast", list.width, list.height, error))
    return FALSE;
  list.count = (gint) meta->counts.listed;
  list.keypoints = gcv_job_read (job, meta->base.planes[GCV_PLANE_KEYPOINTS], error);
  return list.keypoints
      && gcv_job_new_plane (
          job, list.width * sizeof (guint32), list.height, &rendering->values, error)
      && gcv_keypoints_mark (job->backend, &list, rendering->output == GCV_OUTPUT_CORNERS,
          rendering->values, job->stream, error);
}

static gboolean
find_regions (GcvJob *job, GcvRendering *rendering, GError **error)
{
  const GcvRegionMeta *meta = gcv_buffer_get_region_meta (job->output);

  if (!gcv_meta_check (
          meta, "region", "cudasegtree", rendering->target.width, rendering->target.height, error))
    return FALSE;
  if (rendering->output == GCV_OUTPUT_LABELS && meta->summary.n_regions > G_MAXUINT16 + 1)
    return gcv_fail (error, GCV_ERROR_INPUT,
        "The cut has %u regions, but 16-bit labels can number only 65536. Ask for fewer, or read "
        "the region meta's 32-bit labels",
        meta->summary.n_regions);

  rendering->values = (GcvPlane){ gcv_job_read (job, meta->base.planes[GCV_PLANE_LABELS], error),
    meta->base.width * sizeof (guint32) };
  rendering->regions = rendering->values.data
      ? gcv_job_read (job, meta->base.planes[GCV_PLANE_REGIONS], error)
      : NULL;
  return rendering->regions != NULL;
}

static const struct {
  const gchar *name, *description;
  /* NULL for the input's own. */
  const gchar *formats;
  FindSources find_sources;
  gint views_shown;
} outputs[GCV_N_OUTPUTS] = {
  [GCV_OUTPUT_VIEW] = { "view", "The input picture", NULL, NULL, 1 },
  [GCV_OUTPUT_HEATMAP]
  = { "heatmap", "Disparity in colour, holes black", DRAWING, find_disparity, 0 },
  [GCV_OUTPUT_DISPARITY]
  = { "disparity", "Signed 16-bit sixteenths of a pixel, holes -32768", GRAY16, find_disparity, 0 },
  [GCV_OUTPUT_DISPARITY8]
  = { "disparity8", "The search range as 8-bit grey, holes 0", GRAY8, find_disparity, 0 },
  [GCV_OUTPUT_CONFIDENCE]
  = { "confidence", "Match confidence as 8-bit grey, holes 0", GRAY8, find_disparity, 0 },
  [GCV_OUTPUT_CORNERS]
  = { "corners", "The picture with a circle around each keypoint", DRAWING, find_keypoints, 1 },
  [GCV_OUTPUT_STRENGTH]
  = { "strength", "Each keypoint's strength as 8-bit grey, on black", GRAY8, find_keypoints, 0 },
  [GCV_OUTPUT_LABELS] = { "labels", "16-bit region numbers", GRAY16, find_regions, 0 },
  [GCV_OUTPUT_REGIONS] = { "regions", "Each region in its mean colour", DRAWING, find_regions, 0 },
  [GCV_OUTPUT_PALETTE]
  = { "palette", "Each region in a colour of its own", DRAWING, find_regions, 0 },
  [GCV_OUTPUT_BOUNDARIES]
  = { "boundaries", "The picture with the regions' borders", DRAWING, find_regions, 1 },
  [GCV_OUTPUT_DEPTH]
  = { "depth", "16-bit millimetres, 0 for a hole or past 65535", GRAY16, find_depth, 0 },
  [GCV_OUTPUT_RECTIFIED] = { "rectified", "Both rectified views side by side", DRAWING, NULL, 2 },
};

GType
gcv_output_register_enum (const gchar *type_name, guint offered)
{
  /* A static type keeps its values for good. */
  GEnumValue *values = g_new0 (GEnumValue, GCV_N_OUTPUTS + 1);
  gint count = 0;

  for (gint output = 0; output < GCV_N_OUTPUTS; output++)
    if (offered & 1U << output)
      values[count++] = (GEnumValue){ output, outputs[output].description, outputs[output].name };
  return g_enum_register_static (type_name, values);
}

const gchar *
gcv_output_name (GcvOutput output)
{
  return outputs[output].name;
}

GstCaps *
gcv_template_caps (void)
{
  return gst_caps_from_string (GCV_HAVE_CUDA ? SYSTEM_CAPS "; " CUDA_CAPS : SYSTEM_CAPS);
}

static void
append_in_memory (GstCaps **caps, const GstStructure *structure, gboolean cuda)
{
  *caps = gst_caps_merge_structure_full (*caps, gst_structure_copy (structure),
      cuda ? gst_caps_features_from_string (GCV_CUDA_MEMORY_FEATURE) : NULL);
}

/* Carries @caps across the element, towards the source pad or away from it. */
static GstCaps *
transform_caps (GcvOutput output, GstCaps *caps, gboolean downstream, gboolean may_use_cuda)
{
  g_autoptr (GstCaps) supported = gcv_template_caps ();
  g_autoptr (GstCaps) result = gst_caps_new_empty ();
  const gchar *formats = outputs[output].formats;

  if (gst_caps_is_any (caps))
    return g_steal_pointer (&supported);

  for (guint i = 0; i < gst_caps_get_size (caps); i++) {
    g_autoptr (GstStructure) structure = gst_structure_copy (gst_caps_get_structure (caps, i));
    const gboolean keep_cuda = downstream && !formats
        && gst_caps_features_contains (gst_caps_get_features (caps, i), GCV_CUDA_MEMORY_FEATURE);

    if (formats)
      gst_structure_remove_fields (structure, "format", "colorimetry", "chroma-site", NULL);
    if (outputs[output].views_shown == 2) {
      gint width = 0;

      if (downstream && gst_structure_get_int (structure, "width", &width))
        gst_structure_set (structure, "width", G_TYPE_INT, 2 * width, NULL);
      else
        gst_structure_remove_field (structure, "width");
    }
    if (formats && downstream) {
      GValue list = G_VALUE_INIT;

      gst_value_deserialize (g_value_init (&list, GST_TYPE_LIST), formats);
      gst_structure_take_value (structure, "format", &list);
    }
    append_in_memory (&result, structure, may_use_cuda && keep_cuda);
    append_in_memory (&result, structure, may_use_cuda && !keep_cuda);
  }
  return gst_caps_intersect_full (result, supported, GST_CAPS_INTERSECT_FIRST);
}

GstCaps *
gcv_output_caps (GcvOutput output, GstCaps *input, gboolean may_use_cuda)
{
  return transform_caps (output, input, TRUE, may_use_cuda);
}

GstCaps *
gcv_input_caps (GcvOutput output, GstCaps *downstream)
{
  return transform_caps (output, downstream, FALSE, TRUE);
}

gboolean
gcv_output_draw (
    GcvOutput output, GcvJob *job, const GcvFrame *views, const GcvFrame *target, GError **error)
{
  const FindSources find_sources = outputs[output].find_sources;
  GcvRendering rendering = { .output = output };

  if (!gcv_frame_write (target, job, &rendering.target, error))
    return FALSE;
  for (gint i = 0; i < outputs[output].views_shown; i++)
    if (!gcv_frame_read_mapped (&views[i], job, &rendering.views[i], error))
      return FALSE;
  if (output == GCV_OUTPUT_VIEW)
    return gcv_picture_copy (job->backend, rendering.views, &rendering.target, job->stream, error);
  if (!find_sources)
    return gcv_render (job->backend, &rendering, job->stream, error);

  gcv_meta_add (target->buffer, gcv_rendered_meta_get_info (), target->region.w, target->region.h);
  return find_sources (job, &rendering, error)
      && gcv_render (job->backend, &rendering, job->stream, error);
}
