#include "memory/frame.h"

#include "common/check.h"
#include "common/device.h"
#include "common/inline.h"
#include "memory/kinds.h"

typedef gpointer (*MapFunc) (GcvJob *job, GstMemory *memory, GError **error);

GcvFrame
gcv_frame_whole (GstBuffer *buffer, GstCaps *caps, const GstVideoInfo *info)
{
  return (GcvFrame){ buffer, caps, info, { 0, 0, info->width, info->height }, NULL };
}

gboolean
gcv_frame_is_whole (const GcvFrame *frame)
{
  return !frame->map && frame->region.w == frame->info->width
      && frame->region.h == frame->info->height;
}

gboolean
gcv_frame_has_plain_layout (const GcvFrame *frame)
{
  const GstVideoMeta *meta = gst_buffer_get_video_meta (frame->buffer);
  const GstVideoCropMeta *crop = gst_buffer_get_video_crop_meta (frame->buffer);

  if (crop && (crop->x != 0 || crop->y != 0))
    return FALSE;
  if (!meta)
    return TRUE;
  for (guint i = 0; i < GST_VIDEO_INFO_N_PLANES (frame->info); i++)
    if (meta->offset[i] != frame->info->offset[i] || meta->stride[i] != frame->info->stride[i])
      return FALSE;
  return (gint) meta->width == frame->info->width && (gint) meta->height == frame->info->height;
}

guint
gcv_component_offset (const GstVideoFormatInfo *format, gint component)
{
  /* GStreamer 1.22's table puts P010's V one byte after its U, not one sample. */
  if (format->format == GST_VIDEO_FORMAT_P010_10LE && component == GST_VIDEO_COMP_V)
    return sizeof (guint16);
  return format->poffset[component];
}

gint
gcv_frame_bit_depth (const GcvFrame *frame, const GcvJob *job)
{
  const gint container = 8 * gcv_sample_size ((gint) GST_VIDEO_INFO_COMP_DEPTH (frame->info, 0));

  /* P010 has its bits at the top of the 16. */
  return job->bit_depth > 0 && GST_VIDEO_INFO_IS_GRAY (frame->info)
      ? MIN (job->bit_depth, container)
      : container;
}

static void
describe_colors (const GstVideoInfo *info, GcvPicture *picture)
{
  if (GST_VIDEO_INFO_IS_RGB (info)) {
    picture->model = GCV_MODEL_RGB;
  } else if (GST_VIDEO_INFO_IS_YUV (info)) {
    gdouble kr = 0, kb = 0;

    if (!gst_video_color_matrix_get_Kr_Kb (info->colorimetry.matrix, &kr, &kb))
      gst_video_color_matrix_get_Kr_Kb (GST_VIDEO_COLOR_MATRIX_BT601, &kr, &kb);
    picture->model = GCV_MODEL_YUV;
    picture->bit_depth = 8;
    picture->has_low_bytes = GST_VIDEO_INFO_FORMAT (info) == GST_VIDEO_FORMAT_P010_10LE;
    gcv_yuv_matrix_init (
        &picture->yuv, kr, kb, info->colorimetry.range == GST_VIDEO_COLOR_RANGE_0_255);
  } else if (GST_VIDEO_INFO_FORMAT (info) == GST_VIDEO_FORMAT_GRAY8) {
    picture->model = GCV_MODEL_GRAY8;
  } else {
    picture->model
        = GST_VIDEO_FORMAT_INFO_IS_LE (info->finfo) ? GCV_MODEL_GRAY16_LE : GCV_MODEL_GRAY16_BE;
  }
}

/* Maps the memory under one component, once sure that the buffer holds every sample of @picture. */
static gboolean
map_channel (const GcvFrame *frame, GcvJob *job, MapFunc map, gint component, GcvPicture *picture,
    GError **error)
{
  const GstVideoFormatInfo *format = frame->info->finfo;
  const GstVideoMeta *meta = gst_buffer_get_video_meta (frame->buffer);
  const guint plane = format->plane[component];
  const gsize offset = meta ? meta->offset[plane] : frame->info->offset[plane];
  const gint stride = meta ? meta->stride[plane] : frame->info->stride[plane];
  const gsize columns = GST_VIDEO_SUB_SCALE (format->w_sub[component], picture->x + picture->width);
  const gsize rows = GST_VIDEO_SUB_SCALE (format->h_sub[component], picture->y + picture->height);
  const gsize sample_offset = gcv_component_offset (format, component) + picture->has_low_bytes;
  const gsize pixel_bytes = GST_VIDEO_INFO_IS_YUV (frame->info)
      ? sample_offset + 1
      : (gsize) format->pixel_stride[component];
  const gsize row_bytes = (columns - 1) * format->pixel_stride[component] + pixel_bytes;
  const gsize size = gst_buffer_get_size (frame->buffer), extent = (rows - 1) * stride + row_bytes;
  guint first = 0, count = 0;
  gsize skip = 0;

  if (stride < 0 || (gsize) stride < row_bytes)
    return gcv_fail (error, GCV_ERROR_INPUT,
        "Plane %u has a stride of %d bytes, but its rows take %zu", plane, stride, row_bytes);
  if (offset > size || extent > size - offset
      || !gst_buffer_find_memory (frame->buffer, offset, extent, &first, &count, &skip))
    return gcv_fail (error, GCV_ERROR_INPUT,
        "The buffer holds %zu bytes, too few for the %dx%d %s frame of its caps", size,
        frame->info->width, frame->info->height, format->name);

  g_autoptr (GstMemory) memory = gst_buffer_get_memory_range (frame->buffer, first, (gint) count);
  guint8 *data = map (job, memory, error);
  if (!data)
    return FALSE;

  picture->channels[component] = (GcvChannel){
    .plane = { data + skip + sample_offset, stride },
    .step = format->pixel_stride[component],
    .shift_x = (gint) format->w_sub[component],
    .shift_y = (gint) format->h_sub[component],
  };
  return TRUE;
}

static gboolean
map_picture (const GcvFrame *frame, GcvJob *job, MapFunc map, GcvPicture *picture, GError **error)
{
  const GstVideoFormatInfo *format = frame->info->finfo;
  const GstVideoCropMeta *crop = gst_buffer_get_video_crop_meta (frame->buffer);

  if (job->bit_depth != 0 && !gcv_check_range ("bit-depth", job->bit_depth, 8, 16, error))
    return FALSE;
  if (crop && (crop->x > G_MAXUINT16 || crop->y > G_MAXUINT16))
    return gcv_fail (error, GCV_ERROR_INPUT, "The crop meta starts outside the frame, at %u, %u",
        crop->x, crop->y);

  *picture = (GcvPicture){
    .x = frame->region.x + (crop ? (gint) crop->x : 0),
    .y = frame->region.y + (crop ? (gint) crop->y : 0),
    .width = frame->region.w,
    .height = frame->region.h,
    .bit_depth = gcv_frame_bit_depth (frame, job),
    .n_channels = (gint) format->n_components,
  };
  describe_colors (frame->info, picture);

  GcvFrame opened = *frame;
  opened.buffer = gcv_job_open (
      job, frame->buffer, gcv_memory_kind_of_caps (frame->caps, 0), frame->info, error);
  if (!opened.buffer)
    return FALSE;
  for (gint component = 0; component < picture->n_channels; component++)
    if (!map_channel (&opened, job, map, component, picture, error))
      return FALSE;

  /* The padding of RGBx and its kin is the byte that the colours leave. */
  if (picture->model == GCV_MODEL_RGB && picture->n_channels == 3 && format->pixel_stride[0] == 4) {
    const guint padding
        = 0 + 1 + 2 + 3 - format->poffset[0] - format->poffset[1] - format->poffset[2];
    GcvChannel *channel = &picture->channels[picture->n_channels++];

    *channel = picture->channels[0];
    channel->plane.data = (guint8 *) channel->plane.data - format->poffset[0] + padding;
  }
  return TRUE;
}

gboolean
gcv_frame_read (const GcvFrame *frame, GcvJob *job, GcvPicture *picture, GError **error)
{
  return map_picture (frame, job, gcv_job_read, picture, error);
}

gboolean
gcv_frame_write (const GcvFrame *frame, GcvJob *job, GcvPicture *picture, GError **error)
{
  /* The padding of recycled memory would carry old bytes into files. */
  if (gcv_backend_is_on_device (job->backend)
      && gcv_memory_kind_of_caps (frame->caps, 0) == &gcv_system_memory
      && (frame->info->width % 8 != 0 || frame->info->height % 2 != 0)) {
    gpointer data = gcv_job_write (job, gst_buffer_peek_memory (frame->buffer, 0), error);

    if (!data || !gcv_stream_zero (job->stream, data, frame->info->size, error))
      return FALSE;
  }
  return map_picture (frame, job, gcv_job_write, picture, error);
}

gboolean
gcv_frame_read_gray (
    const GcvFrame *frame, GcvJob *job, gint bit_depth, GcvPlane *gray, GError **error)
{
  GcvMappedPicture from = { .map = frame->map };

  if (!gcv_frame_read (frame, job, &from.picture, error))
    return FALSE;
  if (!from.map && gcv_picture_as_gray (&from.picture, bit_depth, gray))
    return TRUE;
  return gcv_job_new_plane (job, (gsize) frame->region.w * gcv_sample_size (bit_depth),
             frame->region.h, gray, error)
      && gcv_picture_to_gray (job->backend, &from, bit_depth, *gray, job->stream, error);
}
