#include <stdlib.h>
#include <string.h>

#include "align/survey.h"

#define BLOCK GCV_SURVEY_BLOCK

static guint32
block_cost (const guint8 *a, const guint8 *b)
{
  guint32 cost = 0;

  for (gint i = 0; i < BLOCK * BLOCK; i++)
    cost += abs (a[i] - b[i]);
  return cost;
}

static GcvFlowPlace
choose_block (const GcvSurveyArgs *args, GcvCellBounds cell)
{
  guint32 best = G_MAXUINT32;

  for (gint i = 0; i < gcv_cell_count_candidates (cell); i++) {
    const guint32 key = gcv_candidate_key (args, cell, i);

    best = MIN (best, key);
  }
  return gcv_cell_candidate (cell, (gint) (best % (1 << GCV_CANDIDATE_BITS)));
}

static void
survey_cell (const GcvSurveyArgs *args, gint index)
{
  const GcvCellBounds cell = gcv_cell_bounds (args, index);
  const GcvFlowPlace block = choose_block (args, cell);
  const gint columns = args->coarse->width - BLOCK + 1;
  guint8 sought[BLOCK * BLOCK], flat[BLOCK * BLOCK],
      bands[GCV_SURVEY_MAX_WIDTH][GCV_SURVEY_BAND * BLOCK];
  guint32 keys[GCV_SURVEY_MAX_WIDTH], best = G_MAXUINT32, rival = G_MAXUINT32;

  for (gint side = 0; side < 2; side++) {
    GcvCellSums sums = { 0 };

    for (gint y = cell.y; y < cell.y + cell.height; y++)
      for (gint x = cell.x; x < cell.x + cell.width; x++)
        gcv_cell_sums_add (&sums, args, side, x, y);
    gcv_survey_conclude_view (args, index, side, sums);
  }

  /* Blocks are copied so that their bytes follow each other, which a compiler vectorises. */
  memset (flat, GCV_SURVEY_FLAT, sizeof flat);
  for (gint row = 0; row < BLOCK; row++)
    memcpy (&sought[row * BLOCK], GCV_ROW (guint8, args->details->plane, block.y + row) + block.x,
        BLOCK);
  for (gint row = 0; row < GCV_SURVEY_BAND; row++) {
    const guint8 *from = gcv_band_row (args, block, row);

    for (gint x = 0; x < columns; x++)
      memcpy (&bands[x][row * BLOCK], from + x, BLOCK);
  }

  for (gint x = 0; x < columns; x++) {
    keys[x] = G_MAXUINT32;
    for (gint row = 0; row <= 2 * GCV_SURVEY_REACH; row++) {
      const guint32 key = gcv_match_key (block_cost (sought, &bands[x][row * BLOCK]), x, row);

      keys[x] = MIN (keys[x], key);
    }
    best = MIN (best, keys[x]);
  }
  for (gint x = 0; x < columns; x++)
    if (gcv_match_is_rival (keys[x], best))
      rival = MIN (rival, keys[x]);
  gcv_survey_conclude (args, index, block, block_cost (sought, flat), best, rival);
}

static void
survey_cells (gconstpointer args, gint first, gint end)
{
  for (gint index = first; index < end; index++)
    survey_cell (args, index);
}

GCV_ITEM_SIGNATURE (gcv_survey_reference, GcvSurveyArgs)
{
  survey_cells (args, 0, count);
  return TRUE;
}

GCV_ITEM_SIGNATURE (gcv_survey_on_threads, GcvSurveyArgs)
{
  gcv_run_items (survey_cells, args, count);
  return TRUE;
}
