/* All of a buffer's metas as bytes, with the header that gst_meta_serialize() has from 1.24 on. */
#include <gcv/metas.h>
/* Its inline functions read through misaligned pointers. */
#define GST_BYTE_READER_DISABLE_INLINES
#include <gst/base/gstbytereader.h>

#include "common/check.h"
#include "metas/meta.h"
#include "metas/serial.h"

static gboolean
append (gpointer bytes, gconstpointer data, gsize size)
{
  return size <= G_MAXUINT - ((GByteArray *) bytes)->len && g_byte_array_append (bytes, data, size);
}

static gboolean
write_meta (const GcvMeta *meta, GByteArray *bytes)
{
  const gchar *name = g_type_name (meta->meta.info->type);
  const guint32 sizes[] = { 0, strlen (name) };
  const guint start = bytes->len;

  if (!append (bytes, sizes, sizeof sizes) || !append (bytes, name, strlen (name) + 1)
      || !append (bytes, &(guint8){ GCV_META_VERSION }, 1)
      || !gcv_meta_write_payload (meta, append, bytes))
    return FALSE;
  memcpy (bytes->data + start, &(guint32){ bytes->len - start }, sizeof (guint32));
  return TRUE;
}

gboolean
gcv_buffer_serialize_metas (GstBuffer *buffer, GByteArray *bytes, GError **error)
{
  g_return_val_if_fail (GST_IS_BUFFER (buffer) && bytes, FALSE);

  const guint start = bytes->len;
  gpointer state = NULL;

  for (GstMeta *meta; (meta = gst_buffer_iterate_meta (buffer, &state));)
    if (gcv_meta_get_descriptor (meta->info) && !write_meta ((GcvMeta *) meta, bytes)) {
      g_byte_array_set_size (bytes, start);
      return gcv_fail (error, GCV_ERROR_NO_MEMORY,
          "Out of memory for copying %s from the device, or the bytes would pass 4 GiB",
          g_type_name (meta->info->type));
    }
  return TRUE;
}

static gboolean
read_meta (GstByteReader *reader, GstBuffer *buffer, GError **error)
{
  const guint start = gst_byte_reader_get_pos (reader);
  const gchar *name = NULL;
  guint32 size = 0, name_length = 0;
  guint8 version = 0;
  GstByteReader meta;

  if (!gst_byte_reader_peek_uint32_le (reader, &size)
      || !gst_byte_reader_get_sub_reader (reader, &meta, size)
      || !gst_byte_reader_skip (&meta, sizeof size)
      || !gst_byte_reader_get_uint32_le (&meta, &name_length)
      || !gst_byte_reader_get_string (&meta, &name) || strlen (name) != name_length
      || !gst_byte_reader_get_uint8 (&meta, &version))
    return gcv_fail (
        error, GCV_ERROR_INPUT, "The meta at byte %u is cut off, or is no meta at all", start);

  const GstMetaInfo *info = gst_meta_get_info (name);
  if (!info || !gcv_meta_get_descriptor (info)
      || gcv_meta_deserialize (info, buffer, meta.data + meta.byte, size - meta.byte, version))
    return TRUE;
  if (version > GCV_META_VERSION)
    return gcv_fail (error, GCV_ERROR_INPUT,
        "The %s at byte %u has version %u, which needs a later release", name, start, version);
  return gcv_fail (error, GCV_ERROR_INPUT, "The %s at byte %u is damaged", name, start);
}

gboolean
gcv_buffer_deserialize_metas (GstBuffer *buffer, const guint8 *data, gsize size, GError **error)
{
  g_return_val_if_fail (GST_IS_BUFFER (buffer) && gst_buffer_is_writable (buffer), FALSE);
  g_return_val_if_fail (data || size == 0, FALSE);

  g_autoptr (GstBuffer) scratch = gst_buffer_new ();
  GstByteReader reader = { .data = data, .size = size };

  if (size > G_MAXUINT)
    return gcv_fail (
        error, GCV_ERROR_INPUT, "A frame's metas take under 4 GiB, not %zu bytes", size);
  gcv_register_metas ();
  while (gst_byte_reader_get_remaining (&reader) > 0)
    if (!read_meta (&reader, scratch, error))
      return FALSE;
  return gst_buffer_copy_into (buffer, scratch, GST_BUFFER_COPY_META, 0, -1);
}
