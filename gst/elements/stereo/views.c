#include "elements/stereo/views.h"

#include "common/inline.h"
#include "common/threads.h"
#include "metas/camera.h"
#include "metas/disparity.h"
#include "metas/pose.h"

/* In sixteenths: by how much the views' disparities of one point may differ through rounding. */
#define TOLERANCE 4

typedef struct {
  const GcvTestViews *views;
  gboolean right;
  GcvPlane view, disparity, confidence;
} Pass;

void
gcv_test_views_init (GcvTestViews *self, gint width, gint height, GcvCameraPath path,
    gboolean has_board, guint64 frame)
{
  *self = (GcvTestViews){ width, height, frame, .path = path };
  gcv_scene_init (&self->scene, width, height, frame);
  gcv_room_init (&self->room, width, height, path, has_board, frame);
}

static GcvScenePoint
look (const GcvTestViews *self, gboolean from_right, gdouble x, gint y)
{
  return self->path == GCV_CAMERA_FIXED ? gcv_scene_look (&self->scene, from_right, (gint) x, y)
                                        : gcv_room_look (&self->room, from_right, x, y);
}

static void
draw_row (gconstpointer data, gint width, gint y)
{
  const Pass *pass = data;

  for (gint x = 0; x < width; x++)
    GCV_ROW (guint8, pass->view, y)[x] = look (pass->views, pass->right, x, y).gray;
}

void
gcv_test_views_draw (const GcvTestViews *self, gboolean right, GcvPlane view)
{
  gcv_run_rows (draw_row, &(Pass){ self, right, .view = view }, self->width, self->height);
}

static void
write_true_row (gconstpointer data, gint width, gint y)
{
  const Pass *pass = data;

  for (gint x = 0; x < width; x++) {
    const gint disparity = look (pass->views, FALSE, x, y).disparity;
    const gdouble right_x = x - (gdouble) disparity / GCV_DISPARITY_SCALE;
    const gboolean seen = right_x >= 0
        && gcv_distance (look (pass->views, TRUE, right_x, y).disparity, disparity) <= TOLERANCE;

    GCV_ROW (gint16, pass->disparity, y)[x] = (gint16) (seen ? disparity : GCV_DISPARITY_HOLE);
    GCV_ROW (guint8, pass->confidence, y)[x] = seen ? G_MAXUINT8 : 0;
  }
}

static void
attach_pose (const GcvTestViews *self, GstBuffer *buffer)
{
  GcvPoseMeta *meta = gcv_meta_add (buffer, gcv_pose_meta_get_info (), self->width, self->height);
  const GcvTransform before = gcv_camera_path_at (self->path, MAX (self->frame, 1) - 1);

  meta->pose.frames = self->frame;
  gcv_transform_write (self->room.pose, meta->pose.position, meta->pose.orientation);
  gcv_transform_write (gcv_transform_chain (self->room.pose, gcv_transform_invert (before)),
      meta->pose.step_position, meta->pose.step_orientation);
}

gboolean
gcv_test_views_attach_truth (const GcvTestViews *self, GstBuffer *buffer, GError **error)
{
  const GcvDevice host = { .backend = GCV_BACKEND_CPU };
  GcvDisparityMeta *meta
      = gcv_meta_add (buffer, gcv_disparity_meta_get_info (), self->width, self->height);
  Pass pass = { .views = self };
  GcvJob job;

  meta->num_disparities = GCV_SCENE_DISPARITIES;
  meta->left_pts = meta->right_pts = GST_BUFFER_PTS (buffer);
  if (self->path != GCV_CAMERA_FIXED) {
    meta->camera = self->room.camera;
    gcv_camera_meta_set (buffer, &meta->camera, NULL, NULL, self->width, self->height);
    attach_pose (self, buffer);
  }

  gcv_job_begin (&job, &host, buffer, buffer, NULL);
  const gboolean has_planes
      = gcv_disparity_meta_new_planes (meta, &job, &pass.disparity, &pass.confidence, error);
  if (has_planes)
    gcv_run_rows (write_true_row, &pass, self->width, self->height);
  gcv_job_end (&job, NULL);
  return has_planes;
}
