/* cudasgm's `alignment`: the aligner, between the rectifier and the matcher. */
#pragma once

#include <gcv/aligner.h>
#include <gcv/sgm.h>

#include "elements/stereo/rig.h"

typedef enum {
  GCV_ALIGNMENT_OFF,
  GCV_ALIGNMENT_REPORT,
  GCV_ALIGNMENT_CORRECT,
} GcvAlignmentMode;

GType gcv_alignment_mode_get_type (void);

typedef struct {
  /* NULL while it is off. */
  GcvAligner *aligner;
  enum { GCV_ALIGNMENT_UNMEASURED, GCV_ALIGNMENT_MEASURING, GCV_ALIGNMENT_UP_TO_DATE } progress;
  /* What made the views that it has measured. */
  GcvCalibration *calibration;
  gboolean swap;
  gint width, height;
  /* Each is told once in a run. */
  GcvRigFaults told;
  /* For `stats`, under the object lock. */
  GcvAlignment published;
} GcvStereoAlignment;

/* Gives the grey right view to match with @left. It measures the pair if that is due, so the
 * job of the frame before must have ended. */
gboolean gcv_stereo_alignment_read_right (GcvStereoAlignment *self, GcvAlignmentMode mode,
    const GcvStereoRig *rig, const GcvSgmParams *matching, GcvJob *job, const GcvFrame *raw_right,
    GcvPlane left, GcvPlane *right, GError **error);

/* After that: gives the @right view a map that has the correction in it. */
gboolean gcv_stereo_alignment_map_right (const GcvStereoAlignment *self, const GcvStereoRig *rig,
    GcvJob *job, GcvFrame *right, GError **error);

/* NULL while it is off. */
const GcvAlignment *gcv_stereo_alignment_get (const GcvStereoAlignment *self);
void gcv_stereo_alignment_add_stats (
    const GcvStereoAlignment *self, GstElement *element, GstStructure *stats);

/* As the element's functions of these names. */
void gcv_stereo_alignment_reset (GcvStereoAlignment *self);
void gcv_stereo_alignment_release (GcvStereoAlignment *self);
void gcv_stereo_alignment_stop (GcvStereoAlignment *self);
