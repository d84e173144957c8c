/* Whatever the reader accepts must be a whole frame, which packs into the same frame again. */
#include "packets/fuzz.h"

#include "elements/pack/packet.h"
#include "support/digest.h"

#define MAX_SIZE (1 << 20)

static void
assert_packs_again (GstBuffer *buffer, GstCaps *caps)
{
  g_autoptr (GByteArray) scratch = g_byte_array_new ();
  g_autoptr (GstCaps) caps_again = NULL;
  guint64 number = 0;
  GstVideoInfo info;
  GstMapInfo map;
  GcvJob job;

  g_assert_true (gst_video_info_from_caps (&info, caps));
  g_assert_cmpuint (gst_buffer_get_size (buffer), ==, info.size);

  const GcvFrame frame = gcv_frame_whole (buffer, caps, &info);
  const GcvDevice host = { .backend = GCV_BACKEND_REFERENCE };
  g_assert_true (gcv_job_begin (&job, &host, buffer, buffer, NULL));
  g_autoptr (GstMemory) packet
      = gcv_packet_write (&frame, &job, (GcvPacking){ .has_picture = TRUE }, 7, scratch, NULL);
  g_assert_true (gcv_job_end (&job, NULL) && packet && gst_memory_map (packet, &map, GST_MAP_READ));

  g_autoptr (GstBuffer) again
      = gcv_packet_read (map.data, map.size, G_MAXUINT64, &caps_again, &number, NULL);
  gst_memory_unmap (packet, &map);
  g_assert_true (again && number == 7 && GST_BUFFER_PTS (again) == GST_BUFFER_PTS (buffer));
  assert_same_digest (digest_metas, again, buffer);
}

gboolean
try_packet (const guint8 *data, gsize size)
{
  g_autofree guint8 *packet = g_memdup2 (data, size);
  g_autoptr (GstCaps) caps = NULL;
  g_autoptr (GError) error = NULL;
  guint64 number = 0;

  if (size >= offsetof (GcvPacketHeader, version))
    memcpy (packet + offsetof (GcvPacketHeader, checksum),
        &(guint32){ gcv_packet_checksum (packet, size) }, sizeof (guint32));

  g_autoptr (GstBuffer) buffer = gcv_packet_read (packet, size, MAX_SIZE, &caps, &number, &error);
  g_assert_true (!buffer != !error);
  if (buffer)
    assert_packs_again (buffer, caps);
  return buffer != NULL;
}

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  if (!gst_is_initialized ()) {
    g_setenv ("GST_REGISTRY_DISABLE", "yes", TRUE);
    g_log_set_always_fatal (G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    gst_init (NULL, NULL);
  }
  try_packet (data, size);
  return 0;
}
