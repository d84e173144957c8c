/* Metas on their way: through other elements, past their pipeline's end, and as bytes. */
#include <gcv/metas.h>
#include <glib/gstdio.h>
#include <gst/allocators/allocators.h>
#include <math.h>
#include <unistd.h>

#include "elements/suites.h"
#include "support/digest.h"
#include "support/rig.h"
#include "support/samples.h"

static Rig *
analysing_rig (const Variant *variant, const gchar *then)
{
  return rig_new_stopped ("stereotestsrc num-buffers=1 ! video/x-raw,width=96,height=32 ! "
                          "videoconvert ! video/x-raw,format=NV12 %2$s ! "
                          "cudasgm backend=%1$s num-disparities=16 focal-length=100 baseline=0.5 "
                          "output=view ! cudapermuto backend=%1$s mode=disparity ! "
                          "cudafast backend=%1$s orientation=true threshold=5 ! cudasegtree "
                          "backend=%1$s regions=9 output=view ! cudaframecompare backend=%1$s %3$s",
      variant->backend, variant->upload, then);
}

/* The sample outlives its pipeline. */
static GstSample *
analysed_frame (const Variant *variant, const gchar *then)
{
  g_autofree gchar *ending = g_strconcat (then, " !" SINK ("out"), NULL);
  g_autoptr (Rig) rig = rig_play (analysing_rig (variant, ending));

  return rig_pull (rig, "out");
}

static void
test_survival (const Variant *variant)
{
  static const gchar *const in_system_memory[] = { "! queue",
    "! tee name=t t. ! queue ! fakesink t. ! queue", "! videoconvert ! video/x-raw,format=RGB",
    "! videoscale ! video/x-raw,width=20,height=50", NULL };
  static const gchar *const in_cuda_memory[]
      = { "! " IN_CUDA_MEMORY " ! queue", "! " IN_CUDA_MEMORY " ! cudadownload ! video/x-raw",
          "! " IN_CUDA_MEMORY " ! cudaconvert ! " IN_CUDA_MEMORY ",format=RGBA", NULL };
  g_autoptr (GstSample) expected = analysed_frame (variant, "");
  g_autoptr (GstElementFactory) converter = gst_element_factory_find ("cudaconvert");

  g_assert_cmpuint (
      gcv_keypoint_meta_get_count (gcv_buffer_get_keypoint_meta (gst_sample_get_buffer (expected))),
      >, 0);
  for (const gchar *const *then = variant->cuda_memory ? in_cuda_memory : in_system_memory; *then;
       then++) {
    /* GStreamer 1.22 has none beside CUDA 13. */
    if (strstr (*then, "cudaconvert") && !converter)
      continue;

    g_autoptr (GstSample) actual = analysed_frame (variant, *then);
    assert_same_digest (
        digest_metas, gst_sample_get_buffer (actual), gst_sample_get_buffer (expected));
  }
}

static guint32
number_at (const guint8 *bytes)
{
  guint32 number = 0;

  memcpy (&number, bytes, sizeof number);
  return number;
}

static GByteArray *
serialise (GstBuffer *buffer)
{
  GByteArray *bytes = g_byte_array_new ();

  assert_ok (gcv_buffer_serialize_metas (buffer, bytes, &error));
  return bytes;
}

static GstBuffer *
deserialise (const guint8 *bytes, gsize size)
{
  GstBuffer *buffer = gst_buffer_new ();

  assert_ok (gcv_buffer_deserialize_metas (buffer, bytes, size, &error));
  return buffer;
}

static void
assert_refused (const guint8 *bytes, gsize size, const gchar *cause)
{
  g_autoptr (GstBuffer) buffer = gst_buffer_new ();
  g_autoptr (GError) error = NULL;
  gpointer state = NULL;

  g_assert_false (gcv_buffer_deserialize_metas (buffer, bytes, size, &error));
  g_assert_error (error, GCV_ERROR, GCV_ERROR_INPUT);
  assert_says (error->message, cause);
  g_assert_null (gst_buffer_iterate_meta (buffer, &state));
}

static void
assert_has_camera (GstBuffer *buffer)
{
  const GcvCameraMeta *meta = gcv_buffer_get_camera_meta (buffer);
  const GcvCamera expected = { 100, 100, 23.5, 15.5, 0.5, 0 };
  gint width = 0, height = 0;

  gcv_camera_meta_get_size (meta, &width, &height);
  g_assert_true (width == 48 && height == 32);
  g_assert_cmpmem (gcv_camera_meta_get_camera (meta), sizeof expected, &expected, sizeof expected);
}

static void
test_camera (const Variant *variant)
{
  g_autoptr (GstSample) known = analysed_frame (variant, "! visionrender backend=cpu");
  g_autoptr (GstSample) unknown
      = analysed_frame (variant, "! cudasgm backend=cpu layout=top-bottom alignment=off");

  assert_has_camera (gst_sample_get_buffer (known));
  g_assert_null (gcv_buffer_get_camera_meta (gst_sample_get_buffer (unknown)));
}

static void
test_round_trip (const Variant *variant)
{
  g_autoptr (GstSample) sample = analysed_frame (variant, "");
  g_autoptr (GByteArray) bytes = serialise (gst_sample_get_buffer (sample));
  g_autoptr (GstBuffer) copy = deserialise (bytes->data, bytes->len);

  assert_same_digest (digest_metas, copy, gst_sample_get_buffer (sample));
  assert_has_camera (copy);
}

#if GST_CHECK_VERSION(1, 24, 0)
static void
test_same_as_gstreamer (void)
{
  g_autoptr (GstSample) sample = analysed_frame (&cpu_variant, "");
  g_autoptr (GByteArray) ours = serialise (gst_sample_get_buffer (sample));
  g_autoptr (GByteArray) theirs = g_byte_array_new ();
  g_autoptr (GstBuffer) copy = gst_buffer_new ();
  gpointer state = NULL;

  for (GstMeta *meta; (meta = gst_buffer_iterate_meta (gst_sample_get_buffer (sample), &state));)
    if (g_str_has_prefix (g_type_name (meta->info->type), "Gcv"))
      g_assert_true (gst_meta_serialize_simple (meta, theirs));
  g_assert_cmpmem (ours->data, ours->len, theirs->data, theirs->len);

  for (guint32 done = 0, used = 0; done < ours->len; done += used)
    g_assert_nonnull (gst_meta_deserialize (copy, ours->data + done, ours->len - done, &used));
  assert_same_digest (digest_metas, copy, gst_sample_get_buffer (sample));
}
#endif

/* The file holds the metas of analysed_frame() on the CPU, in version 1 of the format. */
static void
test_stored_metas (void)
{
  g_autofree gchar *bytes = NULL;
  gsize size = 0;

  assert_ok (g_file_get_contents (
      g_test_get_filename (G_TEST_DIST, "data", "metas-1.bin", NULL), &bytes, &size, &error));

  g_autoptr (GstBuffer) buffer = deserialise ((guint8 *) bytes, size);
  g_autofree gchar *digest = digest_metas (buffer);
  g_assert_cmpstr (digest, ==,
      " disparity 48x32 0+16 100 100 23.5 15.5 0.5 0 d45e8503 39dabb2f keypoints 114/114 4ae006ab "
      "19ada677 c957bd50 regions 9 6 7b710c6f 5735fdb3 c890fb69 lattice 1 5399 compare 1 0 0");

  /* What is written today is what was written then. */
  g_autoptr (GByteArray) again = serialise (buffer);
  g_assert_cmpmem (again->data, again->len, bytes, size);
}

/* Whatever is still accepted must be safe to read and to draw. */
static void
test_damaged_bytes (void)
{
  g_autoptr (GstSample) sample = analysed_frame (&cpu_variant, "");
  g_autoptr (GByteArray) all = serialise (gst_sample_get_buffer (sample));
  gint refused = 0;

  for (gint start = 0, size = 0; start < (gint) all->len; start += size) {
    const gint header = (gint) number_at (all->data + start + 4) + 10;

    size = (gint) number_at (all->data + start);
    for (gint index = 0; index < 400; index++) {
      g_autoptr (GRand) random = case_random (index);
      g_autofree guint8 *bytes = g_memdup2 (all->data + start, size);
      g_autoptr (GstBuffer) buffer = gst_buffer_new ();

      bytes[index < 300 ? between (random, header - 1, (index % 2 ? MIN (size, 200) : size) - 1)
                        : between (random, 0, header - 1)]
          ^= between (random, 1, 255);
      const gboolean accepted = gcv_buffer_deserialize_metas (buffer, bytes, size, NULL);
      g_autofree gchar *digest = digest_metas (buffer);
      const GcvRegionMeta *regions = gcv_buffer_get_region_meta (buffer);

      refused += !accepted && index < 300;
      g_assert_true (accepted || *digest == '\0');
      if (regions) {
        g_autofree guint32 *labels
            = memory_dup (gcv_region_meta_get_labels (regions), sizeof *labels * 48 * 32);
        for (gint i = 0; i < 48 * 32; i++)
          g_assert_cmpuint (labels[i], <, gcv_region_meta_get_count (regions));
      }
    }
  }
  g_assert_cmpint (refused, >, 200);
}

static void
test_foreign_bytes (void)
{
  g_autoptr (GstSample) sample = analysed_frame (&cpu_variant, "");
  g_autoptr (GByteArray) bytes = serialise (gst_sample_get_buffer (sample));
  static const guint8 unknown[] = "\x10\0\0\0\x04\0\0\0Mine\0\x07xy";

  assert_refused (bytes->data, bytes->len - 1, "cut off");
  assert_refused ((const guint8 *) "{\"version\":1}", 13, "no meta at all");

  g_byte_array_prepend (bytes, unknown, sizeof unknown - 1);
  g_autoptr (GstBuffer) copy = deserialise (bytes->data, bytes->len);
  assert_same_digest (digest_metas, copy, gst_sample_get_buffer (sample));

  guint8 *ours = bytes->data + sizeof unknown - 1;
  ours[9 + number_at (ours + 4)] = 2;
  assert_refused (bytes->data, bytes->len, "version 2, which needs a later release");
}

static void
test_non_finite_camera (void)
{
  g_autoptr (GstSample) sample = analysed_frame (&cpu_variant, "");
  GcvCamera *camera = (GcvCamera *) gcv_disparity_meta_get_camera (
      gcv_buffer_get_disparity_meta (gst_sample_get_buffer (sample)));
  gdouble *const fields[] = { &camera->focal_x, &camera->focal_y, &camera->center_x,
    &camera->center_y, &camera->baseline, &camera->disparity_offset };

  for (gsize i = 0; i < 2 * G_N_ELEMENTS (fields); i++) {
    const GcvCamera sound = *camera;

    *fields[i / 2] = i % 2 ? NAN : INFINITY;
    g_autoptr (GByteArray) bytes = serialise (gst_sample_get_buffer (sample));
    assert_refused (bytes->data, bytes->len, "GcvDisparityMeta");
    *camera = sound;
  }
}

/* From this version unixfdsink can wait for its receiver. */
#if GST_CHECK_VERSION(1, 28, 0)
/* Stands in for upstream's shared memory, which conda-forge's build lacks. */
typedef GstFdAllocator FileAllocator;
typedef GstFdAllocatorClass FileAllocatorClass;
GType file_allocator_get_type (void);
G_DEFINE_TYPE (FileAllocator, file_allocator, GST_TYPE_FD_ALLOCATOR)

static GstMemory *
allocate_file (GstAllocator *allocator, gsize size, GstAllocationParams *params)
{
  g_autofree gchar *path = NULL;
  const gint file = g_file_open_tmp (NULL, &path, NULL);

  g_assert_cmpint (
      lseek (file, (off_t) size - 1, SEEK_SET) + write (file, "", 1) + g_unlink (path), ==, size);
  return gst_fd_allocator_alloc (allocator, file, size, GST_FD_MEMORY_FLAG_NONE);
}

static void
file_allocator_class_init (FileAllocatorClass *klass)
{
  GST_ALLOCATOR_CLASS (klass)->alloc = allocate_file;
}

static void
file_allocator_init (FileAllocator *self)
{
  GST_OBJECT_FLAG_UNSET (self, GST_ALLOCATOR_FLAG_CUSTOM_ALLOC);
}

static GstPadProbeReturn
propose_files (GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  g_autoptr (GstAllocator) allocator
      = gst_object_ref_sink (g_object_new (file_allocator_get_type (), NULL));

  if (GST_QUERY_TYPE (info->data) != GST_QUERY_ALLOCATION)
    return GST_PAD_PROBE_OK;
  gst_query_add_allocation_param (info->data, allocator, NULL);
  return GST_PAD_PROBE_HANDLED;
}

static void
test_another_process (const Variant *variant)
{
  g_autofree gchar *folder = g_dir_make_tmp (NULL, NULL);
  g_autofree gchar *ending
      = g_strdup_printf ("! video/x-raw ! unixfdsink name=out min-memory-size=-1 "
                         "wait-for-connection=true socket-path=%s/socket",
          folder);
  g_autofree gchar *receiver = g_strdup_printf ("gst-launch-1.0 -q unixfdsrc socket-path=%s/socket "
                                                "num-buffers=1 ! visionjsonenc ! fdsink sync=false",
      folder);
  g_autoptr (GstSample) line = analysed_frame (variant, "! visionjsonenc");
  g_autofree gchar *expected = g_malloc0 (gst_buffer_get_size (gst_sample_get_buffer (line)) + 1);
  g_autofree gchar *received = NULL;
  Rig *sender = analysing_rig (variant, ending);

  gst_buffer_extract (gst_sample_get_buffer (line), 0, expected,
      gst_buffer_get_size (gst_sample_get_buffer (line)));
  gst_pad_add_probe (rig_element (sender, "out")->sinkpads->data,
      GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM, propose_files, NULL, NULL);
  gst_element_get_state (rig_play (sender), NULL, NULL, GST_CLOCK_TIME_NONE);
  assert_ok (g_spawn_command_line_sync (receiver, &received, NULL, NULL, &error));
  rig_free (sender);
  g_rmdir (folder);
  /* The receiver has its own times. */
  g_assert_cmpstr (strstr (received, "\"width\""), ==, strstr (expected, "\"width\""));
}
#endif

void
add_meta_tests (void)
{
  add_variants ("/metas/survival", test_survival);
#if GST_CHECK_VERSION(1, 28, 0)
  add_variants ("/metas/another-process", test_another_process);
#endif
#if GST_CHECK_VERSION(1, 24, 0)
  g_test_add_func ("/metas/same-as-gstreamer", test_same_as_gstreamer);
#endif
  add_variants ("/metas/camera", test_camera);
  add_variants ("/metas/round-trip", test_round_trip);
  g_test_add_func ("/metas/foreign-bytes", test_foreign_bytes);
  g_test_add_func ("/metas/stored", test_stored_metas);
  g_test_add_func ("/metas/damaged-bytes", test_damaged_bytes);
  g_test_add_func ("/metas/non-finite-camera", test_non_finite_camera);
}
