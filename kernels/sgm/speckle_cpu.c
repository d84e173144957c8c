#include "sgm/speckle_cpu.h"

#include <string.h>

#include "common/threads.h"

#define BAND 32

typedef struct {
  GcvRun *runs;
  const GcvSgmConfig *config;
  const GcvSgmFrame *frame;
} Pass;

void
gcv_speckles_layout (GcvSpeckles *self, gint width, gint height, GcvArena *arena)
{
  self->runs = GCV_ARENA_NEW (arena, GcvRun, (gsize) (width + 1) * height);
}

static gint
first_run (const Pass *pass, gint y)
{
  return y * (pass->config->width + 1);
}

/* Holes are like each other, so that a row of them is one run. */
static inline gboolean
are_alike (gint16 a, gint16 b, guint16 range)
{
  return ((guint16) (MAX (a, b) - MIN (a, b)) <= range)
      & ((a == GCV_DISPARITY_HOLE) == (b == GCV_DISPARITY_HOLE));
}

static void
find_runs (const Pass *pass, gint y)
{
  const gint width = pass->config->width;
  const guint16 range = pass->config->params.speckle_range * GCV_DISPARITY_SCALE;
  const gint16 *row = GCV_ROW (const gint16, pass->frame->disparity, y);
  GcvRun *run = pass->runs + first_run (pass, y);
  guint8 starts[GCV_MAX_SIZE + 1];

  for (gint x = 1; x < width; x++)
    starts[x] = !are_alike (row[x], row[x - 1], range);
  starts[width] = TRUE;
  for (run->start = 0; run->start < width; run++) {
    run[1].start
        = (gint32) ((guint8 *) memchr (starts + run->start + 1, TRUE, width - run->start) - starts);
    run->link = run->start - run[1].start;
  }
}

static gint
find_root (const GcvRun *runs, gint run)
{
  while (runs[run].link >= 0)
    run = runs[run].link;
  return run;
}

/* The larger patch's root stays one, which keeps the chains short. */
static void
unite (GcvRun *runs, gint one, gint other)
{
  one = find_root (runs, one);
  other = find_root (runs, other);
  if (one == other)
    return;

  const gint larger = runs[one].link <= runs[other].link ? one : other,
             smaller = one + other - larger;
  runs[larger].link += runs[smaller].link;
  runs[smaller].link = larger;
}

static void
join_to_row_above (const Pass *pass, gint y)
{
  const gint width = pass->config->width;
  const guint16 range = pass->config->params.speckle_range * GCV_DISPARITY_SCALE;
  const gint16 *row = GCV_ROW (const gint16, pass->frame->disparity, y),
               *above = GCV_ROW (const gint16, pass->frame->disparity, y - 1);
  GcvRun *runs = pass->runs;

  for (gint x = 0, run = first_run (pass, y), upper = first_run (pass, y - 1); x < width;) {
    const gint end = MIN (runs[run + 1].start, runs[upper + 1].start);

    if (row[x] != GCV_DISPARITY_HOLE && above[x] != GCV_DISPARITY_HOLE) {
      while (x < end && !are_alike (row[x], above[x], range))
        x++;
      if (x < end)
        unite (runs, upper, run);
    }
    x = end;
    run += runs[run + 1].start == end;
    upper += runs[upper + 1].start == end;
  }
}

static void
join_band (gconstpointer data, gint index, gint worker)
{
  const Pass *pass = data;

  for (gint y = index * BAND; y < MIN ((index + 1) * BAND, pass->config->height); y++) {
    find_runs (pass, y);
    if (y % BAND > 0)
      join_to_row_above (pass, y);
  }
}

static void
erase_in_band (gconstpointer data, gint index, gint worker)
{
  const Pass *pass = data;
  const GcvRun *runs = pass->runs;

  for (gint y = index * BAND; y < MIN ((index + 1) * BAND, pass->config->height); y++)
    for (gint run = first_run (pass, y); runs[run].start < pass->config->width; run++)
      if (-runs[find_root (runs, run)].link < pass->config->params.speckle_size)
        for (gint x = runs[run].start; x < runs[run + 1].start; x++)
          gcv_sgm_write_result (
              pass->frame->disparity, pass->frame->confidence, x, y, GCV_DISPARITY_HOLE, 0);
}

void
gcv_speckles_remove (const GcvSpeckles *self, const GcvSgmConfig *config, const GcvSgmFrame *frame)
{
  const Pass pass = { self->runs, config, frame };
  const gint bands = gcv_div_up (config->height, BAND);

  gcv_run_tasks (join_band, &pass, bands);
  for (gint y = BAND; y < config->height; y += BAND)
    join_to_row_above (&pass, y);
  gcv_run_tasks (erase_in_band, &pass, bands);
}
