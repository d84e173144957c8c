/* What all our metas share: a frame size, reference-counted planes, and no tags. */
#pragma once

#include "memory/job.h"
#include "metas/descriptor.h"

const GstMetaInfo *gcv_meta_register (
    const gchar *name, gsize size, const GcvMetaDescriptor *descriptor);

/* Defines `const GstMetaInfo *prefix_get_info (void)`. The rest fill a GcvMetaDescriptor. */
#define GCV_DEFINE_META(Type, prefix, ...) \
  const GstMetaInfo *prefix##_get_info (void) \
  { \
    static const GcvMetaDescriptor descriptor = { __VA_ARGS__ }; \
    static const GstMetaInfo *info; \
    if (g_once_init_enter (&info)) \
      g_once_init_leave (&info, gcv_meta_register (#Type, sizeof (Type), &descriptor)); \
    return info; \
  }

/* GCV_DEFINE_META, and the functions that every public meta has. */
#define GCV_DEFINE_PUBLIC_META(Type, kind, ...) \
  GCV_DEFINE_META (Type, gcv_##kind##_meta, .noun = #kind, __VA_ARGS__) \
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

#define GCV_PLANES(array) .planes = (array), .n_planes = G_N_ELEMENTS (array)

/* NULL if the meta is not ours. */
const GcvMetaDescriptor *gcv_meta_get_descriptor (const GstMetaInfo *info);

/* Adds a zeroed meta in place of any older one of its kind. */
gpointer gcv_meta_add (GstBuffer *buffer, const GstMetaInfo *info, gint width, gint height);
void gcv_meta_remove (GstBuffer *buffer, const GstMetaInfo *info);
/* All of ours. */
void gcv_meta_remove_all (GstBuffer *buffer);

/* Adds the meta in version 1 of the format that @payload holds, unless it is damaged. */
GstMeta *gcv_meta_deserialize (
    const GstMetaInfo *info, GstBuffer *buffer, const guint8 *payload, gsize size, guint8 version);

/* The meta on the output of @job, unless it is missing or describes a frame of another size. */
gpointer gcv_meta_require (
    GcvJob *job, const GstMetaInfo *info, gint width, gint height, GError **error);

GstMemory *gcv_meta_get_plane (gconstpointer meta, guint index);
/* Takes a reference, and makes @plane read-only from its next mapping on. */
void gcv_meta_set_plane (GcvMeta *meta, guint index, GstMemory *plane);

/* Maps a plane with an item per pixel. */
gboolean gcv_meta_read_plane (
    const GcvMeta *meta, guint index, GcvJob *job, GcvPlane *plane, GError **error);
/* Gives the meta a new one, for @job to fill. The job keeps alive any that it has read. */
gboolean gcv_meta_new_plane (
    GcvMeta *meta, guint index, GcvJob *job, GcvPlane *plane, GError **error);

/* The same for an array of up to @capacity items. */
gpointer gcv_meta_new_array (
    GcvMeta *meta, guint index, GcvJob *job, gsize capacity, GError **error);
/* Cuts such arrays to the lengths that the fields now give. One with much room to spare is copied
 * to smaller memory, but pointers into it stay valid for @job. */
gboolean gcv_meta_fit_arrays (GcvMeta *meta, GcvJob *job, GError **error);
/* A new array whose length the fields give already. */
gpointer gcv_meta_new_list (GcvMeta *meta, guint index, GcvJob *job, GError **error);

/* Marks a buffer whose picture we drew, and which is therefore no scene to analyse. */
typedef GcvMeta GcvRenderedMeta;
const GstMetaInfo *gcv_rendered_meta_get_info (void);
