/* Applying a GcvCorrection to the right view. */
#pragma once

#include <gcv/alignment.h>

#include "picture/warp.h"

G_BEGIN_DECLS

#define GCV_CORRECTION_BITS 40

/* A GcvCorrection for coordinates in half pixels, with GCV_CORRECTION_BITS of fraction. */
typedef struct {
  gint64 shift, roll, scale, keystone_x, keystone_y;
  gint width, height;
} GcvFixedCorrection;

/* How far off a pixel's source lies, in 1/2^@bits of a pixel. @twice_x may lie between two. */
GCV_INLINE GcvMapEntry
gcv_correction_offset (const GcvFixedCorrection *c, gint twice_x, gint y, gint bits)
{
  const gint u = twice_x - (c->width - 1), v = 2 * y - (c->height - 1);
  const gint shift = GCV_CORRECTION_BITS - bits;
  const gint64 half = (gint64) 1 << (shift - 1);
  const GcvMapEntry offset = { (gint32) ((c->scale * u - c->roll * v + half) >> shift),
    (gint32) ((c->shift + c->roll * u + (c->scale + c->keystone_x * u + c->keystone_y * v) * v
                  + half)
        >> shift) };

  return offset;
}

GcvFixedCorrection gcv_correction_to_fixed (const GcvCorrection *c, gint width, gint height);

gboolean gcv_correction_is_none (const GcvCorrection *c);

/* Fills @folded with the map that does @map and then the correction. @map is NULL for a view that
 * is rectified already. */
gboolean gcv_correction_fold (GcvBackend backend, const GcvCorrection *correction,
    const GcvMapEntry *map, GcvMapEntry *folded, gint width, gint height, GcvStream stream,
    GError **error);

/* Corrects a grey picture bicubically. Bilinear interpolation would blur one view of the two. */
gboolean gcv_correction_resample (GcvBackend backend, const GcvCorrection *correction,
    gint bit_depth, GcvPlane input, GcvPlane output, gint width, gint height, GcvStream stream,
    GError **error);

G_END_DECLS
