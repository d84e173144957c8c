/* The CRF on pictures of any format, from a class map. */
#pragma once

#include <gcv/crf.h>

#include "picture/picture.h"

G_BEGIN_DECLS

#define GCV_CRF_UNKNOWN 255

typedef struct {
  /* GRAY8, of any size. */
  GcvPicture classes;
  /* The probability of a pixel's own class; the others share the rest. */
  gfloat confidence;
  /* Zero beforehand. Receives a class number that is out of range, if any. */
  guint32 *bad_class;
  /* The values are not numbers but the share of class 1 of two, and so is the result. */
  gboolean is_mask;
} GcvCrfClassMap;

/* Returns the appearance lattice's vertex count, or 0 with @error set. */
guint gcv_crf_refine (GcvCrf *crf, const GcvPicture *guide, const GcvCrfClassMap *map,
    GcvPlane labels, GcvStream stream, GError **error);

/* What a class map holds. A mask that was taken for one has the first two alone. */
enum { GCV_CRF_HAS_ZERO = 1, GCV_CRF_HAS_UNKNOWN = 2, GCV_CRF_HAS_OTHER = 4 };

/* Writes those flags for each column of @classes. */
gboolean gcv_crf_survey (GcvBackend backend, const GcvPicture *classes, guint8 *columns,
    GcvStream stream, GError **error);

G_END_DECLS
