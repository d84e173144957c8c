#include "core/outputs.h"

#include "metas/disparity.h"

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

typedef gboolean (*FindSources) (
    GcvJob *job, GstBuffer *buffer, GcvRendering *rendering, GError **error);

static gboolean
find_disparity (GcvJob *job, GstBuffer *buffer, GcvRendering *rendering, GError **error)
{
  const GcvDisparityMeta *meta = gcv_buffer_get_disparity_meta (buffer);
  const gboolean confidence = rendering->output == GCV_OUTPUT_CONFIDENCE;

  if (!gcv_meta_check (
          meta, "disparity", "cudasgm", rendering->target.width, rendering->target.height, error))
    return FALSE;
  rendering->min_disparity = meta->min_disparity;
  rendering->num_disparities = meta->num_disparities;
  rendering->values.pitch = meta->base.width * (confidence ? 1 : sizeof (gint16));
  rendering->values.data = gcv_job_read (
      job, meta->base.planes[confidence ? GCV_PLANE_CONFIDENCE : GCV_PLANE_DISPARITY], error);
  return rendering->values.data != NULL;
}

static const struct {
  const gchar *name, *description;
  /* NULL for the input's own. */
  const gchar *formats;
  FindSources find_sources;
} outputs[GCV_N_OUTPUTS] = {
  [GCV_OUTPUT_VIEW] = { "view", "The input picture", NULL, NULL },
  [GCV_OUTPUT_HEATMAP] = { "heatmap", "Disparity in colour, holes black", DRAWING, find_disparity },
  [GCV_OUTPUT_DISPARITY]
  = { "disparity", "Signed 16-bit sixteenths of a pixel, holes -32768", GRAY16, find_disparity },
  [GCV_OUTPUT_DISPARITY8]
  = { "disparity8", "The search range as 8-bit grey, holes 0", GRAY8, find_disparity },
  [GCV_OUTPUT_CONFIDENCE]
  = { "confidence", "Match confidence as 8-bit grey, holes 0", GRAY8, find_disparity },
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

gboolean
gcv_caps_are_cuda (const GstCaps *caps)
{
  return gst_caps_features_contains (gst_caps_get_features (caps, 0), GCV_CUDA_MEMORY_FEATURE);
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
    GcvOutput output, GcvJob *job, const GcvFrame *view, const GcvFrame *target, GError **error)
{
  GcvRendering rendering = { .output = output };
  GcvPicture picture;

  if (!gcv_frame_write (target, job, &rendering.target, error))
    return FALSE;
  if (output == GCV_OUTPUT_VIEW)
    return gcv_frame_read (view, job, &picture, error)
        && gcv_picture_copy (job->backend, &picture, &rendering.target, job->stream, error);

  gcv_meta_add (target->buffer, gcv_rendered_meta_get_info (), target->region.w, target->region.h);
  return outputs[output].find_sources (job, target->buffer, &rendering, error)
      && gcv_render (job->backend, &rendering, job->stream, error);
}
