/* The CRF's arguments and its unary term, for all backends. */
#pragma once

#include <math.h>

#include "lattice/crf.h"
#include "picture/pixels.h"

enum { GCV_CRF_SMOOTHNESS, GCV_CRF_APPEARANCE, GCV_CRF_TERMS };

typedef struct {
  gfloat weight;
  /* For each pixel, 1 / sqrt of its filtered ones. */
  gfloat *norms;
  /* For each pixel and class: norm * probability, and after filtering the term's message. CUDA
   * has none. */
  gfloat *messages;
} GcvCrfTerm;

typedef struct {
  gint width, height, classes;
  GcvCrfTerm terms[GCV_CRF_TERMS];
  gboolean has_messages;
  /* The unary term is one of these two. */
  const gfloat *scores;
  GcvCrfClassMap map;
  gsize pixel_stride, class_stride;
  /* Set for the last update. */
  gboolean is_last;
  gfloat *probabilities;
  GcvPlane labels;
} GcvCrfArgs;

typedef struct {
  /* The caller's, or NULL for `own` at `label` and `other` elsewhere. */
  const gfloat *scores;
  gint label;
  gfloat own, other;
} GcvCrfUnary;

/* Where the centre of a pixel of the guide lies among the centres of the mask's. */
GCV_INLINE gfloat
gcv_mask_position (gint position, gint guide_length, gint mask_length)
{
  return (gfloat) MAX ((2 * position + 1) * mask_length - guide_length, 0)
      / (gfloat) (2 * guide_length);
}

/* Bilinear, from 0 to 1. */
GCV_INLINE gfloat
gcv_mask_at (const GcvCrfArgs *args, gint x, gint y)
{
  const GcvPicture *mask = &args->map.classes;
  const gfloat at_x = gcv_mask_position (x, args->width, mask->width),
               at_y = gcv_mask_position (y, args->height, mask->height);
  const gint left = (gint) at_x, top = (gint) at_y;
  gfloat rows[2];

  for (gint i = 0; i < 2; i++) {
    const gint row = MIN (top + i, mask->height - 1), first = gcv_read_gray (mask, left, row),
               second = gcv_read_gray (mask, MIN (left + 1, mask->width - 1), row);

    rows[i] = (gfloat) first + (at_x - (gfloat) left) * (gfloat) (second - first);
  }
  return (rows[0] + (at_y - (gfloat) top) * (rows[1] - rows[0])) / G_MAXUINT8;
}

GCV_INLINE GcvCrfUnary
gcv_crf_unary (const GcvCrfArgs *args, gint x, gint y)
{
  GcvCrfUnary unary = { NULL, GCV_CRF_UNKNOWN, 0, 0 };

  if (args->scores) {
    const gfloat *scores = args->scores + ((gsize) y * args->width + x) * args->pixel_stride;
    gboolean possible = FALSE, broken = FALSE;

    for (gint c = 0; c < args->classes; c++) {
      possible |= scores[c * args->class_stride] > -INFINITY;
      broken |= isnan (scores[c * args->class_stride]) != 0;
    }
    unary.scores = possible && !broken ? scores : NULL;
    return unary;
  }

  if (args->map.is_mask) {
    const gfloat share = gcv_mask_at (args, x, y), trust = args->map.confidence;

    unary.label = 1;
    unary.own = logf (share * trust + (1 - share) * (1 - trust));
    unary.other = logf (share * (1 - trust) + (1 - share) * trust);
    return unary;
  }

  const GcvPicture *map = &args->map.classes;
  unary.label = gcv_read_gray (
      map, gcv_nearest (x, args->width, map->width), gcv_nearest (y, args->height, map->height));
  unary.own = logf (args->map.confidence);
  unary.other = logf ((1 - args->map.confidence) / (gfloat) (args->classes - 1));
  if (unary.label >= args->classes)
    unary.other = 0;
  if (unary.label >= args->classes && unary.label != GCV_CRF_UNKNOWN)
    gcv_raise (args->map.bad_class, unary.label);
  return unary;
}

GCV_INLINE gfloat
gcv_crf_score (const GcvCrfArgs *args, const GcvCrfUnary *unary, gint label)
{
  if (unary->scores)
    return fminf (unary->scores[label * args->class_stride], G_MAXFLOAT);
  return label == unary->label ? unary->own : unary->other;
}
