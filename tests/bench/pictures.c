/* The pictures to time on. */
#include "bench/bench.h"
#include "support/rig.h"
#include "support/samples.h"

BenchSize
bench_size (const gchar *name, gint width, gint height)
{
  return g_str_has_suffix (name, "-times-10")
      ? (BenchSize){ 4 * width, 5 * height / 2, width, height }
      : (BenchSize){ width, height, width, height };
}

static GstSample *
repeat (GstSample *tile, BenchSize size)
{
  const GstVideoInfo from = sample_info (tile);
  const gsize row = (gsize) from.width * from.finfo->pixel_stride[0];
  GstVideoInfo to;
  GstMapInfo map;

  g_assert_cmpuint (from.finfo->n_planes, ==, 1);
  gst_video_info_set_format (&to, from.finfo->format, size.width, size.height);
  g_autoptr (GstBuffer) buffer = gst_buffer_new_allocate (NULL, to.size, NULL);
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (&to);

  gst_buffer_map (buffer, &map, GST_MAP_WRITE);
  for (gsize y = 0; y < (gsize) to.height; y++)
    for (gint column = 0; column < to.width / from.width; column++)
      gst_buffer_extract (gst_sample_get_buffer (tile), y % from.height * from.stride[0],
          map.data + y * to.stride[0] + column * row, row);
  gst_buffer_unmap (buffer, &map);
  return gst_sample_new (buffer, caps, NULL, NULL);
}

GstSample *
bench_load (const gchar *path, const gchar *layout, const gchar *format, BenchSize size)
{
  const gchar *folder = g_getenv ("GCV_TEST_DATA");
  g_autofree gchar *file = folder ? g_build_filename (folder, path, NULL) : NULL;
  const gboolean found = file && g_file_test (file, G_FILE_TEST_EXISTS);
  g_autofree gchar *source = found
      ? g_strdup_printf ("filesrc location=\"%s\" ! pngdec ! videoscale add-borders=false", file)
      : g_strdup_printf ("stereotestsrc num-buffers=1 layout=%s", layout);
  g_autoptr (Rig) rig
      = rig_new ("%s ! videoconvert ! video/x-raw,format=%s,width=%d,height=%d !" SINK ("out"),
          source, format, size.tile_width, size.tile_height);

  if (!found)
    g_printerr ("GCV_TEST_DATA has no %s: timing a synthetic scene\n", path);

  g_autoptr (GstSample) tile = rig_pull (rig, "out");
  return size.width > size.tile_width ? repeat (tile, size) : g_steal_pointer (&tile);
}

Image *
bench_load_gray (const gchar *path, const gchar *layout, BenchSize size)
{
  g_autoptr (GstSample) sample = bench_load (path, layout, "GRAY8", size);

  return sample_gray (sample);
}

Image *
bench_load_rgba (const gchar *path, BenchSize size)
{
  g_autoptr (GstSample) sample = bench_load (path, "left", "RGBA", size);

  return image_from_memory (
      gst_buffer_peek_memory (gst_sample_get_buffer (sample), 0), 4 * size.width, size.height, 1);
}

GstSample *
bench_upload (GstSample *sample)
{
  g_autoptr (GstSample) taken = sample;
  g_autoptr (Rig) rig = rig_new (SOURCE ("in") "! cudaupload ! " IN_CUDA_MEMORY " !" SINK ("out"));

  return rig_process (rig, taken);
}

GstSample *
bench_load_pair (const gchar *scene, BenchSize size)
{
  g_autofree gchar *left_path = g_strconcat (scene, "/left.png", NULL);
  g_autofree gchar *right_path = g_strconcat (scene, "/right.png", NULL);
  g_autoptr (GstSample) left = bench_load (left_path, "left", "RGBA", size);
  g_autoptr (GstSample) right = bench_load (right_path, "right", "RGBA", size);
  g_autoptr (GstBuffer) both = gst_buffer_append (gst_buffer_copy (gst_sample_get_buffer (left)),
      gst_buffer_copy (gst_sample_get_buffer (right)));
  g_autoptr (GstCaps) caps = gst_caps_copy (gst_sample_get_caps (left));
  g_autoptr (Rig) rig
      = rig_new (SOURCE ("in") "! videoconvert ! video/x-raw,format=NV12 !" SINK ("out"));

  gst_caps_set_simple (caps, "height", G_TYPE_INT, 2 * size.height, NULL);
  if (gst_buffer_get_video_meta (both))
    gst_buffer_remove_meta (both, (GstMeta *) gst_buffer_get_video_meta (both));

  g_autoptr (GstSample) stacked = gst_sample_new (both, caps, NULL, NULL);
  return bench_upload (rig_process (rig, stacked));
}
