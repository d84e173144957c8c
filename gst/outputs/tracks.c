#include "metas/tracks.h"

#include <math.h>

#include "outputs/lines.h"
#include "outputs/outputs.h"

/* The places in a trail, the present one included. */
#define LENGTH 12
/* A track is red when it starts, and green from this age on. */
#define OLD_AGE 10

typedef struct {
  guint64 id;
  guint32 age;
  gint length;
  /* The newest first. */
  gint16 x[LENGTH], y[LENGTH];
} Trail;

typedef struct {
  gint count, turn;
  Trail trails[2][GCV_MAX_TRACKS];
} History;

static Trail
extend (const Trail *old, const GcvTrack *track)
{
  Trail trail = { track->id, track->age, track->age > 0 ? 2 : 1,
    { (gint16) rintf (track->x), (gint16) rintf (track->previous_x) },
    { (gint16) rintf (track->y), (gint16) rintf (track->previous_y) } };

  if (old && old->id == track->id && old->age + 1 == track->age) {
    trail.length = MIN (old->length + 1, LENGTH);
    memcpy (trail.x + 1, old->x, (LENGTH - 1) * sizeof *old->x);
    memcpy (trail.y + 1, old->y, (LENGTH - 1) * sizeof *old->y);
  }
  return trail;
}

/* Both lists are in the order of their ids. */
static const Trail *
remember (History *history, const GcvTrack *tracks, gint count)
{
  const Trail *old = history->trails[history->turn], *end = old + history->count;
  Trail *trails = history->trails[history->turn ^= 1];

  for (gint i = 0; i < count; i++) {
    while (old < end && old->id < tracks[i].id)
      old++;
    trails[i] = extend (old < end ? old : NULL, &tracks[i]);
  }
  history->count = count;
  return trails;
}

static gint
trace (const Trail *trail, GcvLine *lines)
{
  const guint ripeness = 2 * G_MAXUINT8 * MIN (trail->age, OLD_AGE) / OLD_AGE;
  const guint8 red = MIN (2 * G_MAXUINT8 - ripeness, G_MAXUINT8),
               green = MIN (ripeness, G_MAXUINT8);

  lines[0] = (GcvLine){ trail->x[0], trail->y[0], trail->x[0], trail->y[0],
    gcv_line_mark (2, red, green, 0), 1 };
  for (gint i = 1; i < trail->length; i++)
    lines[i] = (GcvLine){ trail->x[i - 1], trail->y[i - 1], trail->x[i], trail->y[i],
      gcv_line_mark (1, 0, 192, 255), 0 };
  return trail->length;
}

static gboolean
draw (const GcvOutput *self, GcvJob *job, const GcvFrame *views, const GcvFrame *target,
    GError **error)
{
  const GcvTrackMeta *meta = gcv_meta_require (
      job, gcv_track_meta_get_info (), target->region.w, target->region.h, error);
  const GcvTrack *tracks = meta ? gcv_track_meta_read (meta, job, error) : NULL;
  History *history = tracks ? gcv_output_get_history (self, job, sizeof *history, error) : NULL;
  GcvLine *lines = history ? gcv_output_new_lines (job, GCV_MAX_TRACKS * LENGTH, error) : NULL;
  gint count = 0;

  if (!lines)
    return FALSE;

  const Trail *trails = remember (history, tracks, (gint) meta->count);
  for (gint i = 0; i < history->count; i++)
    count += trace (&trails[i], lines + count);
  return gcv_output_render_lines (self, job, views, target, lines, count, error);
}

const GcvOutput gcv_track_outputs[] = {
  { GCV_OUTPUT_TRACKS, "tracks", "The picture with each track's trail", GCV_COLOR_OUTPUT, draw,
      .drawing = GCV_DRAW_OVERLAY },
  { 0 },
};
