/* What a kind of meta holds. Copying, checking and serialising follow from it. */
#pragma once

#include <gst/gst.h>

typedef struct GcvMetaDescriptor GcvMetaDescriptor;

/* The start of each of our metas. What follows must be plain data. It is serialised as it lies, so
 * fields may only be appended. */
typedef struct {
  GstMeta meta;
  const GcvMetaDescriptor *descriptor;
  /* Read-only memories, one for each plane of the descriptor. */
  GstMemory **planes;
  gint width, height;
} GcvMeta;

typedef struct {
  gsize item_size;
  /* How many items the meta's fields call for. NULL for one item per pixel. */
  gsize (*count) (gconstpointer meta);
  gboolean optional;
} GcvPlaneDescriptor;

struct GcvMetaDescriptor {
  /* For errors: what the meta is called, and the element that makes it. */
  const gchar *noun, *source;
  /* Planes, too, may only be appended. */
  const GcvPlaneDescriptor *planes;
  guint n_planes;
  /* Optional: whether a meta from outside is one that its accessors and our kernels can trust. The
   * fields are checked first, then the planes' sizes, then their contents. */
  gboolean (*fields_are_sound) (gconstpointer meta);
  gboolean (*planes_are_sound) (gconstpointer meta, const gconstpointer *contents);
};

/* The bytes of its own fields. The pointers to its planes lie behind them. */
static inline gsize
gcv_meta_fields_size (const GcvMeta *meta)
{
  return (const guint8 *) meta->planes - (const guint8 *) (meta + 1);
}

/* The bytes that its fields call for in a plane. */
static inline gsize
gcv_meta_plane_size (const GcvMeta *meta, guint index)
{
  const GcvPlaneDescriptor *plane = &meta->descriptor->planes[index];

  return plane->item_size
      * (plane->count ? plane->count (meta) : (gsize) meta->width * meta->height);
}
