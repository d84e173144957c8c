/* A live source that delivers one side's footage. */
#pragma once

#include <gst/base/gstpushsrc.h>

#include "chaos/schedule.h"

#define FRAME_HEIGHT 8

G_DECLARE_FINAL_TYPE (ChaosCamera, chaos_camera, CHAOS, CAMERA, GstPushSrc)

/* Every pixel of a frame says which it is. */
static inline guint8
frame_identity (gint side, gint tick)
{
  return side * MAX_TICKS + tick;
}

/* In READY. The camera holds back the calm ticks of @take until chaos_camera_begin_calm(). */
void chaos_camera_load (ChaosCamera *self, const Take *take, gint side);
void chaos_camera_begin_calm (ChaosCamera *self);
/* Whether the push of its last frame has returned, and no frame was refused. */
gboolean chaos_camera_has_finished (ChaosCamera *self);
/* In READY: the most by which a frame from tick @first to @last can have been late, from its
 * trigger to the end of its push. */
GstClockTime chaos_camera_get_worst_delay (ChaosCamera *self, gint first, gint last);
