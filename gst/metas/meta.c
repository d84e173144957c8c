#include "metas/meta.h"

#include <string.h>

#include "common/check.h"
#include "debug.h"
#include "metas/serial.h"

#define GST_CAT_DEFAULT gcv_metas_debug

#define MIN_LIST_SIZE 4096

static G_DEFINE_QUARK (GcvMetaDescriptor, descriptor);

const GcvMetaDescriptor *
gcv_meta_get_descriptor (const GstMetaInfo *info)
{
  return g_type_get_qdata (info->api, descriptor_quark ());
}

static gboolean
init_meta (GstMeta *meta, gpointer params, GstBuffer *buffer)
{
  GcvMeta *self = (GcvMeta *) meta;

  memset (meta + 1, 0, meta->info->size - sizeof *meta);
  self->descriptor = gcv_meta_get_descriptor (meta->info);
  self->planes = (GstMemory **) ((guint8 *) meta + meta->info->size) - self->descriptor->n_planes;
  return TRUE;
}

static void
free_meta (GstMeta *meta, GstBuffer *buffer)
{
  GcvMeta *self = (GcvMeta *) meta;

  for (guint i = 0; i < self->descriptor->n_planes; i++)
    g_clear_pointer (&self->planes[i], gst_memory_unref);
}

/* Whatever happens to the picture, the meta goes on describing the frame that it was made from. */
static gboolean
transform_meta (GstBuffer *to, GstMeta *meta, GstBuffer *from, GQuark type, gpointer data)
{
  if (to == from)
    return TRUE;

  const GcvMeta *self = (GcvMeta *) meta;
  GcvMeta *copy = gcv_meta_add (to, meta->info, self->width, self->height);

  memcpy (copy + 1, self + 1, gcv_meta_fields_size (self));
  for (guint i = 0; i < self->descriptor->n_planes; i++)
    copy->planes[i] = self->planes[i] ? gst_memory_ref (self->planes[i]) : NULL;
  return TRUE;
}

GstMeta *
gcv_meta_deserialize (
    const GstMetaInfo *info, GstBuffer *buffer, const guint8 *payload, gsize size, guint8 version)
{
  /* Damaged bytes must not displace a meta that @buffer has. */
  g_autoptr (GstBuffer) scratch = gst_buffer_new ();

  if (version != GCV_META_VERSION
      || !gcv_meta_read_payload (gcv_meta_add (scratch, info, 0, 0), payload, size)) {
    GST_WARNING ("refusing %zu bytes of %s, version %u", size, g_type_name (info->type), version);
    return NULL;
  }
  gst_buffer_copy_into (buffer, scratch, GST_BUFFER_COPY_META, 0, -1);
  return gst_buffer_get_meta (buffer, info->api);
}

#if GST_CHECK_VERSION(1, 24, 0)
static gboolean
append (gpointer bytes, gconstpointer data, gsize size)
{
  return gst_byte_array_interface_append_data (bytes, data, size);
}

static gboolean
serialize (const GstMeta *meta, GstByteArrayInterface *bytes, guint8 *version)
{
  *version = GCV_META_VERSION;
  return gcv_meta_write_payload ((const GcvMeta *) meta, append, bytes);
}
#endif

const GstMetaInfo *
gcv_meta_register (const gchar *name, gsize size, const GcvMetaDescriptor *descriptor)
{
  /* Upstream's CUDA elements drop any meta that has a tag. */
  static const gchar *no_tags[] = { NULL };
  g_autofree gchar *api_name = g_strconcat (name, "API", NULL);
  const GType api = gst_meta_api_type_register (api_name, no_tags);

  gcv_debug_init ();
  g_type_set_qdata (api, descriptor_quark (), (gpointer) descriptor);
  size += descriptor->n_planes * sizeof (GstMemory *);
#if GST_CHECK_VERSION(1, 24, 0)
  GstMetaInfo *info = gst_meta_info_new (api, name, size);

  info->init_func = init_meta;
  info->free_func = free_meta;
  info->transform_func = transform_meta;
  info->serialize_func = serialize;
  info->deserialize_func = gcv_meta_deserialize;
  return gst_meta_info_register (info);
#else
  return gst_meta_register (api, name, size, init_meta, free_meta, transform_meta);
#endif
}

void
gcv_meta_remove (GstBuffer *buffer, const GstMetaInfo *info)
{
  GstMeta *meta = gst_buffer_get_meta (buffer, info->api);

  if (meta)
    gst_buffer_remove_meta (buffer, meta);
}

static gboolean
remove_if_ours (GstBuffer *buffer, GstMeta **meta, gpointer unused)
{
  if (gcv_meta_get_descriptor ((*meta)->info))
    *meta = NULL;
  return TRUE;
}

void
gcv_meta_remove_all (GstBuffer *buffer)
{
  gst_buffer_foreach_meta (buffer, remove_if_ours, NULL);
}

gpointer
gcv_meta_add (GstBuffer *buffer, const GstMetaInfo *info, gint width, gint height)
{
  gcv_meta_remove (buffer, info);

  GcvMeta *meta = (GcvMeta *) gst_buffer_add_meta (buffer, info, NULL);
  GST_LOG ("%s of %dx%d on buffer %p", g_type_name (info->type), width, height, buffer);
  meta->width = width;
  meta->height = height;
  return meta;
}

gpointer
gcv_meta_require (GcvJob *job, const GstMetaInfo *info, gint width, gint height, GError **error)
{
  const GcvMetaDescriptor *kind = gcv_meta_get_descriptor (info);
  GcvMeta *meta = (GcvMeta *) gst_buffer_get_meta (job->output, info->api);

  if (!job->meta_source && kind->n_planes > 0)
    job->meta_source = kind->source;
  if (meta && meta->width == width && meta->height == height)
    return meta;
  if (meta)
    gcv_fail (error, GCV_ERROR_INPUT,
        "The %s meta describes a %dx%d frame, but this one is %dx%d. Scale and crop before %s or "
        "after this element",
        kind->noun, meta->width, meta->height, width, height, kind->source);
  else
    gcv_fail (error, GCV_ERROR_INPUT, "The frame has no %s meta. Put %s upstream", kind->noun,
        kind->source);
  return NULL;
}

GstMemory *
gcv_meta_get_plane (gconstpointer meta, guint index)
{
  g_return_val_if_fail (meta, NULL);
  return ((const GcvMeta *) meta)->planes[index];
}

void
gcv_meta_set_plane (GcvMeta *meta, guint index, GstMemory *plane)
{
  GST_MINI_OBJECT_FLAG_SET (plane, GST_MEMORY_FLAG_READONLY);
  gst_mini_object_replace ((GstMiniObject **) &meta->planes[index], GST_MINI_OBJECT (plane));
}

static gsize
pitch_of (const GcvMeta *meta, guint index)
{
  return meta->width * meta->descriptor->planes[index].item_size;
}

gboolean
gcv_meta_read_plane (const GcvMeta *meta, guint index, GcvJob *job, GcvPlane *plane, GError **error)
{
  *plane = (GcvPlane){ gcv_job_read (job, meta->planes[index], error), pitch_of (meta, index) };
  return plane->data != NULL;
}

static gpointer
new_memory (GcvMeta *meta, guint index, GcvJob *job, gsize size, GError **error)
{
  GcvPlane array;
  GstMemory *memory = gcv_job_new_plane (job, size, 1, &array, error);

  if (memory)
    gcv_meta_set_plane (meta, index, memory);
  return array.data;
}

gpointer
gcv_meta_new_array (GcvMeta *meta, guint index, GcvJob *job, gsize capacity, GError **error)
{
  return new_memory (meta, index, job, capacity * meta->descriptor->planes[index].item_size, error);
}

gboolean
gcv_meta_new_plane (GcvMeta *meta, guint index, GcvJob *job, GcvPlane *plane, GError **error)
{
  plane->pitch = pitch_of (meta, index);
  plane->data = gcv_meta_new_array (meta, index, job, (gsize) meta->width * meta->height, error);
  return plane->data != NULL;
}

/* On a device, lists come in few sizes, so that the allocator has a spare one whatever the next
 * frame holds. */
static gsize
room_for_list (const GcvJob *job, gsize size)
{
  size = MAX (size, MIN_LIST_SIZE);
  return job->device->allocator ? (gsize) 1 << g_bit_storage (size - 1) : size;
}

gpointer
gcv_meta_new_list (GcvMeta *meta, guint index, GcvJob *job, GError **error)
{
  const gsize size = gcv_meta_plane_size (meta, index);
  gpointer list = new_memory (meta, index, job, room_for_list (job, size), error);

  if (list)
    gcv_memory_truncate (meta->planes[index], size);
  return list;
}

static gboolean
fit_array (GcvMeta *meta, guint index, GcvJob *job, GError **error)
{
  const gsize size = gcv_meta_plane_size (meta, index);

  if (meta->planes[index]->maxsize <= room_for_list (job, size)) {
    gcv_memory_truncate (meta->planes[index], size);
    return TRUE;
  }

  /* The job holds the array until the copy is done. It then serves the next frame. */
  gconstpointer array = gcv_job_read (job, meta->planes[index], error);
  gpointer list = array ? gcv_meta_new_list (meta, index, job, error) : NULL;
  return list && gcv_job_copy (job, list, array, size, error);
}

gboolean
gcv_meta_fit_arrays (GcvMeta *meta, GcvJob *job, GError **error)
{
  for (guint i = 0; i < meta->descriptor->n_planes; i++)
    if (meta->planes[i] && !fit_array (meta, i, job, error))
      return FALSE;
  return TRUE;
}

GCV_DEFINE_META (GcvRenderedMeta, gcv_rendered_meta, .noun = "rendered")
