#pragma once

#include <gcv/metas.h>

#include "metas/meta.h"

struct _GcvPoseMeta {
  GcvMeta base;
  GcvPose pose;
};

const GstMetaInfo *gcv_pose_meta_get_info (void);

static inline const gchar *
gcv_pose_state_name (GcvPoseState state)
{
  return state == GCV_POSE_LOST ? "lost" : "tracking";
}
