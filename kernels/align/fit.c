#include "align/fit.h"

#include <math.h>

#include "align/select.h"

#define N GCV_ROW_TERMS
/* The least standard deviation of the places in each direction. An even spread has 0.58. */
#define MIN_SPREAD 0.22
/* Pixels by which a match may miss a model and still agree with it. */
#define TOLERANCE 0.5F
/* With half of the matches sound, all these triples hold a stray one once in 5000 times. */
#define TRIPLES 64

/* What the terms are expected to stay within, in pixels. This keeps those small that the matches
 * hardly show. */
static const gdouble expected_sizes[N] = { 30, 10, 3, 1, 0.5 };

static inline gfloat
predict (const GcvRowModel *model, const GcvRowMatch *match)
{
  const gdouble *t = model->terms;

  return (gfloat) (t[0] + t[1] * match->x + (t[2] + t[3] * match->x + t[4] * match->y) * match->y);
}

static inline gfloat
miss (const GcvRowModel *model, const GcvRowMatch *match)
{
  return fabsf (match->row_error - predict (model, match));
}

static gint
count_agreeing (const GcvRowModel *model, const GcvRowMatch *matches, gint count)
{
  gint agreeing = 0;

  for (gint i = 0; i < count; i++)
    agreeing += miss (model, &matches[i]) < TOLERANCE;
  return agreeing;
}

static inline void
add_evidence (GcvRowEvidence *evidence, const GcvRowMatch *match, gdouble weight)
{
  const gdouble basis[N] = { 1, match->x, match->y, match->x * match->y, match->y * match->y };

  for (gint row = 0; row < N; row++) {
    const gdouble weighted = weight * basis[row];

    for (gint column = row; column < N; column++)
      evidence->matrix[row][column] += weighted * basis[column];
    evidence->vector[row] += weighted * match->row_error;
  }
}

/* By elimination on the upper triangle. The expected sizes make the matrix positive definite. */
static GcvRowModel
solve (GcvRowEvidence e)
{
  GcvRowModel model;

  for (gint i = 0; i < N; i++)
    e.matrix[i][i] += 1 / (expected_sizes[i] * expected_sizes[i]);
  for (gint pivot = 0; pivot < N; pivot++)
    for (gint row = pivot + 1; row < N; row++) {
      const gdouble factor = e.matrix[pivot][row] / e.matrix[pivot][pivot];

      for (gint column = row; column < N; column++)
        e.matrix[row][column] -= factor * e.matrix[pivot][column];
      e.vector[row] -= factor * e.vector[pivot];
    }
  for (gint row = N - 1; row >= 0; row--) {
    for (gint column = row + 1; column < N; column++)
      e.vector[row] -= e.matrix[row][column] * model.terms[column];
    model.terms[row] = e.vector[row] / e.matrix[row][row];
  }
  return model;
}

/* Least squares with Tukey's weights, whose reach narrows. */
static GcvRowFit
refine (GcvRowModel start, const GcvRowMatch *matches, gint count)
{
  static const gfloat reaches[] = { 1.5F, 1, 0.7F, 0.5F, 0.5F };
  GcvRowFit fit = { .model = start };

  for (gsize round = 0; round < G_N_ELEMENTS (reaches); round++) {
    GcvRowEvidence evidence = { 0 };

    for (gint i = 0; i < count; i++) {
      const gfloat part = miss (&fit.model, &matches[i]) * (1 / reaches[round]);
      const gfloat rest = 1 - part * part;

      if (rest > 0)
        add_evidence (&evidence, &matches[i], matches[i].weight * rest * rest);
    }
    fit = (GcvRowFit){ solve (evidence), evidence };
  }
  return fit;
}

/* The model through three matches that most others agree with. The triples are the same on every
 * run. */
static GcvRowModel
find_consensus (const GcvRowMatch *matches, gint count)
{
  GcvRowModel best = { 0 };
  guint32 random = 1;
  gint most = 0;

  for (gint triple = 0; triple < TRIPLES; triple++) {
    GcvRowEvidence evidence = { 0 };

    for (gint i = 0; i < 3; i++) {
      random = random * 1664525 + 1013904223;
      add_evidence (&evidence, &matches[(guint64) random * count >> 32], 100);
    }

    const GcvRowModel model = solve (evidence);
    const gint agreeing = count_agreeing (&model, matches, count);
    if (agreeing > most) {
      most = agreeing;
      best = model;
    }
  }
  return best;
}

/* How many matches agree with @model, or 0 if they are not enough to trust it. */
static gint
count_support (const GcvRowModel *model, const GcvRowMatch *matches, gint count)
{
  gdouble x = 0, y = 0, xx = 0, xy = 0, yy = 0;
  gint n = 0;

  for (const GcvRowMatch *match = matches; match < matches + count; match++)
    if (miss (model, match) < TOLERANCE) {
      n++;
      x += match->x;
      y += match->y;
      xx += match->x * match->x;
      xy += match->x * match->y;
      yy += match->y * match->y;
    }
  if (n < GCV_MIN_ROW_MATCHES || 3 * n < count)
    return 0;

  xx = (xx - x * x / n) / n;
  xy = (xy - x * y / n) / n;
  yy = (yy - y * y / n) / n;
  const gdouble least_variance = (xx + yy - sqrt ((xx - yy) * (xx - yy) + 4 * xy * xy)) / 2;
  return least_variance >= MIN_SPREAD * MIN_SPREAD ? n : 0;
}

gint
gcv_row_fit (GcvRowMatch *matches, gint count, const GcvRowModel *known, GcvRowFit *fit)
{
  gint support = 0;

  if (count < GCV_MIN_ROW_MATCHES)
    return 0;
  if (known) {
    *fit = refine (*known, matches, count);
    support = count_support (&fit->model, matches, count);
  }
  if (3 * support < 2 * count) {
    const GcvRowFit fresh = refine (find_consensus (matches, count), matches, count);
    const gint fresh_support = count_support (&fresh.model, matches, count);

    if (2 * fresh_support > 3 * support) {
      *fit = fresh;
      support = fresh_support;
    }
  }

  for (gint i = 0, kept = 0; kept < support; i++)
    if (miss (&fit->model, &matches[i]) < TOLERANCE)
      matches[kept++] = matches[i];
  return support;
}

void
gcv_row_fit_merge (GcvRowFit *fit, gdouble memory, const GcvRowFit *newer)
{
  GcvRowEvidence *e = &fit->evidence;

  for (gint row = 0; row < N; row++) {
    for (gint column = row; column < N; column++)
      e->matrix[row][column]
          = memory * e->matrix[row][column] + newer->evidence.matrix[row][column];
    e->vector[row] = memory * e->vector[row] + newer->evidence.vector[row];
  }
  fit->model = solve (*e);
}

gdouble
gcv_row_model_distance (
    const GcvRowModel *a, const GcvRowModel *b, const GcvRowMatch *matches, gint count)
{
  gfloat distances[GCV_MAX_ROW_MATCHES];

  for (gint i = 0; i < count; i++)
    distances[i] = fabsf (predict (a, &matches[i]) - predict (b, &matches[i]));
  return gcv_select (distances, count, count / 2);
}

GcvCorrection
gcv_row_model_to_correction (const GcvRowModel *model, gint width, gint height)
{
  const gdouble *t = model->terms, x = 2.0 / width, y = 2.0 / height;

  return (GcvCorrection){ t[0], t[1] * x, t[2] * y, t[3] * x * y, t[4] * y * y };
}
