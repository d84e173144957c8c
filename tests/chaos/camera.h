/* A live source that delivers one side's footage. */
#pragma once

#include <gst/base/gstpushsrc.h>

#include "chaos/schedule.h"

G_DECLARE_FINAL_TYPE (ChaosCamera, chaos_camera, CHAOS, CAMERA, GstPushSrc)

/* In READY. The camera holds back the calm ticks of @take until chaos_camera_begin_calm(). */
void chaos_camera_load (ChaosCamera *self, const Take *take, gint side);
void chaos_camera_begin_calm (ChaosCamera *self);
/* Whether the push of its last frame has returned, and no frame was refused. */
gboolean chaos_camera_has_finished (ChaosCamera *self);
/* In READY: for each tick, the most by which its frame can have been late, from its trigger to the
 * end of its push. */
const GstClockTime *chaos_camera_get_delays (ChaosCamera *self);
