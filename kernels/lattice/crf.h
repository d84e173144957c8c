/* The CRF on pictures of any format, from a class map. */
#pragma once

#include <gcv/crf.h>

#include "picture/picture.h"

G_BEGIN_DECLS

#define GCV_CRF_UNKNOWN 255

typedef struct {
  /* GRAY8, and perhaps smaller than the guide. */
  GcvPicture classes;
  /* The probability of a pixel's own class; the others share the rest. */
  gfloat confidence;
  /* Zero beforehand. Receives a class number that is out of range, if any. */
  guint32 *bad_class;
} GcvCrfClassMap;

/* Returns the appearance lattice's vertex count, or 0 with @error set. */
guint gcv_crf_refine (GcvCrf *crf, const GcvPicture *guide, const GcvCrfClassMap *map,
    GcvPlane labels, GcvStream stream, GError **error);

G_END_DECLS
