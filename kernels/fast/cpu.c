#include "fast/cpu.h"

#include <string.h>

#define ANGLES_PER_TASK 256

/* Appends a level's corners to the @count that there are, and returns the new count. */
static guint
search_level (GcvKeypoint *corners, const GcvFastConfig *config, gint number, guint count)
{
  const GcvFastLevel *level = &config->levels[number];
  const gint spacing = config->params.nonmax ? 2 : 1,
             bands = gcv_div_up (level->height - 2 * GCV_FAST_RADIUS, GCV_FAST_BAND);
  GcvFastSearch search = { .config = config,
    .level = number,
    .corners = corners + count,
    .room
    = (gsize) gcv_div_up (level->width - 2 * GCV_FAST_RADIUS, spacing) * GCV_FAST_BAND / spacing };

  if (number > 0)
    gcv_run_tasks (GCV_FOR_ISA (gcv_isa (), gcv_fast_shrink_band), &search,
        gcv_div_up (level->height, GCV_FAST_BAND));
  gcv_run_tasks (GCV_FOR_ISA (gcv_isa (), gcv_fast_search_band), &search, bands);
  for (gint band = 0; band < bands; count += search.counts[band++])
    memmove (corners + count, search.corners + band * search.room,
        search.counts[band] * sizeof *corners);
  return count;
}

typedef struct {
  const GcvFastConfig *config;
  const GcvFastResults *results;
} Orientation;

static void
find_angles (gconstpointer data, gint index, gint worker)
{
  const Orientation *self = data;
  const gsize first = (gsize) index * ANGLES_PER_TASK;

  for (gsize i = first; i < MIN (first + ANGLES_PER_TASK, self->results->counts->listed); i++)
    self->results->angles[i]
        = GCV_FOR_ISA (gcv_isa (), gcv_fast_angle_of) (self->config, self->results->keypoints[i]);
}

void
gcv_fast_cpu_detect (
    const GcvFastSelection *selection, const GcvFastConfig *config, const GcvFastResults *results)
{
  guint found = 0;

  for (gint level = 0; level < config->n_levels; level++)
    found = search_level (selection->corners, config, level, found);
  gcv_fast_select (selection, config, found, results);
  if (config->params.orientation)
    gcv_run_tasks (find_angles, &(Orientation){ config, results },
        gcv_div_up ((gint) results->counts->listed, ANGLES_PER_TASK));
}
