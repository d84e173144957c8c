#include "metas/meta.h"

#include <string.h>

#include "common/check.h"
#include "metas/serial.h"

static gboolean
init_meta (GstMeta *meta, gpointer params, GstBuffer *buffer)
{
  memset (meta + 1, 0, meta->info->size - sizeof *meta);
  return TRUE;
}

void
gcv_meta_clear_planes (GcvMeta *meta)
{
  for (gint i = 0; i < GCV_META_MAX_PLANES; i++)
    g_clear_pointer (&meta->planes[i], gst_memory_unref);
}

static void
free_meta (GstMeta *meta, GstBuffer *buffer)
{
  gcv_meta_clear_planes ((GcvMeta *) meta);
}

/* Whatever happens to the picture, the meta goes on describing the frame that it was made from. */
static gboolean
transform_meta (GstBuffer *to, GstMeta *meta, GstBuffer *from, GQuark type, gpointer data)
{
  if (to == from)
    return TRUE;

  GcvMeta *copy = gcv_meta_add (to, meta->info, 0, 0);

  memcpy (&copy->meta + 1, meta + 1, meta->info->size - sizeof *meta);
  for (gint i = 0; i < GCV_META_MAX_PLANES; i++)
    if (copy->planes[i])
      gst_memory_ref (copy->planes[i]);
  return TRUE;
}

const GstMetaInfo *
gcv_meta_register (const gchar *name, gsize size, GcvMetaCheck is_sound)
{
  /* Upstream's CUDA elements drop any meta that has a tag. */
  static const gchar *no_tags[] = { NULL };
  g_autofree gchar *api_name = g_strconcat (name, "API", NULL);
  const GType api = gst_meta_api_type_register (api_name, no_tags);

#if GST_CHECK_VERSION(1, 24, 0)
  GstMetaInfo *info = gst_meta_info_new (api, name, size);

  info->init_func = init_meta;
  info->free_func = free_meta;
  info->transform_func = transform_meta;
  gcv_meta_make_serializable (info, is_sound);
  return gst_meta_info_register (info);
#else
  return gst_meta_register (api, name, size, init_meta, free_meta, transform_meta);
#endif
}

gboolean
gcv_meta_plane_holds (const GcvMeta *meta, gint index, gsize count, gsize item_size)
{
  return meta->planes[index] && meta->planes[index]->size == count * item_size;
}

gpointer
gcv_meta_add (GstBuffer *buffer, const GstMetaInfo *info, gint width, gint height)
{
  GstMeta *older = gst_buffer_get_meta (buffer, info->api);

  if (older)
    gst_buffer_remove_meta (buffer, older);

  GcvMeta *meta = (GcvMeta *) gst_buffer_add_meta (buffer, info, NULL);
  meta->width = width;
  meta->height = height;
  return meta;
}

void
gcv_meta_set_plane (GcvMeta *meta, gint index, GstMemory *plane)
{
  GST_MINI_OBJECT_FLAG_SET (plane, GST_MEMORY_FLAG_READONLY);
  meta->planes[index] = gst_memory_ref (plane);
}

gpointer
gcv_meta_new_array (GcvMeta *meta, gint index, GcvJob *job, gsize size, GError **error)
{
  GcvPlane array;
  GstMemory *memory = gcv_job_new_plane (job, size, 1, &array, error);

  if (memory)
    gcv_meta_set_plane (meta, index, memory);
  return array.data;
}

gboolean
gcv_meta_new_plane (
    GcvMeta *meta, gint index, GcvJob *job, gsize sample_size, GcvPlane *plane, GError **error)
{
  plane->pitch = meta->width * sample_size;
  plane->data = gcv_meta_new_array (meta, index, job, plane->pitch * meta->height, error);
  return plane->data != NULL;
}

void
gcv_meta_truncate (GcvMeta *meta, gint index, gsize size)
{
  gcv_memory_truncate (meta->planes[index], size);
}

GstMemory *
gcv_meta_get_plane (gconstpointer meta, gint index)
{
  g_return_val_if_fail (meta, NULL);
  return ((const GcvMeta *) meta)->planes[index];
}

gboolean
gcv_meta_check (gconstpointer meta, const gchar *kind, const gchar *source, gint width, gint height,
    GError **error)
{
  const GcvMeta *base = meta;

  if (!base)
    return gcv_fail (
        error, GCV_ERROR_INPUT, "The frame has no %s meta. Put %s upstream", kind, source);
  if (base->width != width || base->height != height)
    return gcv_fail (error, GCV_ERROR_INPUT,
        "The %s meta describes a %dx%d frame, but this one is %dx%d. Scale and crop before %s or "
        "after this element",
        kind, base->width, base->height, width, height, source);
  return TRUE;
}

GCV_DEFINE_META (GcvRenderedMeta, gcv_rendered_meta, NULL)
