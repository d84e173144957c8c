#include "metas/camera.h"

#include <math.h>

gboolean
gcv_camera_is_sound (const GcvCamera *camera)
{
  return isfinite (camera->focal_x + camera->focal_y + camera->center_x + camera->center_y
             + camera->baseline + camera->disparity_offset)
      && (camera->baseline <= 0 || (camera->focal_x > 0 && camera->focal_y > 0));
}

static gboolean
fields_are_sound (gconstpointer data)
{
  const GcvCameraMeta *meta = data;

  return meta->camera.baseline > 0 && gcv_camera_is_sound (&meta->camera);
}

GCV_DEFINE_PUBLIC_META (
    GcvCameraMeta, camera, .source = "cudasgm", .fields_are_sound = fields_are_sound)

void
gcv_camera_meta_set (GstBuffer *buffer, const GcvCamera *camera, gint width, gint height)
{
  if (camera->baseline > 0)
    ((GcvCameraMeta *) gcv_meta_add (buffer, gcv_camera_meta_get_info (), width, height))->camera
        = *camera;
  else
    gcv_meta_remove (buffer, gcv_camera_meta_get_info ());
}

const GcvCamera *
gcv_camera_meta_get_camera (const GcvCameraMeta *meta)
{
  g_return_val_if_fail (meta, NULL);
  return &meta->camera;
}
