/* Which holes must stay holes: those in an empty border, and those wider than max-fill. Both are
 * runs along rows and columns, which are kept as bits so that a long run is quick to measure. */
#pragma once

#include "common/for_each.h"
#include "picture/pixels.h"
#include "refiner/frame.h"

#define GCV_GAP_WORD_BITS 32

typedef enum { GCV_GAP_HOLE, GCV_GAP_BLACK, GCV_GAP_KINDS } GcvGapKind;

typedef struct {
  guint32 bits[GCV_GAP_KINDS];
} GcvGapWord;

/* All the rows of a frame, or all its columns. */
typedef struct {
  gboolean are_columns;
  gint count, length;
  /* The first word of every line, then the second, and so on. */
  GcvGapWord *words;
} GcvGapLines;

typedef struct {
  GcvRefinerFrame frame;
  GcvGapLines lines;
} GcvGapsArgs;

GCV_INLINE gint
gcv_gaps_words (const GcvGapLines *lines)
{
  return gcv_div_up (lines->length, GCV_GAP_WORD_BITS);
}

GCV_INLINE void
gcv_gaps_mark (const GcvGapsArgs *args, gint line, gint word)
{
  const GcvGapLines *lines = &args->lines;
  const GcvPicture *guide = &args->frame.guide;
  const gint black = guide->model == GCV_MODEL_YUV ? guide->yuv.black : 0;
  const gint first = word * GCV_GAP_WORD_BITS;
  GcvGapWord marks = { { 0, 0 } };

  for (gint bit = 0; bit < MIN (GCV_GAP_WORD_BITS, lines->length - first); bit++) {
    const gint x = lines->are_columns ? line : first + bit,
               y = lines->are_columns ? first + bit : line;

    marks.bits[GCV_GAP_HOLE]
        |= (guint32) (gcv_refiner_match_at (&args->frame, x, y) == GCV_DISPARITY_HOLE) << bit;
    marks.bits[GCV_GAP_BLACK] |= (guint32) (gcv_read_gray (guide, x, y) <= black) << bit;
  }
  lines->words[word * lines->count + line] = marks;
}

GCV_DEFINE_FOR_EACH_PIXEL (gcv_gaps_mark, GcvGapsArgs)

/* The first place from @at on that is not of this kind, which may be -1 or the line's length. */
GCV_INLINE gint
gcv_gaps_run_end (const GcvGapLines *lines, GcvGapKind kind, gint line, gint at, gint step)
{
  while (at >= 0 && at < lines->length) {
    const guint32 bits = lines->words[at / GCV_GAP_WORD_BITS * lines->count + line].bits[kind];

    if (!(bits >> at % GCV_GAP_WORD_BITS & 1))
      break;
    if (bits == G_MAXUINT32)
      at += (step > 0 ? GCV_GAP_WORD_BITS - 1 : 0) - at % GCV_GAP_WORD_BITS;
    at += step;
  }
  return at;
}

/* For a hole. @axes are the frame's rows and its columns. */
GCV_INLINE gboolean
gcv_gaps_stays_hole (const GcvGapLines axes[2], gint max_fill, gint x, gint y)
{
  gboolean is_narrow = max_fill == GCV_REFINER_FILL_ALL;

  for (gint axis = 0; axis < 2; axis++) {
    const GcvGapLines *lines = &axes[axis];
    const gint line = lines->are_columns ? x : y, at = lines->are_columns ? y : x;

    if (gcv_gaps_run_end (lines, GCV_GAP_BLACK, line, at, -1) < 0
        || gcv_gaps_run_end (lines, GCV_GAP_BLACK, line, at, 1) == lines->length)
      return TRUE;
    is_narrow = is_narrow
        || gcv_gaps_run_end (lines, GCV_GAP_HOLE, line, at, 1)
                - gcv_gaps_run_end (lines, GCV_GAP_HOLE, line, at, -1) - 1
            <= max_fill;
  }
  return !is_narrow;
}
