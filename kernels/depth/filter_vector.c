/* The depth filter's steps as loops over a row, for the compiler to vectorise. */
#include "common/vector.h"
#include "depth/cpu.h"

#define REACH GCV_EDGE_REACH

static void
mark_flying (const GcvDepthFilterArgs *args, const gint16 *const lines[5], guint8 *restrict flies)
{
  for (gint x = 0, width = args->width; x < width; x++)
    flies[x]
        |= gcv_depth_is_on_ramp (lines[0][x], lines[1][x], lines[2][x], lines[3][x], lines[4][x]);
}

static void
find_flying (const GcvDepthFilterArgs *args, gint y, guint8 *flies)
{
  gint16 padded[GCV_MAX_SIZE + 4 * REACH];
  const gint16 *lines[5];

  for (gint x = 0; x < args->width + 4 * REACH; x++)
    padded[x] = GCV_DISPARITY_HOLE;
  for (gint i = 0; i < 5; i++) {
    const gint row = y + (i - 2) * REACH;

    lines[i]
        = row >= 0 && row < args->height ? GCV_ROW (const gint16, args->disparity, row) : padded;
  }
  mark_flying (args, lines, flies);

  memcpy (padded + 2 * REACH, lines[2], args->width * sizeof *padded);
  for (gint i = 0; i < 5; i++)
    lines[i] = padded + i * REACH;
  mark_flying (args, lines, flies);
}

static void
find_still (const GcvDepthFilterArgs *args, gint width, gint y, guint8 *restrict is_still)
{
  guint16 changes[GCV_MAX_SIZE + 2];

  memset (changes, 0, (width + 2) * sizeof *changes);
  for (gint dy = -1; dy <= 1; dy++) {
    const gint row = gcv_clamp (y + dy, 0, args->height - 1);
    const guint8 *now = GCV_ROW (const guint8, args->view, row),
                 *before = GCV_ROW (const guint8, args->last_view, row);

    for (gint x = 0; x < width; x++)
      changes[x + 1] += (guint8) (MAX (now[x], before[x]) - MIN (now[x], before[x]));
  }
  changes[0] = changes[1];
  changes[width + 1] = changes[width];
  for (gint x = 0; x < width; x++)
    is_still[x] = (guint16) (changes[x] + changes[x + 1] + changes[x + 2]) <= GCV_MAX_STILL_CHANGE;
}

static void
remember (const GcvDepthFilterArgs *args, gint width, gint y, gint16 *restrict disparities)
{
  GcvDepthMemory *restrict memories = args->memories + (gsize) y * width;
  guint8 is_still[GCV_MAX_SIZE] = { FALSE };

  if (args->remembers)
    find_still (args, width, y, is_still);
  for (gint x = 0; x < width; x++) {
    memories[x] = gcv_depth_update (memories[x], is_still[x], disparities[x]);
    disparities[x] = (gint16) gcv_depth_recall (memories[x]);
  }
  memcpy (GCV_ROW (guint8, args->kept_view, y), GCV_ROW (const guint8, args->view, y), width);
}

GCV_ROW_SIGNATURE (gcv_depth_filter_row)
{
  const GcvDepthFilterArgs args = *(const GcvDepthFilterArgs *) data;
  const gint16 *matches = GCV_ROW (const gint16, args.disparity, y);
  const guint8 *certainties = GCV_ROW (const guint8, args.confidence, y);
  guint8 flies[GCV_MAX_SIZE], confidences[GCV_MAX_SIZE];
  gint16 disparities[GCV_MAX_SIZE];

  memset (flies, FALSE, width);
  if (args.edges)
    find_flying (&args, y, flies);
  for (gint x = 0; x < width; x++) {
    const gint16 match = matches[x];
    const guint8 certainty = certainties[x];
    const gboolean is_lost
        = (match == GCV_DISPARITY_HOLE) | (certainty < args.min_confidence) | flies[x];

    disparities[x] = (gint16) (is_lost ? GCV_DISPARITY_HOLE : match);
    confidences[x] = is_lost ? 1 : certainty;
  }
  if (args.temporal)
    remember (&args, width, y, disparities);
  for (gint x = 0; x < width; x++) {
    const gboolean kept
        = (disparities[x] >= args.lowest_disparity) & (disparities[x] <= args.highest_disparity);

    disparities[x] = (gint16) (kept ? disparities[x] : GCV_DISPARITY_HOLE);
    confidences[x] = kept ? confidences[x] : 0;
  }
  memcpy (GCV_ROW (gint16, args.filtered_disparity, y), disparities, width * sizeof *disparities);
  memcpy (GCV_ROW (guint8, args.filtered_confidence, y), confidences, width);
}
