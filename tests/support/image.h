/* Pitched planes for the engines, on the host with a twin on the device. */
#pragma once

#include "common/inline.h"

G_BEGIN_DECLS

typedef struct {
  gint width, height, sample_size;
  GcvPlane host, device;
} Image;

/* Every byte starts as a pattern, so that stray and missing writes show. Guard pages lie around it.
 */
Image *image_new (gint width, gint height, gint sample_size, gint padding);
/* One row of bytes that holds a copy of @data, or the pattern if that is NULL. */
Image *image_new_array (gconstpointer data, gsize size);
void image_free (Image *image);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Image, image_free)

gint image_get (const Image *image, gint x, gint y);
void image_set (const Image *image, gint x, gint y, gint value);

/* The plane for @backend, uploaded if need be. */
GcvPlane image_plane (Image *image, GcvBackend backend);
/* Brings the device's twin, if any, back to the host. */
void image_fetch (const Image *image);

/* Compares padding too, and fails with the first difference and @context. */
void assert_images_equal (const Image *actual, const Image *expected, const gchar *context);

G_END_DECLS
