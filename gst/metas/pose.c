#include "metas/pose.h"

#include <math.h>

/* Far beyond any path, and small enough for sums and products. */
#define MAX_VALUE 1e30

#define ARE_SOUND(values) are_sound (values, G_N_ELEMENTS (values))

static gboolean
are_sound (const gdouble *values, gsize count)
{
  for (gsize i = 0; i < count; i++)
    if (!(fabs (values[i]) < MAX_VALUE))
      return FALSE;
  return TRUE;
}

static gboolean
fields_are_sound (gconstpointer meta)
{
  const GcvPose *pose = gcv_pose_meta_get_pose (meta);

  return ARE_SOUND (pose->position) && ARE_SOUND (pose->orientation)
      && ARE_SOUND (pose->step_position) && ARE_SOUND (pose->step_orientation)
      && ARE_SOUND (pose->covariance) && (guint) pose->state <= GCV_POSE_LOST;
}

GCV_DEFINE_PUBLIC_META (
    GcvPoseMeta, pose, .source = "visionodometry", .fields_are_sound = fields_are_sound)

const GcvPose *
gcv_pose_meta_get_pose (const GcvPoseMeta *meta)
{
  g_return_val_if_fail (meta, NULL);
  return &meta->pose;
}
