/* Scores a vector of pixels at once. A score is a corner's strength plus one, or 0 for no corner.
 */
#include "common/vector.h"
#include "fast/cpu.h"

#define RADIUS GCV_FAST_RADIUS
#define RING GCV_FAST_RING
#define SIZE GCV_VECTOR_SIZE

/* The vectors hold 16-bit samples if @wide, which is always a constant. */
GCV_VECTOR_INLINE GcvU8s
subtract (gboolean wide, GcvU8s a, GcvU8s b)
{
  return wide ? (GcvU8s) gcv_subtract_u16 ((GcvU16s) a, (GcvU16s) b) : gcv_subtract_u8 (a, b);
}

/* The higher of two if @is_higher, else the lower. */
GCV_VECTOR_INLINE GcvU8s
extreme (gboolean wide, gboolean is_higher, GcvU8s a, GcvU8s b)
{
  if (!wide)
    return is_higher ? gcv_max_u8 (a, b) : gcv_min_u8 (a, b);

  const GcvU16s excess = (GcvU16s) subtract (wide, a, b);
  return (GcvU8s) (is_higher ? (GcvU16s) b + excess : (GcvU16s) a - excess);
}

typedef struct {
  gssize offsets[RING];
  gint extra_bits;
  /* A corner's contrast is above this. */
  GcvU8s limit;
} Ring;

GCV_VECTOR_INLINE GcvU8s
contrast_of (gboolean wide, gboolean is_brighter, GcvU8s centre, GcvU8s arc)
{
  return is_brighter ? subtract (wide, arc, centre) : subtract (wide, centre, arc);
}

/* A bound on the contrast, since an arc holds one of each two opposite pixels. It looks at every
 * @stride-th pair. */
GCV_VECTOR_INLINE GcvU8s
bound_contrast (
    gboolean wide, gboolean is_brighter, const Ring *ring, const guint8 *at, gint stride)
{
  GcvU8s bound = { 0 };

  for (gint i = 0; i < RING / 2; i += stride) {
    const GcvU8s better = extreme (wide, is_brighter, gcv_load_u8 (at + ring->offsets[i]),
        gcv_load_u8 (at + ring->offsets[i + RING / 2]));

    bound = i == 0 ? better : extreme (wide, !is_brighter, bound, better);
  }
  return contrast_of (wide, is_brighter, gcv_load_u8 (at), bound);
}

/* Two arcs that start side by side share all but their ends. Runs are found by doubling. */
GCV_VECTOR_INLINE GcvU8s
best_contrast (gboolean wide, gboolean is_brighter, const Ring *ring, const guint8 *at, gint length)
{
  GcvU8s twos[RING / 2], fours[RING / 2], best = { 0 };

#define PIXEL(i) gcv_load_u8 (at + ring->offsets[(i) % RING])
#pragma GCC unroll 8
  for (gint i = 0; i < RING / 2; i++)
    twos[i] = extreme (wide, !is_brighter, PIXEL (2 * i + 1), PIXEL (2 * i + 2));
#pragma GCC unroll 8
  for (gint i = 0; i < RING / 2; i++)
    fours[i] = extreme (wide, !is_brighter, twos[i], twos[(i + 1) % (RING / 2)]);
#pragma GCC unroll 8
  for (gint i = 0; i < RING / 2; i++) {
    GcvU8s arc = extreme (wide, !is_brighter, fours[i], fours[(i + 2) % (RING / 2)]);

    for (gint more = 9; more < length; more++)
      arc = extreme (wide, !is_brighter, arc, PIXEL (2 * i + more));
    arc = extreme (wide, !is_brighter, arc,
        extreme (wide, is_brighter, PIXEL (2 * i), PIXEL (2 * i + length)));
    best = i == 0 ? arc : extreme (wide, is_brighter, best, arc);
  }
#undef PIXEL
  return contrast_of (wide, is_brighter, gcv_load_u8 (at), best);
}

GCV_VECTOR_INLINE gboolean
may_have_corner (gboolean wide, const Ring *ring, const guint8 *at, gint stride)
{
  const GcvU8s bound = extreme (wide, TRUE, bound_contrast (wide, TRUE, ring, at, stride),
      bound_contrast (wide, FALSE, ring, at, stride));

  return gcv_nonzero_lanes (subtract (wide, bound, ring->limit)) != 0;
}

/* In lanes of the samples' size. */
GCV_VECTOR_INLINE GcvU8s
score_samples (gboolean wide, const Ring *ring, const guint8 *at, gint arc_length)
{
  if (!may_have_corner (wide, ring, at, 4) || !may_have_corner (wide, ring, at, 1))
    return gcv_splat_u8 (0);

  const GcvU8s contrast = extreme (wide, TRUE, best_contrast (wide, TRUE, ring, at, arc_length),
      best_contrast (wide, FALSE, ring, at, arc_length));
  if (!wide)
    return contrast & (GcvU8s) (contrast > ring->limit);

  const GcvU16s strength = ((GcvU16s) contrast - 1) >> ring->extra_bits;
  const GcvU16s capped
      = strength - gcv_subtract_u16 (strength, gcv_splat_u16 (GCV_FAST_MAX_STRENGTH));
  return (GcvU8s) ((capped + 1) & (GcvU16s) ((GcvU16s) contrast > (GcvU16s) ring->limit));
}

/* The row has at least a vector of pixels with a whole ring. Its last vector overlaps. */
GCV_VECTOR_INLINE void
score_row_as (gboolean wide, gint arc_length, const Ring *shared, const guint8 *row, gint width,
    guint8 *restrict scores)
{
  const Ring ring = *shared;

  for (gint next = RADIUS; next < width - RADIUS; next += SIZE) {
    const gint x = MIN (next, width - RADIUS - SIZE);
    GcvU8s halves[2];

    for (gint half = 0; half <= wide; half++)
      halves[half] = score_samples (wide, &ring, row + (x << wide) + half * SIZE, arc_length);
    gcv_store_u8 (
        scores + x, wide ? gcv_narrow ((GcvU16s) halves[0], (GcvU16s) halves[1]) : halves[0]);
  }
}

static void
score_row (const GcvFastSearch *search, const Ring *ring, gint y, guint8 *scores)
{
  const GcvFastParams *params = &search->config->params;
  const GcvFastLevel *level = &search->config->levels[search->level];
  const guint8 *row = GCV_ROW (const guint8, level->gray, y);

  if (y < RADIUS || y >= level->height - RADIUS)
    memset (scores, 0, level->width);
  else if (level->width < SIZE + 2 * RADIUS)
    for (gint x = RADIUS; x < level->width - RADIUS; x++)
      scores[x] = gcv_fast_strength_at (params, level, x, y) + 1;
  else if (params->bit_depth > 8)
    score_row_as (TRUE, params->arc_length, ring, row, level->width, scores);
  else if (params->arc_length == 9)
    score_row_as (FALSE, 9, ring, row, level->width, scores);
  else
    score_row_as (FALSE, params->arc_length, ring, row, level->width, scores);
}

static GcvKeypoint *
list_row (const GcvFastSearch *search, guint8 *const scores[3], gint y, GcvKeypoint *corners)
{
  const GcvFastConfig *config = search->config;

  for (gint x = RADIUS; x < config->levels[search->level].width - RADIUS; x += SIZE) {
    const GcvU8s own = gcv_load_u8 (scores[1] + x);
    GcvU8s rivals = gcv_splat_u8 (config->params.nonmax != FALSE);

    if (gcv_nonzero_lanes (own) == 0)
      continue;
    for (gint i = 0; i < 9 && config->params.nonmax; i++)
      if (i != 4)
        rivals = gcv_max_u8 (rivals, gcv_load_u8 (scores[i / 3] + x + i % 3 - 1));
    for (guint64 lanes = gcv_nonzero_lanes (gcv_subtract_u8 (own, rivals)); lanes != 0;) {
      const gint column = x + gcv_next_lane (&lanes);

      *corners++ = gcv_fast_keypoint (config, search->level, column, y, scores[1][column] - 1);
    }
  }
  return corners;
}

void
GCV_VECTOR (gcv_fast_search_band) (gconstpointer data, gint index, gint worker)
{
  GcvFastSearch *search = (GcvFastSearch *) data;
  const GcvFastParams *params = &search->config->params;
  const GcvFastLevel *level = &search->config->levels[search->level];
  const gint top = RADIUS + index * GCV_FAST_BAND,
             end = MIN (top + GCV_FAST_BAND, level->height - RADIUS), pitch = level->width + SIZE;
  /* No strength reaches the highest threshold. */
  const gint limit = params->threshold > GCV_FAST_MAX_STRENGTH
      ? G_MAXUINT16
      : params->threshold << (params->bit_depth - 8);
  Ring ring = { .extra_bits = params->bit_depth - 8,
    .limit = params->bit_depth > 8 ? (GcvU8s) gcv_splat_u16 (limit) : gcv_splat_u8 (limit) };
  GcvKeypoint *first = search->corners + index * search->room, *corners = first;
  guint8 rows[3 * (GCV_MAX_SIZE + SIZE)];

  for (gint i = 0; i < RING; i++)
    ring.offsets[i] = gcv_fast_ring_dy (i) * (gssize) level->gray.pitch
        + gcv_fast_ring_dx (i) * gcv_sample_size (params->bit_depth);
  memset (rows, 0, 3 * pitch);
  for (gint y = top - 1; y <= end; y++) {
    guint8 *const scores[3]
        = { rows + (y + 1) % 3 * pitch, rows + (y + 2) % 3 * pitch, rows + y % 3 * pitch };

    score_row (search, &ring, y, scores[2]);
    if (y > top)
      corners = list_row (search, scores, y - 1, corners);
  }
  search->counts[index] = corners - first;
}
