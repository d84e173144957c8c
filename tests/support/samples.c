#include "support/samples.h"

#include "support/testing.h"

GstSample *
sample_new_noise (GRand *random, const gchar *format, gint width, gint height, gint padding)
{
  GstVideoInfo info;

  gst_video_info_set_format (&info, gst_video_format_from_string (format), width, height);
  info.fps_n = 25;

  g_autoptr (GstCaps) caps = gst_video_info_to_caps (&info);
  if (padding > 0) {
    info.size = 0;
    for (guint i = 0; i < GST_VIDEO_INFO_N_PLANES (&info); i++) {
      info.stride[i] += padding;
      info.offset[i] = info.size + padding;
      info.size = info.offset[i] + (gsize) info.stride[i] * height;
    }
  }

  guint8 *bytes = g_malloc (info.size);
  for (gsize i = 0; i < info.size; i++)
    bytes[i] = g_rand_int (random) & (i % 2 ? 0xff : 0xff << info.finfo->shift[0]);

  g_autoptr (GstBuffer) buffer = gst_buffer_new_wrapped (bytes, info.size);
  if (padding > 0)
    gst_buffer_add_video_meta_full (buffer, 0, GST_VIDEO_INFO_FORMAT (&info), width, height,
        GST_VIDEO_INFO_N_PLANES (&info), info.offset, info.stride);
  return gst_sample_new (buffer, caps, NULL, NULL);
}

GstSample *
sample_relaid (GRand *random, GstSample *sample, gint padding, gint margin)
{
  GstVideoInfo info = sample_info (sample);
  g_autoptr (GstSample) canvas = sample_new_noise (
      random, info.finfo->name, info.width + 2 * margin, info.height + 2 * margin, padding);
  GstBuffer *buffer = gst_sample_get_buffer (canvas);
  GstVideoInfo canvas_info = sample_info (canvas);
  GstVideoFrame from, to;

  g_assert_true (gst_video_frame_map (&from, &info, gst_sample_get_buffer (sample), GST_MAP_READ));
  g_assert_true (gst_video_frame_map (
      &to, &canvas_info, buffer, GST_MAP_WRITE | GST_VIDEO_FRAME_MAP_FLAG_NO_REF));
  for (gint i = 0; i < (gint) info.finfo->n_components; i++) {
    const gint step = GST_VIDEO_INFO_COMP_PSTRIDE (&info, i), x0 = margin >> info.finfo->w_sub[i],
               y0 = margin >> info.finfo->h_sub[i];
    const gint sample_size = gcv_sample_size ((gint) info.finfo->depth[i]);
    /* GStreamer 1.22's offset of P010's V is one byte short. */
    const gint skew = (gint) info.finfo->poffset[i] % sample_size;

    for (gint y = 0; y < GST_VIDEO_INFO_COMP_HEIGHT (&info, i); y++)
      for (gint x = 0; x < GST_VIDEO_INFO_COMP_WIDTH (&info, i); x++)
        memcpy ((guint8 *) GST_VIDEO_FRAME_COMP_DATA (&to, i) + skew
                + (y0 + y) * GST_VIDEO_FRAME_COMP_STRIDE (&to, i) + (x0 + x) * step,
            (guint8 *) GST_VIDEO_FRAME_COMP_DATA (&from, i) + skew
                + y * GST_VIDEO_FRAME_COMP_STRIDE (&from, i) + x * step,
            sample_size);
  }
  gst_video_frame_unmap (&to);
  gst_video_frame_unmap (&from);

  if (margin > 0) {
    GstVideoCropMeta *crop = gst_buffer_add_video_crop_meta (buffer);

    *crop = (GstVideoCropMeta){ crop->meta, margin, margin, info.width, info.height };
    if (padding == 0)
      gst_buffer_add_video_meta (
          buffer, 0, info.finfo->format, canvas_info.width, canvas_info.height);
  }
  return gst_sample_new (buffer, gst_sample_get_caps (sample), NULL, NULL);
}

GstSample *
sample_with_caps (GstSample *sample, const gchar *fields)
{
  g_autofree gchar *before = gst_caps_to_string (gst_sample_get_caps (sample));
  g_autofree gchar *after = g_strconcat (before, ",", fields, NULL);

  g_type_ensure (GST_TYPE_VIDEO_MULTIVIEW_FLAGSET);
  g_autoptr (GstCaps) caps = gst_caps_from_string (after);
  g_assert_nonnull (caps);

  return gst_sample_new (gst_sample_get_buffer (sample), caps, NULL, NULL);
}

GstVideoInfo
sample_info (GstSample *sample)
{
  GstVideoInfo info;

  g_assert_true (gst_video_info_from_caps (&info, gst_sample_get_caps (sample)));
  return info;
}

gboolean
sample_is_in_cuda_memory (GstSample *sample)
{
  return gst_caps_features_contains (
      gst_caps_get_features (gst_sample_get_caps (sample), 0), "memory:CUDAMemory");
}

Image *
sample_component (GstSample *sample, gint component)
{
  GstVideoInfo info = sample_info (sample);
  const gint sample_size = gcv_sample_size ((gint) GST_VIDEO_INFO_COMP_DEPTH (&info, 0));
  g_autoptr (Image) line = image_new (4 * (info.width + 1), 1, sample_size, 0);
  Image *image = image_new (info.width, info.height, sample_size, 0);
  GstVideoFrame frame;

  g_assert_true (gst_video_frame_map (&frame, &info, gst_sample_get_buffer (sample), GST_MAP_READ));
  for (gint y = 0; y < info.height; y++) {
    info.finfo->unpack_func (info.finfo, GST_VIDEO_PACK_FLAG_TRUNCATE_RANGE, line->host.data,
        frame.data, frame.info.stride, 0, y, info.width);
    for (gint x = 0; x < info.width; x++)
      image_set (image, x, y, image_get (line, 4 * x + component, 0));
  }
  gst_video_frame_unmap (&frame);
  return image;
}

Image *
sample_gray (GstSample *sample)
{
  const GstVideoInfo info = sample_info (sample);
  Image *gray = sample_component (sample, 1);

  if (GST_VIDEO_INFO_IS_RGB (&info)) {
    g_autoptr (Image) green = sample_component (sample, 2);
    g_autoptr (Image) blue = sample_component (sample, 3);

    for (gint y = 0; y < info.height; y++)
      for (gint x = 0; x < info.width; x++)
        image_set (gray, x, y,
            (9798 * image_get (gray, x, y) + 19235 * image_get (green, x, y)
                + 3735 * image_get (blue, x, y) + 16384)
                / 32768);
  }
  return gray;
}

Image *
image_crop (const Image *image, gint x, gint y, gint width, gint height)
{
  Image *part = image_new (width, height, image->sample_size, 0);

  for (gint i = 0; i < width * height; i++)
    image_set (part, i % width, i / width, image_get (image, x + i % width, y + i / width));
  return part;
}

gpointer
memory_dup (GstMemory *memory, gsize size)
{
  GstMapInfo map;

  g_assert_true (gst_memory_map (memory, &map, GST_MAP_READ));
  g_assert_cmpuint (map.size, ==, size);
  gpointer copy = g_memdup2 (map.data, size);
  gst_memory_unmap (memory, &map);
  return copy;
}

Image *
image_from_memory (GstMemory *memory, gint width, gint height, gint sample_size)
{
  Image *image = image_new (width, height, sample_size, 0);
  g_autofree gpointer bytes = memory_dup (memory, image->host.pitch * height);

  memcpy (image->host.data, bytes, image->host.pitch * height);
  return image;
}

const gchar *const *
input_formats (gboolean cuda_memory)
{
  static const gchar *const formats[] = { "GRAY8", "GRAY16_LE", "GRAY16_BE", "xRGB", "xBGR", "NV16",
    "YVYU", "NV12", "I420", "Y42B", "Y444", "YUY2", "UYVY", "RGBA", "BGRA", "ARGB", "ABGR", "RGBx",
    "BGRx", "RGB", "BGR", "YV12", "NV21", "P010_10LE", NULL };
  enum { ONLY_IN_SYSTEM_MEMORY = 7 };

  return formats + (cuda_memory ? ONLY_IN_SYSTEM_MEMORY : 0);
}
