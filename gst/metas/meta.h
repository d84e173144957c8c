/* What all our metas share: a frame size, reference-counted planes, and no tags. */
#pragma once

#include "core/job.h"

#define GCV_META_MAX_PLANES 4

/* Whatever a meta adds after this must be plain data. */
typedef struct {
  GstMeta meta;
  gint width, height;
  GstMemory *planes[GCV_META_MAX_PLANES];
} GcvMeta;

const GstMetaInfo *gcv_meta_register (const gchar *name, gsize size);

/* Defines `const GstMetaInfo *prefix_get_info (void)`. */
#define GCV_DEFINE_META(Type, prefix) \
  const GstMetaInfo *prefix##_get_info (void) \
  { \
    static const GstMetaInfo *info; \
    if (g_once_init_enter (&info)) \
      g_once_init_leave (&info, gcv_meta_register (#Type, sizeof (Type))); \
    return info; \
  }

/* Adds a zeroed meta in place of any older one of its kind. */
gpointer gcv_meta_add (GstBuffer *buffer, const GstMetaInfo *info, gint width, gint height);

/* Takes a reference, and makes @plane read-only from its next mapping on. */
void gcv_meta_set_plane (GcvMeta *meta, gint index, GstMemory *plane);

/* Gives the meta a plane of its size, for @job to fill. */
gboolean gcv_meta_new_plane (
    GcvMeta *meta, gint index, GcvJob *job, gsize sample_size, GcvPlane *plane, GError **error);

/* Refuses a @meta that is NULL or describes a frame of another size. @source names its element. */
gboolean gcv_meta_check (gconstpointer meta, const gchar *kind, const gchar *source, gint width,
    gint height, GError **error);

/* Marks a buffer whose picture we drew, and which is therefore no scene to analyse. */
typedef GcvMeta GcvRenderedMeta;
const GstMetaInfo *gcv_rendered_meta_get_info (void);
