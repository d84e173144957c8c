/* The reader of visionunpack, on seeded damage to the stored packets. */
#include <gcv/elements.h>

#include "elements/pack/compression.h"
#include "elements/pack/packet.h"
#include "packets/fuzz.h"
#include "support/rig.h"

#define N_STORED 3

static GByteArray *
load_packet (gint index)
{
  g_autofree gchar *name = g_strdup_printf ("%d.bin", index);
  gchar *bytes = NULL;
  gsize size = 0;

  assert_ok (g_file_get_contents (
      g_test_get_filename (G_TEST_DIST, "data", "packets-1", name, NULL), &bytes, &size, &error));
  return g_byte_array_new_take ((guint8 *) bytes, size);
}

static void
damage (GRand *random, GByteArray *packet)
{
  const gint end = PICK (random, sizeof (GcvPacketHeader), (gint) packet->len);

  packet->data[between (random, offsetof (GcvPacketHeader, checksum), end - 1)]
      ^= PICK (random, 1, 0x80, between (random, 1, 255));
  if (between (random, 0, 9) == 0)
    g_byte_array_set_size (packet, between (random, 0, end - 1));
}

static void
test_damage (void)
{
  gint accepted = 0;

  for (gint i = 0; i < random_cases (4000); i++) {
    g_autoptr (GRand) random = case_random (i);
    g_autoptr (GByteArray) packet = load_packet (i % N_STORED);
    GstCaps *caps = NULL;
    guint64 number = 0;

    damage (random, packet);
    assert_fails (gcv_packet_read (packet->data, packet->len, G_MAXUINT64, &caps, &number, &error),
        GCV_ERROR_INPUT, "It");
    accepted += try_packet (packet->data, packet->len);
  }
  g_assert_cmpint (accepted, >, random_cases (4000) / 10);
  g_assert_cmpint (accepted, <, random_cases (4000) * 9 / 10);
}

static void
test_compression_is_lossless (void)
{
  for (gint size = 0; size < 300; size++) {
    g_autoptr (GRand) random = case_random (size);
    g_autofree guint8 *bytes = g_malloc (size + 1), *back = g_malloc (size + 1),
                      *packed = g_malloc (gcv_compress_bound (size));

    for (gint i = 0; i < size; i++)
      bytes[i] = between (random, 0, 255);

    const gsize written = gcv_compress (bytes, size, packed, NULL);
    g_assert_cmpuint (gcv_compressed_content_size (packed, written), ==, size);
    assert_ok (gcv_decompress (packed, written, back, size, &error));
    g_assert_cmpmem (back, size, bytes, size);
  }
}

/* Pushes a stored packet, renumbered, or one that is damaged. */
static void
push_packet (Rig *rig, guint64 number, GstClockTime pts, gboolean is_damaged)
{
  g_autoptr (GByteArray) packet = load_packet (0);
  GcvPacketHeader *header = (GcvPacketHeader *) packet->data;

  header->number = number;
  header->pts = pts;
  header->duration = GST_SECOND;
  header->is_discont = FALSE;
  header->checksum = gcv_packet_checksum (packet->data, packet->len) + is_damaged;
  gst_app_src_push_buffer (
      GST_APP_SRC (rig_element (rig, "in")), gst_buffer_new_memdup (packet->data, packet->len));
}

static void
expect_frame (Rig *rig, gint pts, gint running_time, gboolean is_discont)
{
  g_autoptr (GstSample) sample = rig_pull (rig, "out");
  GstBuffer *buffer = gst_sample_get_buffer (sample);

  g_assert_cmpuint (GST_BUFFER_PTS (buffer), ==, pts * GST_SECOND);
  g_assert_cmpuint (gst_segment_to_running_time (
                        gst_sample_get_segment (sample), GST_FORMAT_TIME, GST_BUFFER_PTS (buffer)),
      ==, running_time * GST_SECOND);
  g_assert_cmpint (GST_BUFFER_IS_DISCONT (buffer), ==, is_discont);
}

/* A receiver joins after an hour, misses three frames, and then the sender starts again. */
static void
test_counts_and_times (void)
{
  g_autoptr (Rig) rig
      = rig_new (SOURCE ("in") "caps=" GCV_PACKET_CAPS " ! visionunpack name=e !" SINK ("out"));

  push_packet (rig, 50, 3600 * GST_SECOND, FALSE);
  expect_frame (rig, 3600, 0, FALSE);
  push_packet (rig, 51, 3601 * GST_SECOND, TRUE);
  push_packet (rig, 54, 3604 * GST_SECOND, FALSE);
  expect_frame (rig, 3604, 4, TRUE);
  push_packet (rig, 0, 0, FALSE);
  expect_frame (rig, 0, 5, TRUE);
  push_packet (rig, 1, GST_SECOND, FALSE);
  expect_frame (rig, 1, 6, FALSE);

  g_assert_cmpuint (rig_statistic (rig, "e", "frames"), ==, 4);
  g_assert_cmpuint (rig_statistic (rig, "e", "damaged"), ==, 1);
  g_assert_cmpuint (rig_statistic (rig, "e", "lost"), ==, 3);
  g_assert_cmpint (rig_count_warnings (rig, "checksum is wrong"), ==, 1);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  gst_init (&argc, &argv);
  g_assert_true (gcv_register_elements (NULL));
  g_test_add_func ("/packets/compression-is-lossless", test_compression_is_lossless);
  g_test_add_func ("/packets/damage", test_damage);
  g_test_add_func ("/packets/counts-and-times", test_counts_and_times);
  return rig_run_tests ();
}
