/* The path from above: x to the right, and z up the picture. */
#include "metas/pose.h"

#include <math.h>

#include "outputs/lines.h"
#include "outputs/outputs.h"
#include "rig/geometry.h"

/* A longer path keeps every other place, and from then on half as many. */
#define MAX_PLACES 2048
/* The metres across the shorter side, at least. */
#define MIN_EXTENT 1.0
/* The grid's squares are the least power of ten of metres that takes this many pixels. */
#define MIN_SQUARE 16
#define MAX_LINES (MAX_PLACES + 2 * (GCV_MAX_SIZE / MIN_SQUARE + 2) + 4)

typedef struct {
  gdouble x, z;
} Place;

typedef struct {
  /* Of the pose in the last frame. */
  guint64 frames;
  gint count, halvings;
  Place places[MAX_PLACES];
} History;

typedef struct {
  /* The part of the picture, the place at its middle, and the pixels in a metre. */
  gint left, width, height;
  Place middle;
  gdouble scale;
} Map;

/* The last place is always the present one. */
static void
remember (History *history, const GcvPose *pose)
{
  if (pose->frames <= history->frames)
    history->count = history->halvings = 0;
  if (history->count == MAX_PLACES) {
    for (gint i = 0; i < MAX_PLACES / 2; i++)
      history->places[i] = history->places[2 * i];
    history->count /= 2;
    history->halvings++;
  }
  history->count += history->count < 2
      || pose->frames >> history->halvings != history->frames >> history->halvings;
  history->places[history->count - 1] = (Place){ pose->position[0], pose->position[2] };
  history->frames = pose->frames;
}

static Map
fit_map (const History *history, gint left, gint width, gint height)
{
  Place least = history->places[0], most = least;

  for (const Place *p = history->places; p < history->places + history->count; p++) {
    least = (Place){ fmin (least.x, p->x), fmin (least.z, p->z) };
    most = (Place){ fmax (most.x, p->x), fmax (most.z, p->z) };
  }
  return (Map){ left, width, height, { least.x / 2 + most.x / 2, least.z / 2 + most.z / 2 },
    0.8
        * fmin (width / fmax (most.x - least.x, MIN_EXTENT),
            height / fmax (most.z - least.z, MIN_EXTENT)) };
}

static gint16
to_pixel (gdouble metres, const Map *map, gint length)
{
  return (gint16) fmin (fmax (metres * map->scale + length / 2.0, 0), length - 1);
}

static GcvLine
line_between (const Map *map, Place from, Place to, guint32 mark, gint radius)
{
  return (GcvLine){ (gint16) (map->left + to_pixel (from.x - map->middle.x, map, map->width)),
    to_pixel (map->middle.z - from.z, map, map->height),
    (gint16) (map->left + to_pixel (to.x - map->middle.x, map, map->width)),
    to_pixel (map->middle.z - to.z, map, map->height), mark, radius };
}

static gint
draw_grid (const Map *map, GcvLine *lines)
{
  const gdouble square = pow (10, ceil (log10 (MIN_SQUARE / map->scale)));
  const Place reach = { map->width / 2.0 / map->scale, map->height / 2.0 / map->scale };
  const Place low = { map->middle.x - reach.x, map->middle.z - reach.z },
              high = { map->middle.x + reach.x, map->middle.z + reach.z };
  const guint32 mark = gcv_line_mark (1, 56, 56, 56);
  gint count = 0;

  for (gint i = 0; i <= MAX (map->width, map->height) / MIN_SQUARE; i++) {
    const Place p = { (ceil (low.x / square) + i) * square, (ceil (low.z / square) + i) * square };

    if (p.x < high.x)
      lines[count++] = line_between (map, (Place){ p.x, low.z }, (Place){ p.x, high.z }, mark, 0);
    if (p.z < high.z)
      lines[count++] = line_between (map, (Place){ low.x, p.z }, (Place){ high.x, p.z }, mark, 0);
  }
  return count;
}

/* A dot, and the edges of a field of view. */
static gint
draw_camera (const Map *map, const GcvPose *pose, GcvLine *lines)
{
  const gdouble *q = pose->orientation, length = MIN (map->width, map->height) / 16.0 / map->scale;
  const GcvMatrix rotation = gcv_rotation_from_quaternion ((GcvVector){ q[0], q[1], q[2] }, q[3]);
  const Place at = { pose->position[0], pose->position[2] };
  const guint32 mark = pose->state == GCV_POSE_LOST ? gcv_line_mark (3, 255, 48, 48)
                                                    : gcv_line_mark (3, 255, 255, 255);

  for (gint i = 0; i < 2; i++) {
    const GcvVector edge
        = gcv_matrix_apply (rotation, (GcvVector){ (i - 0.5) * length, 0, length });

    lines[i] = line_between (map, at, (Place){ at.x + edge.x, at.z + edge.z }, mark, 0);
  }
  lines[2] = line_between (map, at, at, mark, 3);
  return 3;
}

static gboolean
draw (const GcvOutput *self, GcvJob *job, const GcvFrame *views, const GcvFrame *target,
    GError **error)
{
  const gint width = views->region.w, height = views->region.h;
  const GcvPoseMeta *meta = gcv_meta_require (job, gcv_pose_meta_get_info (), width, height, error);
  History *history = meta ? gcv_output_get_history (self, job, sizeof *history, error) : NULL;
  GcvLine *lines = history ? gcv_output_new_lines (job, MAX_LINES, error) : NULL;

  if (!lines)
    return FALSE;
  remember (history, &meta->pose);

  const Map map = fit_map (history, width, target->region.w - width, height);
  gint count = draw_grid (&map, lines);
  for (gint i = 1; i < history->count; i++)
    lines[count++] = line_between (
        &map, history->places[i - 1], history->places[i], gcv_line_mark (2, 0, 192, 255), 1);
  count += draw_camera (&map, &meta->pose, lines + count);
  return gcv_output_render_lines (self, job, views, target, lines, count, error);
}

const GcvOutput gcv_pose_outputs[] = {
  { GCV_OUTPUT_TRAJECTORY, "trajectory", "The picture, and beside it the path from above",
      GCV_COLOR_OUTPUT, draw, GCV_DRAW_OVERLAY, .side_by_side = TRUE },
  { 0 },
};
