#include "metas/camera.h"

#include <math.h>
#include <string.h>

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
  const GcvCorrection *c = &meta->alignment.correction;

  for (gsize i = 0; i < G_N_ELEMENTS (meta->rotation); i++)
    if (!isfinite (meta->rotation[i]))
      return FALSE;
  return gcv_camera_is_sound (&meta->camera)
      && isfinite (c->shift + c->roll + c->scale + c->keystone_x + c->keystone_y);
}

GCV_DEFINE_PUBLIC_META (
    GcvCameraMeta, camera, .source = "cudasgm", .fields_are_sound = fields_are_sound)

void
gcv_camera_meta_set (GstBuffer *buffer, const GcvCamera *camera, const gdouble *rotation,
    const GcvAlignment *alignment, gint width, gint height)
{
  static const gdouble identity[] = { 1, 0, 0, 0, 1, 0, 0, 0, 1 };

  if (camera->baseline <= 0 && !alignment) {
    gcv_meta_remove (buffer, gcv_camera_meta_get_info ());
    return;
  }

  GcvCameraMeta *meta = gcv_meta_add (buffer, gcv_camera_meta_get_info (), width, height);
  meta->camera = *camera;
  memcpy (meta->rotation, rotation ? rotation : identity, sizeof identity);
  meta->has_alignment = alignment != NULL;
  if (alignment)
    meta->alignment = *alignment;
}

const GcvCamera *
gcv_camera_meta_get_camera (const GcvCameraMeta *meta)
{
  g_return_val_if_fail (meta, NULL);
  return meta->camera.baseline > 0 ? &meta->camera : NULL;
}

const gdouble *
gcv_camera_meta_get_rotation (const GcvCameraMeta *meta)
{
  g_return_val_if_fail (meta, NULL);
  return meta->rotation;
}

const GcvAlignment *
gcv_camera_meta_get_alignment (const GcvCameraMeta *meta)
{
  g_return_val_if_fail (meta, NULL);
  return meta->has_alignment ? &meta->alignment : NULL;
}
