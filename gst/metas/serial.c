#include "metas/serial.h"

#include <gst/base/gstbytereader.h>

#if GST_CHECK_VERSION(1, 24, 0)

#define FORMAT_VERSION 1
#define ABSENT G_MAXUINT32

/* Fields and planes are written as they lie in memory. */
G_STATIC_ASSERT (G_BYTE_ORDER == G_LITTLE_ENDIAN);

static gboolean
write_number (GstByteArrayInterface *bytes, guint32 number)
{
  return gst_byte_array_interface_append_data (bytes, (const guint8 *) &number, sizeof number);
}

static gboolean
write_block (GstByteArrayInterface *bytes, gconstpointer data, gsize size)
{
  return write_number (bytes, size)
      && (size == 0 || gst_byte_array_interface_append_data (bytes, data, size));
}

static gboolean
write_plane (GstByteArrayInterface *bytes, GstMemory *plane)
{
  GstMapInfo map;

  if (!plane)
    return write_number (bytes, ABSENT);
  if (!gst_memory_map (plane, &map, GST_MAP_READ))
    return FALSE;

  const gboolean written = write_block (bytes, map.data, map.size);
  gst_memory_unmap (plane, &map);
  return written;
}

static gboolean
serialize (const GstMeta *meta, GstByteArrayInterface *bytes, guint8 *version)
{
  const GcvMeta *base = (const GcvMeta *) meta;
  gboolean written = write_number (bytes, base->width) && write_number (bytes, base->height)
      && write_block (bytes, base + 1, meta->info->size - sizeof *base);

  for (gint i = 0; written && i < GCV_META_MAX_PLANES; i++)
    written = write_plane (bytes, base->planes[i]);
  *version = FORMAT_VERSION;
  return written;
}

static gboolean
read_plane (GstByteReader *reader, GcvMeta *meta, gint index, GcvMetaContents *contents)
{
  const guint8 *data = NULL;
  guint32 size = 0;

  if (!gst_byte_reader_get_uint32_le (reader, &size))
    return FALSE;
  if (size == ABSENT)
    return TRUE;

  /* A copy is aligned, and outlives the bytes. */
  gpointer copy
      = gst_byte_reader_get_data (reader, size, &data) ? g_try_malloc (MAX (size, 1)) : NULL;
  if (!copy)
    return FALSE;
  contents->planes[index] = memcpy (copy, data, size);
  meta->planes[index]
      = gst_memory_new_wrapped (GST_MEMORY_FLAG_READONLY, copy, size, 0, size, copy, g_free);
  return TRUE;
}

static gboolean
read_meta (GstByteReader *reader, GcvMeta *meta, gsize own_size, GcvMetaContents *contents)
{
  const guint8 *fields = NULL;
  guint32 size = 0;

  if (!gst_byte_reader_get_int32_le (reader, &meta->width)
      || !gst_byte_reader_get_int32_le (reader, &meta->height)
      || !gst_byte_reader_get_uint32_le (reader, &size)
      || !gst_byte_reader_get_data (reader, size, &fields) || MIN (meta->width, meta->height) < 1
      || MAX (meta->width, meta->height) > GCV_MAX_SIZE)
    return FALSE;

  /* Fields are only ever appended, and one that is missing is zero. */
  memcpy (meta + 1, fields, MIN (size, own_size));
  for (gint i = 0; i < GCV_META_MAX_PLANES; i++)
    if (!read_plane (reader, meta, i, contents))
      return FALSE;
  return TRUE;
}

static G_DEFINE_QUARK (GcvMetaCheck, check)

static GstMeta *
deserialize (
    const GstMetaInfo *info, GstBuffer *buffer, const guint8 *bytes, gsize size, guint8 version)
{
  const GcvMetaCheck is_sound = g_type_get_qdata (info->api, check_quark ());
  GstByteReader reader = { .data = bytes, .size = size };
  g_autoptr (GstBuffer) scratch = gst_buffer_new ();
  GcvMeta *meta = gcv_meta_add (scratch, info, 0, 0);
  GcvMetaContents contents = { { NULL } };

  if (version != FORMAT_VERSION || !read_meta (&reader, meta, info->size - sizeof *meta, &contents)
      || (is_sound && !is_sound (meta, &contents)))
    return NULL;
  gst_buffer_copy_into (buffer, scratch, GST_BUFFER_COPY_META, 0, -1);
  return gst_buffer_get_meta (buffer, info->api);
}

void
gcv_meta_make_serializable (GstMetaInfo *info, GcvMetaCheck is_sound)
{
  g_type_set_qdata (info->api, check_quark (), is_sound);
  info->serialize_func = serialize;
  info->deserialize_func = deserialize;
}

#endif
