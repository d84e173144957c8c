/* Usage: read-metas [cpu|cuda]
 *
 * Pulls frames from an appsink and reads every meta: on the host, and where they are on the device
 * through device pointers too. */
#include <cuda_runtime_api.h>
#include <gcv/metas.h>
#include <gst/app/gstappsink.h>

#define PIPELINE \
  "stereotestsrc num-buffers=2 ! video/x-raw,width=640,height=240 ! " \
  "cudasgm backend=%1$s focal-length=400 baseline=0.1 num-disparities=64 output=view ! " \
  "cudapermuto backend=%1$s mode=disparity ! cudafast backend=%1$s max-corners=50 ! " \
  "cudasegtree backend=%1$s regions=20 output=view ! cudaframecompare backend=%1$s ! " \
  "appsink name=sink sync=false"

/* A pointer into the plane where it lies. With the plane's context current, an application would
 * launch its kernels on it; this one fetches a single item. */
static gboolean
read_on_device (GstMemory *plane, gsize offset, gpointer item, gsize size)
{
  GstMapInfo map;

  if (!gst_memory_map (plane, &map, GST_MAP_READ | GCV_MAP_DEVICE))
    return FALSE;
  const cudaError_t status = cudaMemcpy (item, map.data + offset, size, cudaMemcpyDeviceToHost);
  gst_memory_unmap (plane, &map);
  return status == cudaSuccess;
}

/* The first mapping for the host copies the whole plane there. */
static gboolean
read_on_host (GstMemory *plane, gsize offset, gpointer item, gsize size)
{
  GstMapInfo map;

  if (!gst_memory_map (plane, &map, GST_MAP_READ))
    return FALSE;
  memcpy (item, map.data + offset, size);
  gst_memory_unmap (plane, &map);
  return TRUE;
}

typedef gboolean (*Reader) (GstMemory *plane, gsize offset, gpointer item, gsize size);
#define READ_ITEM(read, plane, index, item) \
  read (plane, (index) * sizeof (item), &(item), sizeof (item))

/* Follows the first corner through every plane. */
static gboolean
describe_corner (GstBuffer *buffer, const gchar *where, Reader read)
{
  const GcvDisparityMeta *stereo = gcv_buffer_get_disparity_meta (buffer);
  const GcvKeypointMeta *corners = gcv_buffer_get_keypoint_meta (buffer);
  const GcvRegionMeta *regions = gcv_buffer_get_region_meta (buffer);
  const GcvCamera *camera = gcv_disparity_meta_get_camera (stereo);
  gint width = 0, height = 0;
  GcvKeypoint corner;
  GcvRegion region;
  gint16 sixteenths = 0;
  guint8 confidence = 0;
  guint32 label = 0;

  gcv_disparity_meta_get_size (stereo, &width, &height);
  if (gcv_keypoint_meta_get_count (corners) == 0
      || !READ_ITEM (read, gcv_keypoint_meta_get_keypoints (corners), 0, corner))
    return FALSE;

  const gsize pixel = (gsize) corner.y * width + corner.x;
  if (!READ_ITEM (read, gcv_disparity_meta_get_disparity (stereo), pixel, sixteenths)
      || !READ_ITEM (read, gcv_disparity_meta_get_confidence (stereo), pixel, confidence)
      || !READ_ITEM (read, gcv_region_meta_get_labels (regions), pixel, label)
      || !READ_ITEM (read, gcv_region_meta_get_regions (regions), label, region))
    return FALSE;
  g_print (
      "  %s: corner (%d, %d) at %.3f m with confidence %d, in a region of %u pixels at %.3f m\n",
      where, corner.x, corner.y,
      gcv_camera_get_distance (camera, (gdouble) sixteenths / GCV_DISPARITY_SCALE), confidence,
      region.area, gcv_camera_get_distance (camera, region.disparity));
  return TRUE;
}

static gboolean
describe_frame (GstBuffer *buffer)
{
  const GcvKeypointMeta *corners = gcv_buffer_get_keypoint_meta (buffer);
  GstMemory *list = gcv_keypoint_meta_get_keypoints (corners);

  g_print ("%u corners, %u regions, %u lattice vertices, %s\n",
      gcv_keypoint_meta_get_count (corners),
      gcv_region_meta_get_count (gcv_buffer_get_region_meta (buffer)),
      gcv_lattice_meta_get_vertex_count (gcv_buffer_get_lattice_meta (buffer)),
      gcv_compare_meta_get_order (gcv_buffer_get_compare_meta (buffer)) == 0 ? "repeated" : "new");
  if (gcv_memory_push_cuda_context (list)) {
    const gboolean described = describe_corner (buffer, "device", read_on_device);

    gcv_memory_pop_cuda_context (list);
    if (!described)
      return FALSE;
  }
  return describe_corner (buffer, "host", read_on_host);
}

static gboolean
run (GstElement *pipeline, GError **error)
{
  g_autoptr (GstElement) sink = gst_bin_get_by_name (GST_BIN (pipeline), "sink");
  gboolean running
      = gst_element_set_state (pipeline, GST_STATE_PLAYING) != GST_STATE_CHANGE_FAILURE;

  for (GstSample *sample; running && (sample = gst_app_sink_pull_sample (GST_APP_SINK (sink)));) {
    running = describe_frame (gst_sample_get_buffer (sample));
    gst_sample_unref (sample);
  }

  g_autoptr (GstMessage) message
      = gst_bus_pop_filtered (GST_ELEMENT_BUS (pipeline), GST_MESSAGE_ERROR);
  if (message)
    gst_message_parse_error (message, error, NULL);
  gst_element_set_state (pipeline, GST_STATE_NULL);
  return running && !message;
}

int
main (int argc, char **argv)
{
  gst_init (&argc, &argv);

  g_autoptr (GError) error = NULL;
  g_autofree gchar *description = g_strdup_printf (PIPELINE, argc > 1 ? argv[1] : "auto");
  g_autoptr (GstElement) pipeline = gst_parse_launch (description, &error);

  if (!error && run (pipeline, &error))
    return 0;
  g_printerr ("%s\n", error ? error->message : "A meta could not be read");
  return 1;
}
