/* SGM for the CPU backend, with a byte lane for each disparity.
 *
 * Costs are never stored for the whole frame, but computed again for each family of lines: columns,
 * then with 8 paths both diagonals, and last rows. A line runs both of its paths. What they add to
 * the cost, the *penalty*, is summed in one volume. A row's paths finish the sums, and its winners
 * are found while it is in the cache. Lines are independent, so threads change no bit. */
#pragma once

#include "common/arena.h"
#include "common/isa.h"
#include "sgm/pyramid_rules.h"
#include "sgm/speckle_cpu.h"

/* Rows in a task of the census, and neighbouring lines in a task of the paths. */
#define GCV_SGM_CENSUS_BAND 16
#define GCV_SGM_BUNDLE 16
/* In `matches`, around the frame. */
#define GCV_SGM_OUTSIDE G_MAXINT16

/* For the narrow search: a value by candidate and line, at one position along a tile's lines. */
typedef gint16 GcvNarrowSlice[GCV_NARROW_CANDIDATES][GCV_NARROW_TILE];
#define GCV_NARROW_LENGTH (GCV_NARROW_TILE + 2 * GCV_NARROW_LEAD)

typedef struct {
  GcvNarrowSlice costs[GCV_NARROW_LENGTH], sums[GCV_NARROW_TILE], transposed[GCV_NARROW_TILE];
  gint16 p2s[GCV_NARROW_LENGTH + 1][GCV_NARROW_TILE];
} GcvNarrowScratch;

/* One thread's own. */
typedef struct {
  /* A band of a view with its margins, and the words of one of its rows. */
  gint16 *samples;
  guint16 *words;
  /* By pixel of a bundle or a row: the costs, the first path's penalties, and P2 for the step that
   * leads there. */
  guint8 *costs, *penalties, *p2s;
  /* By pixel of a row: the winner, its sum, the sums beside it, and the least of the others. The
   * narrow search has a tile's rows of them. */
  gint16 *winners, *bests, *belows, *aboves, *rivals;
  /* By mirrored place: a right pixel's least sum, and the mirrored left pixel that has it. */
  gint16 *right_sums, *right_winners;
  GcvNarrowScratch *narrow;
} GcvSgmScratch;

typedef struct {
  GcvSgmConfig config;
  GcvIsa isa;
  /* The disparities, in whole vectors. */
  gint lanes;
  /* A census is this many words of 16 bits. */
  gint words;

  /* Each row has a line of `pitch` for each word of the left census. The right census has a line of
   * bytes for each digit, and is mirrored and shifted: the match of left pixel x at the d-th
   * disparity has the place width - 1 - x + d. */
  gint pitch;
  guint16 *left_census;
  guint8 *right_census;
  /* The narrow search has the right census as the left one instead, and reads a little before and
   * after the rows of both. */
  guint16 *right_words;
  /* By mirrored place. They are equal outside the right view. */
  guint8 *least_costs, *most_costs;
  /* By lane: 255 past the last disparity, else 0. */
  guint8 *padding;

  /* The summed penalties. The high bytes are touched only if the sums can need them. */
  guint8 *low_bytes, *high_bytes;
  /* Before the median. The matches have a frame of GCV_SGM_OUTSIDE. */
  gint16 *matches;
  guint8 *confidences;
  GcvSpeckles speckles;
  GcvArenaParts scratch;
} GcvSgmCpu;

typedef struct {
  const GcvSgmCpu *cpu;
  const GcvSgmFrame *frame;
  /* For lines: the columns that they move by with each row. */
  gint slant;
  guint8 p2_by_step[G_MAXUINT8 + 1];
} GcvSgmPass;

/* The config and the instruction set must be set first. Prepare the memory once it is there. */
void gcv_sgm_cpu_layout (GcvArena *arena, gpointer owner);
void gcv_sgm_cpu_prepare (GcvSgmCpu *self);
void gcv_sgm_cpu_match (const GcvSgmCpu *self, const GcvSgmFrame *frame);

GcvSgmScratch gcv_sgm_cpu_scratch (const GcvSgmCpu *self, gint worker);

static inline gint
gcv_sgm_mirrored_column (const GcvSgmConfig *config, gint place)
{
  return config->width - 1 - config->params.min_disparity - place;
}

static inline gint16 *
gcv_sgm_cpu_matches (const GcvSgmCpu *self, gint y)
{
  return self->matches + (gsize) (y + 1) * self->pitch + 1;
}

/* The bits of a census that are compared at once. With a byte shuffle, a table of 16 gives the
 * distances from one digit to a vector of others. */
static inline gint
gcv_sgm_digit_bits (gint vector_size)
{
  return vector_size > 16 ? 4 : 8;
}

/* Tasks for a GcvSgmPass: a band of one view, a bundle of lines, a row, a row of tiles, and a band
 * of results. */
GCV_DECLARE_VECTOR_TASK (gcv_sgm_census_band);
GCV_DECLARE_VECTOR_TASK (gcv_sgm_sum_bundle);
GCV_DECLARE_VECTOR_TASK (gcv_sgm_match_row);
GCV_DECLARE_VECTOR_TASK (gcv_sgm_match_tiles);
GCV_DECLARE_VECTOR_TASK (gcv_sgm_write_band);
