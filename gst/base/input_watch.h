/* Notices input that would give wrong results with no error, and warns of each kind once a run. */
#pragma once

#include "memory/frame.h"

typedef struct {
  GstElement *element;
  GstPad *srcpad;

  gboolean warned_of_rendering, warned_of_flip;
  guint frames_with_metas;
  /* Whether 16-bit input has shown its high bits, or been warned of. */
  gboolean depth_is_settled;
  /* Of the 16-bit frames until then: their greatest sample, and how many were not black. */
  gint brightest, dim_frames;
} GcvInputWatch;

/* Once, when @element is made. */
void gcv_input_watch_init (GcvInputWatch *self, GstElement *element, GstPad *srcpad);
void gcv_input_watch_reset (GcvInputWatch *self);

/* For an @input, or NULL, that is taken as a picture of the scene. */
void gcv_input_watch_check_scene (GcvInputWatch *self, GstBuffer *input);

/* For a @frame that is scaled by `bit-depth`. Until the depth is settled, this waits for @job. */
gboolean gcv_input_watch_check_depth (
    GcvInputWatch *self, GcvJob *job, const GcvFrame *frame, GError **error);

/* For the metas that @job has combined with its picture. */
void gcv_input_watch_check_metas (GcvInputWatch *self, const GcvJob *job);
