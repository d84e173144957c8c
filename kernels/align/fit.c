#include "align/fit.h"

#include <math.h>
#include <string.h>

#include "common/symmetric.h"

#include "align/select.h"

#define N GCV_ROW_TERMS
/* The least standard deviation of the places in each direction. An even spread has 0.58. */
#define MIN_SPREAD 0.22
/* With half of the matches sound, all draws hold a stray one once in 4000 times. */
#define DRAWS 128
#define MATCHES_PER_DRAW 4
/* In tolerances: where a match's weight falls to nothing. */
#define REACH 1.4F
#define ROUNDS_FROM_KNOWN 4
#define ROUNDS_FROM_DRAW 10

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

/* Sums over the places of some matches. */
typedef struct {
  gfloat n, x, y, xx, xy, yy;
} Places;

static inline Places
find_agreeing (const GcvRowModel *model, const GcvRowMatches *matches)
{
  Places p = { 0 };

  for (const GcvRowMatch *m = matches->items; m < matches->items + matches->count; m++)
    if (miss (model, m) < matches->tolerance)
      p = (Places){ p.n + 1, p.x + m->x, p.y + m->y, p.xx + m->x * m->x, p.xy + m->x * m->y,
        p.yy + m->y * m->y };
  return p;
}

/* Their variance in the direction in which it is least. */
static gfloat
least_variance (Places p)
{
  if (p.n == 0)
    return 0;

  const gfloat xx = p.xx - p.x * p.x / p.n, xy = p.xy - p.x * p.y / p.n,
               yy = p.yy - p.y * p.y / p.n;
  return (xx + yy - sqrtf ((xx - yy) * (xx - yy) + 4 * xy * xy)) / (2 * p.n);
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

/* The expected sizes make the matrix positive definite. */
static GcvRowModel
solve (GcvRowEvidence e)
{
  GcvRowModel model;

  for (gint i = 0; i < N; i++)
    e.matrix[i][i] += 1 / (expected_sizes[i] * expected_sizes[i]);
  gcv_solve_symmetric (N, *e.matrix, e.vector);
  memcpy (model.terms, e.vector, sizeof model.terms);
  return model;
}

/* Least squares with Tukey's weights. A short reach keeps it from bending to take in a moving
 * thing, so it needs several rounds to spread from a rough start. */
static GcvRowFit
refine (GcvRowModel start, const GcvRowMatches *matches, gint rounds)
{
  const gfloat per_pixel = 1 / (REACH * matches->tolerance);
  GcvRowFit fit = { .model = start };

  for (gint round = 0; round < rounds; round++) {
    GcvRowEvidence evidence = { 0 };

    for (const GcvRowMatch *match = matches->items; match < matches->items + matches->count;
         match++) {
      const gfloat part = miss (&fit.model, match) * per_pixel, rest = 1 - part * part;

      if (rest > 0)
        add_evidence (&evidence, match, match->weight * rest * rest);
    }
    fit = (GcvRowFit){ solve (evidence), evidence };
  }
  return fit;
}

/* The best of the models through a few matches each, which are the same on every run. Spread counts
 * as well as numbers, since a moving thing may have more matches than the scene around it. */
static GcvRowModel
find_consensus (const GcvRowMatches *matches)
{
  GcvRowModel best = { 0 };
  gfloat most = 0;
  guint32 random = 1;

  for (gint draw = 0; draw < DRAWS; draw++) {
    GcvRowEvidence evidence = { 0 };

    for (gint i = 0; i < MATCHES_PER_DRAW; i++) {
      random = random * 1664525 + 1013904223;

      const GcvRowMatch *match = &matches->items[(guint64) random * matches->count >> 32];
      add_evidence (&evidence, match, match->weight);
    }

    const GcvRowModel model = solve (evidence);
    const Places agreeing = find_agreeing (&model, matches);
    const gfloat merit = agreeing.n * least_variance (agreeing);
    if (merit > most) {
      most = merit;
      best = model;
    }
  }
  return best;
}

static gboolean
is_supported (const GcvRowModel *model, const GcvRowMatches *matches)
{
  const Places agreeing = find_agreeing (model, matches);
  const gint count = (gint) agreeing.n;

  return count >= GCV_MIN_ROW_MATCHES && 4 * count >= matches->count
      && least_variance (agreeing) >= MIN_SPREAD * MIN_SPREAD;
}

/* A knock moves the whole scene. If a part has stayed, the rest is a thing that moves. */
static gboolean
has_part_stayed (const GcvRowModel *known, const GcvRowModel *fresh, const GcvRowMatches *matches)
{
  gint stayed = 0;

  for (const GcvRowMatch *m = matches->items; m < matches->items + matches->count; m++)
    stayed += miss (known, m) < matches->tolerance && miss (fresh, m) > 2 * matches->tolerance;
  return stayed >= GCV_MIN_ROW_MATCHES / 2 && 12 * stayed >= matches->count;
}

gboolean
gcv_row_fit (GcvRowMatches *matches, const GcvRowModel *known, GcvRowFit *fit)
{
  gboolean is_found = FALSE;
  gint kept = 0;

  if (matches->count < GCV_MIN_ROW_MATCHES)
    return FALSE;
  if (known && is_supported (known, matches)) {
    *fit = refine (*known, matches, ROUNDS_FROM_KNOWN);
    is_found = is_supported (&fit->model, matches);
  }
  if (!is_found) {
    *fit = refine (find_consensus (matches), matches, ROUNDS_FROM_DRAW);
    if (!is_supported (&fit->model, matches)
        || (known && has_part_stayed (known, &fit->model, matches)))
      return FALSE;
  }

  for (gint i = 0; i < matches->count; i++)
    if (miss (&fit->model, &matches->items[i]) < matches->tolerance)
      matches->items[kept++] = matches->items[i];
  matches->count = kept;
  return TRUE;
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
    const GcvRowModel *a, const GcvRowModel *b, const GcvRowMatches *matches, gint percentile)
{
  gfloat distances[GCV_MAX_ROW_MATCHES] = { 0 };

  for (gint i = 0; i < matches->count; i++)
    distances[i] = fabsf (predict (a, &matches->items[i]) - predict (b, &matches->items[i]));
  return gcv_select (distances, matches->count, matches->count * percentile / 100);
}

GcvCorrection
gcv_row_model_to_correction (const GcvRowModel *model, gint width, gint height)
{
  const gdouble *t = model->terms, x = 2.0 / width, y = 2.0 / height;

  return (GcvCorrection){ t[0], t[1] * x, t[2] * y, t[3] * x * y, t[4] * y * y };
}
