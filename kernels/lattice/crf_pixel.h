/* The CRF's work before its iterations, an item at a time. */
#pragma once

#include <math.h>

#include "common/for_each.h"
#include "lattice/crf_rules.h"

GCV_INLINE void
gcv_crf_fill_ones (const GcvCrfTerm *term, gint pixel)
{
  term->norms[pixel] = 1;
}

GCV_DEFINE_FOR_EACH_ITEM (gcv_crf_fill_ones, GcvCrfTerm)

GCV_INLINE void
gcv_crf_invert_norm (const GcvCrfTerm *term, gint pixel)
{
  term->norms[pixel] = 1 / sqrtf (term->norms[pixel]);
}

GCV_DEFINE_FOR_EACH_ITEM (gcv_crf_invert_norm, GcvCrfTerm)

typedef struct {
  GcvPicture classes;
  guint8 *columns;
} GcvCrfSurveyArgs;

GCV_INLINE void
gcv_crf_survey_column (const GcvCrfSurveyArgs *args, gint x)
{
  guint8 flags = 0;

  for (gint y = 0; y < args->classes.height; y++) {
    const gint label = gcv_read_gray (&args->classes, x, y);

    flags |= label == 0            ? GCV_CRF_HAS_ZERO
        : label == GCV_CRF_UNKNOWN ? GCV_CRF_HAS_UNKNOWN
                                   : GCV_CRF_HAS_OTHER;
  }
  args->columns[x] = flags;
}

GCV_DEFINE_FOR_EACH_ITEM (gcv_crf_survey_column, GcvCrfSurveyArgs)
