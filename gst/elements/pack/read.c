/* Nothing in a packet is trusted: its checksum shows accidents, but anyone can compute it. */
#include <gcv/metas.h>

#include "common/arena.h"
#include "common/check.h"
#include "elements/pack/compression.h"
#include "elements/pack/packet.h"
#include "memory/allocator.h"
#include "memory/kinds.h"

static gboolean
read_header (const guint8 *packet, gsize size, GcvPacketHeader *header, GError **error)
{
  if (size < sizeof *header || memcmp (packet, GCV_PACKET_MAGIC, sizeof header->magic) != 0)
    return gcv_fail (error, GCV_ERROR_INPUT, "It does not start as visionpack's frames do");
  memcpy (header, packet, sizeof *header);
  if (header->checksum != gcv_packet_checksum (packet, size))
    return gcv_fail (error, GCV_ERROR_INPUT, "Its checksum is wrong");
  if (header->version != GCV_PACKET_VERSION || header->compression > GCV_COMPRESSION_ZSTD)
    return gcv_fail (error, GCV_ERROR_SETTINGS,
        "The frames are packed in version %u with compression %u, which needs a later release",
        header->version, header->compression);
  return TRUE;
}

static gboolean
is_our_format (gint format)
{
  g_auto (GStrv) names = g_strsplit (gcv_system_memory.formats, ",", -1);

  for (gchar **name = names; *name; name++)
    if ((gint) gst_video_format_from_string (g_strstrip (*name)) == format)
      return TRUE;
  return FALSE;
}

static gboolean
describes_a_frame (const GcvPacketHeader *header)
{
  /* GStreamer doubles the pixel aspect ratio of squeezed views. */
  return is_our_format (header->format) && MIN (header->width, header->height) > 0
      && MAX (header->width, header->height) <= GCV_MAX_SIZE && header->fps_n >= 0
      && header->fps_d > 0 && MIN (header->par_n, header->par_d) > 0
      && MAX (header->par_n, header->par_d) <= G_MAXINT / 2
      && (header->multiview_mode == GST_VIDEO_MULTIVIEW_MODE_NONE
          || gst_video_multiview_mode_to_caps_string (header->multiview_mode));
}

/* A value that came after the oldest GStreamer that we support reads as unknown. */
static guint
if_known (guint value, guint last)
{
  return value <= last ? value : 0;
}

/* Without a picture, a black one in grey stands in. */
static gboolean
read_info (const GcvPacketHeader *header, GstVideoInfo *info, GError **error)
{
  if (!describes_a_frame (header)
      || !gst_video_info_set_format (info,
          header->picture_size > 0 ? header->format : GST_VIDEO_FORMAT_GRAY8, header->width,
          header->height)
      || (header->picture_size > 0 && header->picture_size != info->size))
    return gcv_fail (error, GCV_ERROR_INPUT, "Its header describes no frame");

  info->fps_n = header->fps_n;
  info->fps_d = header->fps_d;
  info->par_n = header->par_n;
  info->par_d = header->par_d;
  GST_VIDEO_INFO_MULTIVIEW_MODE (info) = header->multiview_mode;
  GST_VIDEO_INFO_MULTIVIEW_FLAGS (info) = header->multiview_flags;
  if (header->picture_size > 0) {
    info->chroma_site = if_known (header->chroma_site, GST_VIDEO_CHROMA_SITE_DV);
    info->colorimetry
        = (GstVideoColorimetry){ if_known (header->range, GST_VIDEO_COLOR_RANGE_16_235),
            if_known (header->matrix, GST_VIDEO_COLOR_MATRIX_BT2020),
            if_known (header->transfer, GST_VIDEO_TRANSFER_BT601),
            if_known (header->primaries, GST_VIDEO_COLOR_PRIMARIES_EBU3213) };
  }
  return TRUE;
}

static gsize
body_size (const GcvPacketHeader *header)
{
  return (gsize) header->picture_size + header->metas_size;
}

static gboolean
check_sizes (const GcvPacketHeader *header, const GstVideoInfo *info, const guint8 *body,
    gsize size, guint64 max_size, GError **error)
{
  const guint64 stated = header->compression == GCV_COMPRESSION_ZSTD
      ? gcv_compressed_content_size (body, size)
      : size;
  const guint64 needed = (guint64) info->size + header->metas_size;

  if (stated != body_size (header))
    return gcv_fail (error, GCV_ERROR_INPUT, "Its size is not the one in its header");
  return needed <= max_size
      || gcv_fail (error, GCV_ERROR_SETTINGS,
          "A frame unpacks to %" G_GUINT64_FORMAT " bytes, but max-size is %" G_GUINT64_FORMAT
          ". Raise that if you trust the sender",
          needed, max_size);
}

/* The picture, and then the metas. */
static guint8 *
inflate_body (const GcvPacketHeader *header, gsize picture_size, const guint8 *body, gsize size,
    GError **error)
{
  g_autofree guint8 *bytes = gcv_host_alloc (picture_size + header->metas_size, error);

  if (!bytes)
    return NULL;

  guint8 *start = bytes + picture_size - header->picture_size;
  if (header->compression == GCV_COMPRESSION_NONE)
    memcpy (start, body, size);
  else if (!gcv_decompress (body, size, start, body_size (header), error))
    return NULL;
  return g_steal_pointer (&bytes);
}

GstBuffer *
gcv_packet_read (const guint8 *packet, gsize size, guint64 max_size, GstCaps **caps,
    guint64 *number, GError **error)
{
  GcvPacketHeader header = { 0 };
  GstVideoInfo info;

  gst_video_info_init (&info);
  if (!read_header (packet, size, &header, error) || !read_info (&header, &info, error)
      || !check_sizes (
          &header, &info, packet + sizeof header, size - sizeof header, max_size, error))
    return NULL;

  g_autoptr (GstBuffer) buffer = gst_buffer_new ();
  g_autofree guint8 *bytes
      = inflate_body (&header, info.size, packet + sizeof header, size - sizeof header, error);
  if (!bytes || !gcv_buffer_deserialize_metas (buffer, bytes + info.size, header.metas_size, error))
    return NULL;

  gst_buffer_append_memory (
      buffer, gcv_memory_new_take (g_realloc (g_steal_pointer (&bytes), info.size), info.size));
  GST_BUFFER_PTS (buffer) = header.pts;
  GST_BUFFER_DURATION (buffer) = header.duration;
  if (header.is_discont)
    GST_BUFFER_FLAG_SET (buffer, GST_BUFFER_FLAG_DISCONT);
  *caps = gst_video_info_to_caps (&info);
  *number = header.number;
  return g_steal_pointer (&buffer);
}
