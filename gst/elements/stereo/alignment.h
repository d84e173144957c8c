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

/* Measures the grey views if that is due, and replaces @right with a corrected copy if there is a
 * correction. The job of the frame before must have ended. */
gboolean gcv_stereo_alignment_align (GcvStereoAlignment *self, GcvAlignmentMode mode,
    const GcvStereoRig *rig, const GcvSgmParams *matching, GcvJob *job, GcvPlane left,
    GcvPlane *right, GError **error);

/* Folds the correction into the map of the @right view, for drawing it. */
gboolean gcv_stereo_alignment_map_right (
    const GcvStereoAlignment *self, GcvJob *job, GcvFrame *right, GError **error);

/* All zeros if there is none. */
const GcvCorrection *gcv_stereo_alignment_get_correction (const GcvStereoAlignment *self);
/* NULL while it is off. */
const GcvAlignment *gcv_stereo_alignment_get (const GcvStereoAlignment *self);
void gcv_stereo_alignment_add_stats (
    const GcvStereoAlignment *self, GstElement *element, GstStructure *stats);

/* As the element's functions of these names. */
void gcv_stereo_alignment_reset (GcvStereoAlignment *self);
void gcv_stereo_alignment_release (GcvStereoAlignment *self);
void gcv_stereo_alignment_stop (GcvStereoAlignment *self);
