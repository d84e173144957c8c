/* The row error of a pair, as a smooth function of the place that is fitted to matches. */
#pragma once

#include <gcv/alignment.h>

/* 1, x, y, xy and yy: what a small turn or zoom of one camera does to rows. */
#define GCV_ROW_TERMS 5
#define GCV_MIN_ROW_MATCHES 24
#define GCV_MAX_ROW_MATCHES 400

typedef struct {
  /* The place in the right view, from -1 to 1. */
  gfloat x, y;
  /* In pixels: how much lower it lies there than in the left view, and how much further left. */
  gfloat row_error, disparity;
  /* The inverse variance of @row_error. */
  gfloat weight;
} GcvRowMatch;

typedef struct {
  GcvRowMatch items[GCV_MAX_ROW_MATCHES];
  gint count;
  /* The pixels by which one may miss a model and still agree with it. */
  gfloat tolerance;
} GcvRowMatches;

typedef struct {
  gdouble terms[GCV_ROW_TERMS];
} GcvRowModel;

/* The normal equations of least squares. Those of several frames can be added. */
typedef struct {
  gdouble matrix[GCV_ROW_TERMS][GCV_ROW_TERMS], vector[GCV_ROW_TERMS];
} GcvRowEvidence;

typedef struct {
  GcvRowModel model;
  GcvRowEvidence evidence;
} GcvRowFit;

/* Keeps only the matches that agree with the fit. It fails if they are too few, or too close
 * together to speak for the whole picture. @known may be NULL. If enough matches agree with it, the
 * others are taken to be moving things. */
gboolean gcv_row_fit (GcvRowMatches *matches, const GcvRowModel *known, GcvRowFit *fit);

/* Takes @newer into @fit, whose own evidence then counts by the factor @memory. */
void gcv_row_fit_merge (GcvRowFit *fit, gdouble memory, const GcvRowFit *newer);

/* That @percentile of the distance in rows between two models, at the places of the matches. */
gdouble gcv_row_model_distance (
    const GcvRowModel *a, const GcvRowModel *b, const GcvRowMatches *matches, gint percentile);

GcvCorrection gcv_row_model_to_correction (const GcvRowModel *model, gint width, gint height);
