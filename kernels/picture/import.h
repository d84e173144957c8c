/* Disparities and confidences from another source's 16-bit picture. */
#pragma once

#include <gcv/sgm.h>
#include <math.h>

#include "common/for_each.h"
#include "picture/pixels.h"

typedef enum {
  /* As output=disparity has them. */
  GCV_IMPORT_SIXTEENTHS,
  /* For these two, 0 is a hole. In sixteenths, the disparity is the factor times the value, or
   * over it, less the offset. */
  GCV_IMPORT_DISPARITY,
  GCV_IMPORT_DEPTH,
} GcvImportKind;

typedef struct {
  GcvPicture picture;
  GcvImportKind kind;
  gdouble factor, offset;
  GcvPlane disparity, confidence;
} GcvImport;

/* No product is added to, so none is fused and every backend gives the same bits. */
GCV_INLINE gint
gcv_import_value (const GcvImport *self, gint value)
{
  if (self->kind == GCV_IMPORT_SIXTEENTHS)
    return (gint16) value;
  if (value == 0)
    return GCV_DISPARITY_HOLE;

  const gdouble sixteenths = rint (
      self->kind == GCV_IMPORT_DEPTH ? self->factor / value - self->offset : self->factor * value);
  return fabs (sixteenths) <= G_MAXINT16 ? (gint) sixteenths : GCV_DISPARITY_HOLE;
}

GCV_INLINE void
gcv_import_pixel (const GcvImport *self, gint x, gint y)
{
  const gint disparity = gcv_import_value (self, gcv_read_gray (&self->picture, x, y));

  GCV_ROW (gint16, self->disparity, y)[x] = (gint16) disparity;
  GCV_ROW (guint8, self->confidence, y)[x] = disparity == GCV_DISPARITY_HOLE ? 0 : G_MAXUINT8;
}

GCV_DEFINE_FOR_EACH_PIXEL (gcv_import_pixel, GcvImport)
