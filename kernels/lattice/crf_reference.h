/* The reference's step between the CRF's filters. */
#pragma once

#include "common/for_each.h"
#include "lattice/crf_rules.h"

/* Turns a pixel's messages into its probabilities, and those into the next filters' input. */
GCV_INLINE void
gcv_crf_update (const GcvCrfArgs *args, gint x, gint y)
{
  const gsize pixel = (gsize) y * args->width + x;
  const GcvCrfUnary unary = gcv_crf_unary (args, x, y);
  const GcvCrfTerm *terms = args->terms;
  const gfloat norms[GCV_CRF_TERMS] = { terms[0].norms[pixel], terms[1].norms[pixel] };
  gfloat *first = terms[0].messages + pixel * args->classes,
         *second = terms[1].messages + pixel * args->classes;
  gfloat greatest = -INFINITY, total = 0;
  gint label = 0;

  for (gint c = 0; c < args->classes; c++) {
    gfloat logit = gcv_crf_score (args, &unary, c);

    if (args->has_messages)
      logit += terms[0].weight * norms[0] * first[c] + terms[1].weight * norms[1] * second[c];
    label = logit > greatest ? c : label;
    greatest = fmaxf (greatest, logit);
    first[c] = logit;
  }
  for (gint c = 0; c < args->classes; c++)
    total += expf (first[c] - greatest);

  for (gint c = 0; c < args->classes; c++) {
    const gfloat probability = expf (first[c] - greatest) / total;

    if (!args->is_last) {
      first[c] = norms[0] * probability;
      second[c] = norms[1] * probability;
    } else if (args->probabilities) {
      args->probabilities[pixel * args->pixel_stride + c * args->class_stride] = probability;
    }
  }
  if (!args->is_last || !args->labels.data)
    return;

  guint8 *row = GCV_ROW (guint8, args->labels, y);
  row[x]
      = args->map.is_mask ? (gint) rintf (G_MAXUINT8 * expf (first[1] - greatest) / total) : label;
}

GCV_DEFINE_FOR_EACH_PIXEL (gcv_crf_update, GcvCrfArgs)
