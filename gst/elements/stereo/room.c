#include "elements/stereo/room.h"

#include <gcv/sgm.h>
#include <math.h>

/* Nothing comes nearer than a metre, so every disparity is below the scene's limit. */
#define FOCAL_WIDTHS 0.8
#define DISPARITY_AT_A_METRE 51.2

#define PAPER_LEVELS 9
#define PAPER_SIDE (1 << PAPER_LEVELS)
#define TEXELS_PER_METRE 160.0
/* Nearer than all else, and a third of the view wide. */
#define BOARD_DISTANCE 1.0
#define BOARD_WIDTH (BOARD_DISTANCE / FOCAL_WIDTHS / 3)
#define BOARD_SURFACE 7

typedef struct {
  gdouble low[3], high[3];
} Box;

static const Box walls = { { -4, -1.5, -4 }, { 4, 1.4, 5 } };
static const Box pillars[] = {
  { { -2.7, -2, 2.5 }, { -2.1, 2, 3.1 } },
  { { 0.3, 0.2, 2.6 }, { 2.2, 2, 3.4 } },
  { { 2.2, -2, -1.6 }, { 2.8, 2, -1 } },
  { { -2.8, -0.2, -2.9 }, { -1.2, 2, -2.2 } },
};

/* Each level is half the size of the one before, and follows it. */
static const guint8 *
get_paper (void)
{
  static guint8 paper[PAPER_SIDE * PAPER_SIDE * 4 / 3 + 1];
  static gsize done;

  if (g_once_init_enter (&done)) {
    guint8 *level = paper;

    for (guint i = 0; i < PAPER_SIDE * PAPER_SIDE; i++) {
      const guint x = i % PAPER_SIDE, y = i / PAPER_SIDE;

      paper[i] = (gcv_scene_noise (x / 2, y / 2, 1) + 2 * gcv_scene_noise (x / 7, y / 7, 2)
                     + 2 * gcv_scene_noise (x / 23, y / 19, 3))
          / 5;
    }
    for (gint side = PAPER_SIDE; side > 1; level += side * side, side /= 2)
      for (gint i = 0; i < side * side / 4; i++) {
        const guint8 *from = level + i / (side / 2) * 2 * side + i % (side / 2) * 2;

        level[side * side + i] = (from[0] + from[1] + from[side] + from[side + 1] + 2) / 4;
      }
    g_once_init_leave (&done, TRUE);
  }
  return paper;
}

static gdouble
sample_level (gint level, gdouble u, gdouble v)
{
  const gint side = PAPER_SIDE >> level, mask = side - 1;
  const guint8 *texels = get_paper () + (PAPER_SIDE * PAPER_SIDE - side * side) / 3 * 4;
  /* Shifted by whole sheets, to be positive. */
  const gdouble x = (u / PAPER_SIDE + 64) * side - 0.5, y = (v / PAPER_SIDE + 64) * side - 0.5;
  const gint left = (gint) x, top = (gint) y;
  gdouble rows[2];

  for (gint i = 0; i < 2; i++) {
    const guint8 *row = texels + ((top + i) & mask) * side;

    rows[i] = row[left & mask] + (x - left) * (row[(left + 1) & mask] - row[left & mask]);
  }
  return rows[0] + (y - top) * (rows[1] - rows[0]);
}

/* Blurred to a pixel's @footprint, all in metres. */
static guint8
paper_at (gint surface, gdouble u, gdouble v, gdouble footprint)
{
  const gdouble level = fmin (fmax (log2 (footprint * TEXELS_PER_METRE), 0), PAPER_LEVELS - 1);
  /* The paper hangs askew, or it would repeat along a row and match in two places. */
  const gdouble x = u * TEXELS_PER_METRE + 149 * surface,
                y = (v + u / 6) * TEXELS_PER_METRE + 83 * surface;
  const gdouble fine = sample_level ((gint) level, x, y),
                coarse = sample_level ((gint) level + 1, x, y);

  return (guint8) (0.85 * (fine + (level - (gint) level) * (coarse - fine)) + 5 * surface);
}

static GcvVector
waves (gdouble time, GcvVector sizes, GcvVector speeds)
{
  return (GcvVector){ sizes.x * sin (speeds.x * time), sizes.y * sin (speeds.y * time),
    sizes.z * sin (speeds.z * time) };
}

GcvTransform
gcv_camera_path_at (GcvCameraPath path, guint64 frame)
{
  const gdouble time = (gdouble) frame;

  switch (path) {
    case GCV_CAMERA_FLY:
      return (GcvTransform){ gcv_rotation_from_vector (waves (time, (GcvVector){ 0.2, 0.7, 0.25 },
                                 (GcvVector){ 0.031, 0.023, 0.041 })),
        waves (time, (GcvVector){ 0.8, 0.3, 1.2 }, (GcvVector){ 0.034, 0.047, 0.019 }) };
    case GCV_CAMERA_TURN:
      return (GcvTransform){ gcv_rotation_from_vector (
                                 (GcvVector){ 0, (gdouble) (frame % 120) * G_PI / 60, 0 }),
        { 0, 0, 0 } };
    case GCV_CAMERA_SHAKE:
      return (GcvTransform){ gcv_rotation_from_vector (waves (time,
                                 (GcvVector){ 0.025, 0.03, 0.02 }, (GcvVector){ 1.9, 2.3, 1.3 })),
        waves (time, (GcvVector){ 0.02, 0.015, 0.02 }, (GcvVector){ 1.1, 1.7, 2.1 }) };
    default:
      return GCV_NO_MOTION;
  }
}

void
gcv_room_init (
    GcvRoom *room, gint width, gint height, GcvCameraPath path, gboolean has_board, guint64 frame)
{
  const gdouble focal_length = FOCAL_WIDTHS * width;

  *room = (GcvRoom){ { focal_length, focal_length, (width - 1) / 2.0, (height - 1) / 2.0,
                         DISPARITY_AT_A_METRE / focal_length, 0 },
    gcv_camera_path_at (path, frame), has_board,
    waves ((gdouble) frame, (GcvVector){ 0.35, 0.1, 0 }, (GcvVector){ 0.05, 0.07, 0 }) };
}

typedef struct {
  gdouble origin[3], direction[3];
  /* Along the camera's axis, to the nearest surface so far; and the axis across that surface. */
  gdouble depth;
  gint axis;
} Ray;

static void
meet_box (Ray *ray, const Box *box, gboolean from_inside)
{
  gdouble enters = -INFINITY, leaves = INFINITY;
  gint entry_axis = 0, exit_axis = 0;

  for (gint i = 0; i < 3; i++) {
    const gdouble slowness = 1 / ray->direction[i], a = (box->low[i] - ray->origin[i]) * slowness,
                  b = (box->high[i] - ray->origin[i]) * slowness;

    entry_axis = MIN (a, b) > enters ? i : entry_axis;
    exit_axis = MAX (a, b) < leaves ? i : exit_axis;
    enters = MAX (enters, MIN (a, b));
    leaves = MIN (leaves, MAX (a, b));
  }
  if (from_inside || (enters > 0 && enters < leaves && enters < ray->depth)) {
    ray->depth = from_inside ? leaves : enters;
    ray->axis = from_inside ? exit_axis : entry_axis;
  }
}

static GcvScenePoint
point_at (gdouble depth, guint8 gray)
{
  return (GcvScenePoint){ gray, (gint) (GCV_DISPARITY_SCALE * DISPARITY_AT_A_METRE / depth + 0.5) };
}

GcvScenePoint
gcv_room_look (const GcvRoom *room, gboolean from_right, gdouble x, gdouble y)
{
  const GcvCamera *camera = &room->camera;
  const GcvVector ahead
      = { (x - camera->center_x) / camera->focal_x, (y - camera->center_y) / camera->focal_y, 1 };
  const gdouble shift = from_right ? camera->baseline : 0,
                on_board = shift + ahead.x * BOARD_DISTANCE - room->board.x;
  Ray ray = { .depth = INFINITY };

  if (room->has_board && fabs (on_board) < BOARD_WIDTH / 2)
    return point_at (BOARD_DISTANCE,
        paper_at (BOARD_SURFACE, 2 * on_board, 2 * (ahead.y * BOARD_DISTANCE - room->board.y),
            2 * BOARD_DISTANCE / camera->focal_x));

  gcv_vector_write (gcv_transform_apply (room->pose, (GcvVector){ shift, 0, 0 }), ray.origin);
  gcv_vector_write (gcv_matrix_apply (room->pose.rotation, ahead), ray.direction);
  meet_box (&ray, &walls, TRUE);
  for (gsize i = 0; i < G_N_ELEMENTS (pillars); i++)
    meet_box (&ray, &pillars[i], FALSE);

  const gint u = (ray.axis + 1) % 3, v = (ray.axis + 2) % 3;
  return point_at (ray.depth,
      paper_at (2 * ray.axis + (ray.direction[ray.axis] > 0),
          ray.origin[u] + ray.depth * ray.direction[u],
          ray.origin[v] + ray.depth * ray.direction[v],
          ray.depth / camera->focal_x / sqrt (fabs (ray.direction[ray.axis]))));
}
