/* What all our metas share: a frame size, reference-counted planes, and no tags. */
#pragma once

#include "core/job.h"

#define GCV_META_MAX_PLANES 4

/* Whatever a meta adds after this must be plain data. It is serialised as it lies, so fields may
 * only be appended. */
typedef struct {
  GstMeta meta;
  gint width, height;
  GstMemory *planes[GCV_META_MAX_PLANES];
} GcvMeta;

/* The data of a meta's planes. */
typedef struct {
  gconstpointer planes[GCV_META_MAX_PLANES];
} GcvMetaContents;

/* Whether a meta from outside is one that its accessors and our kernels can trust. */
typedef gboolean (*GcvMetaCheck) (const GcvMeta *meta, const GcvMetaContents *contents);

gboolean gcv_meta_plane_holds (const GcvMeta *meta, gint index, gsize count, gsize item_size);

/* @is_sound may be NULL. */
const GstMetaInfo *gcv_meta_register (const gchar *name, gsize size, GcvMetaCheck is_sound);

/* Defines `const GstMetaInfo *prefix_get_info (void)`. */
#define GCV_DEFINE_META(Type, prefix, is_sound) \
  const GstMetaInfo *prefix##_get_info (void) \
  { \
    static const GstMetaInfo *info; \
    if (g_once_init_enter (&info)) \
      g_once_init_leave (&info, gcv_meta_register (#Type, sizeof (Type), is_sound)); \
    return info; \
  }

/* GCV_DEFINE_META, and the public functions that every result meta has. */
#define GCV_DEFINE_RESULT_META(Type, kind, is_sound) \
  GCV_DEFINE_META (Type, gcv_##kind##_meta, is_sound) \
  GType gcv_##kind##_meta_api_get_type (void) \
  { \
    return gcv_##kind##_meta_get_info ()->api; \
  } \
  Type *gcv_buffer_get_##kind##_meta (GstBuffer *buffer) \
  { \
    return (Type *) gst_buffer_get_meta (buffer, gcv_##kind##_meta_api_get_type ()); \
  } \
  void gcv_##kind##_meta_get_size (const Type *meta, gint *width, gint *height) \
  { \
    g_return_if_fail (meta &&width &&height); \
    *width = meta->base.width; \
    *height = meta->base.height; \
  }

/* Adds a zeroed meta in place of any older one of its kind. */
gpointer gcv_meta_add (GstBuffer *buffer, const GstMetaInfo *info, gint width, gint height);

/* Lets go of its planes, so that it can be given new ones. */
void gcv_meta_clear_planes (GcvMeta *meta);

/* Takes a reference, and makes @plane read-only from its next mapping on. */
void gcv_meta_set_plane (GcvMeta *meta, gint index, GstMemory *plane);

/* Gives the meta a plane of its size, for @job to fill. */
gboolean gcv_meta_new_plane (
    GcvMeta *meta, gint index, GcvJob *job, gsize sample_size, GcvPlane *plane, GError **error);

/* The same for an array of at most @size bytes, to be truncated once its length is known. */
gpointer gcv_meta_new_array (GcvMeta *meta, gint index, GcvJob *job, gsize size, GError **error);
void gcv_meta_truncate (GcvMeta *meta, gint index, gsize size);

GstMemory *gcv_meta_get_plane (gconstpointer meta, gint index);

/* Refuses a @meta that is NULL or describes a frame of another size. @source names its element. */
gboolean gcv_meta_check (gconstpointer meta, const gchar *kind, const gchar *source, gint width,
    gint height, GError **error);

/* Marks a buffer whose picture we drew, and which is therefore no scene to analyse. */
typedef GcvMeta GcvRenderedMeta;
const GstMetaInfo *gcv_rendered_meta_get_info (void);

/* @plugin may be NULL. */
void gcv_metas_register_with (GstPlugin *plugin);
