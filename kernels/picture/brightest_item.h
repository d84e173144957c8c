/* The work of brightest.h, a column at a time. */
#pragma once

#include "common/for_each.h"
#include "picture/pixels.h"

typedef struct {
  GcvPicture picture;
  guint16 *columns;
} GcvBrightestArgs;

GCV_INLINE void
gcv_find_brightest_in_column (const GcvBrightestArgs *args, gint x)
{
  gint brightest = 0;

  for (gint y = 0; y < args->picture.height; y++) {
    const gint gray = gcv_read_gray (&args->picture, x, y);

    brightest = MAX (brightest, gray);
  }
  args->columns[x] = (guint16) brightest;
}

GCV_DEFINE_FOR_EACH_ITEM (gcv_find_brightest_in_column, GcvBrightestArgs)
