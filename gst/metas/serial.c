#include "metas/serial.h"

#include <gcv/types.h>
/* Its inline functions read through misaligned pointers. */
#define GST_BYTE_READER_DISABLE_INLINES
#include <gst/base/gstbytereader.h>

#define ABSENT G_MAXUINT32
/* The format has at least this many planes, present or not. */
#define MIN_PLANES 4

/* Fields and planes are written as they lie in memory. */
G_STATIC_ASSERT (G_BYTE_ORDER == G_LITTLE_ENDIAN);

static gboolean
write_block (GcvAppendFunc append, gpointer bytes, gconstpointer data, gsize size)
{
  return size < ABSENT && append (bytes, &(guint32){ size }, sizeof (guint32))
      && (size == 0 || append (bytes, data, size));
}

static gboolean
write_plane (GcvAppendFunc append, gpointer bytes, GstMemory *plane)
{
  GstMapInfo map;

  if (!plane)
    return append (bytes, &(guint32){ ABSENT }, sizeof (guint32));
  if (!gst_memory_map (plane, &map, GST_MAP_READ))
    return FALSE;

  const gboolean written = write_block (append, bytes, map.data, map.size);
  gst_memory_unmap (plane, &map);
  return written;
}

gboolean
gcv_meta_write_payload (const GcvMeta *meta, GcvAppendFunc append, gpointer bytes)
{
  const guint n_planes = meta->descriptor->n_planes;
  const gint32 size[] = { meta->width, meta->height };
  gboolean written = append (bytes, size, sizeof size)
      && write_block (append, bytes, meta + 1, gcv_meta_fields_size (meta));

  for (guint i = 0; written && i < MAX (n_planes, MIN_PLANES); i++)
    written = write_plane (append, bytes, i < n_planes ? meta->planes[i] : NULL);
  return written;
}

static gboolean
read_fields (GstByteReader *reader, GcvMeta *meta)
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
  memcpy (meta + 1, fields, MIN (size, gcv_meta_fields_size (meta)));
  return !meta->descriptor->fields_are_sound || meta->descriptor->fields_are_sound (meta);
}

static gboolean
read_plane (GstByteReader *reader, GcvMeta *meta, guint index, gconstpointer *contents)
{
  const guint8 *data = NULL;
  guint32 size = ABSENT;

  /* The bytes may be older than a plane beyond the first few. */
  if (!gst_byte_reader_get_uint32_le (reader, &size) && index < MIN_PLANES)
    return FALSE;
  if (size == ABSENT)
    return meta->descriptor->planes[index].optional;
  if (size != gcv_meta_plane_size (meta, index) || !gst_byte_reader_get_data (reader, size, &data))
    return FALSE;

  /* A copy is aligned, and outlives the bytes. */
  gpointer copy = g_try_malloc (MAX (size, 1));
  if (!copy)
    return FALSE;
  *contents = memcpy (copy, data, size);
  meta->planes[index]
      = gst_memory_new_wrapped (GST_MEMORY_FLAG_READONLY, copy, size, 0, size, copy, g_free);
  return TRUE;
}

gboolean
gcv_meta_read_payload (GcvMeta *meta, const guint8 *payload, gsize size)
{
  const GcvMetaDescriptor *descriptor = meta->descriptor;
  g_autofree gconstpointer *contents = g_new0 (gconstpointer, descriptor->n_planes);
  GstByteReader reader = { .data = payload, .size = size };

  if (!read_fields (&reader, meta))
    return FALSE;
  for (guint i = 0; i < descriptor->n_planes; i++)
    if (!read_plane (&reader, meta, i, &contents[i]))
      return FALSE;
  return !descriptor->planes_are_sound || descriptor->planes_are_sound (meta, contents);
}
