#include "elements/stereo/alignment.h"

#include <math.h>

#include "base/core.h"
#include "debug.h"
#include "elements/stereo/warnings.h"
#include "picture/warp.h"
#include "rig/correction.h"

#define GST_CAT_DEFAULT gcv_calibration_debug

GType
gcv_alignment_mode_get_type (void)
{
  static const GEnumValue modes[] = {
    { GCV_ALIGNMENT_OFF, "Measure nothing", "off" },
    { GCV_ALIGNMENT_REPORT, "Measure the row error now and then, and warn of faults", "report" },
    { GCV_ALIGNMENT_CORRECT, "Also move the right view so that the rows agree", "correct" },
    { 0, NULL, NULL },
  };
  static gsize type;

  if (g_once_init_enter (&type))
    g_once_init_leave (&type, g_enum_register_static ("GcvAlignmentMode", modes));
  return type;
}

const GcvAlignment *
gcv_stereo_alignment_get (const GcvStereoAlignment *self)
{
  return self->aligner ? gcv_aligner_get_alignment (self->aligner) : NULL;
}

/* NULL if there is none. */
static const GcvCorrection *
get_correction (const GcvStereoAlignment *self)
{
  const GcvAlignment *alignment = gcv_stereo_alignment_get (self);

  return alignment && !gcv_correction_is_none (&alignment->correction) ? &alignment->correction
                                                                       : NULL;
}

/* A lost frame does not move the rig, so a DISCONT is no reason. After a leaky queue, every frame
 * may be one. */
static void
forget_other_views (GcvStereoAlignment *self, const GcvStereoRig *rig)
{
  if (self->calibration == rig->calibration && self->swap == rig->settings.calibration.swap
      && self->width == rig->width && self->height == rig->height)
    return;
  gcv_stereo_alignment_reset (self);
  gcv_calibration_unref (self->calibration);
  self->calibration = rig->calibration ? gcv_calibration_ref (rig->calibration) : NULL;
  self->swap = rig->settings.calibration.swap;
  self->width = rig->width;
  self->height = rig->height;
}

/* The job that measured must have been waited for. */
static void
take_measurement (GcvStereoAlignment *self, const GcvStereoRig *rig, const GcvSgmParams *matching,
    GstElement *element)
{
  const GcvAlignment *alignment = gcv_aligner_get_alignment (self->aligner);

  gcv_aligner_update (self->aligner);
  self->progress = GCV_ALIGNMENT_UP_TO_DATE;
  GST_DEBUG_OBJECT (element, "row error %.2f px, %.2f uncorrected, from %u matches; faults 0x%x",
      alignment->row_error, alignment->uncorrected_row_error, alignment->matches,
      alignment->faults);
  GCV_ASSIGN_LOCKED (element, self->published, *alignment);
  gcv_warn_of_rig (element, alignment->faults & ~self->told, alignment, rig, matching);
  self->told |= alignment->faults;
}

/* The first pair may be the only one, so it waits for its result. Any other leaves that to the
 * next frame. */
static gboolean
measure (GcvStereoAlignment *self, const GcvStereoRig *rig, const GcvSgmParams *matching,
    GcvJob *job, GcvPlane left, GcvPlane right, GError **error)
{
  const gboolean is_first = self->progress == GCV_ALIGNMENT_UNMEASURED;

  if (!gcv_aligner_measure (self->aligner, left, right, job->stream, error)
      || (is_first && !gcv_job_wait (job, error)))
    return FALSE;
  self->progress = GCV_ALIGNMENT_MEASURING;
  if (is_first)
    take_measurement (self, rig, matching, job->element);
  return TRUE;
}

static gboolean
ensure_aligner (GcvStereoAlignment *self, GcvAlignmentMode mode, const GcvSgmParams *matching,
    GcvJob *job, const GcvFrame *view, GError **error)
{
  const GcvAlignerParams params = { sizeof params, matching->bit_depth, matching->num_disparities,
    matching->min_disparity, mode == GCV_ALIGNMENT_CORRECT };

  if (mode != GCV_ALIGNMENT_OFF)
    return GCV_ENSURE_ENGINE (
        aligner, self->aligner, job->backend, error, view->region.w, view->region.h, &params);
  gcv_stereo_alignment_release (self);
  GCV_ASSIGN_LOCKED (job->element, self->published.matches, 0);
  return TRUE;
}

gboolean
gcv_stereo_alignment_read_right (GcvStereoAlignment *self, GcvAlignmentMode mode,
    const GcvStereoRig *rig, const GcvSgmParams *matching, GcvJob *job, const GcvFrame *raw_right,
    GcvPlane left, GcvPlane *right, GError **error)
{
  const gint bit_depth = matching->bit_depth;
  GcvFrame view = *raw_right;

  if (!ensure_aligner (self, mode, matching, job, &view, error))
    return FALSE;
  forget_other_views (self, rig);
  if (self->progress == GCV_ALIGNMENT_MEASURING)
    take_measurement (self, rig, matching, job->element);

  const gboolean is_due = self->aligner && gcv_aligner_next_frame (self->aligner);
  if (is_due
      && !(gcv_frame_read_gray (&view, job, bit_depth, right, error)
          && measure (self, rig, matching, job, left, *right, error)))
    return FALSE;

  if (rig->rectifier) {
    if (!gcv_rectifier_set_correction (rig->rectifier, get_correction (self), job->stream, error))
      return FALSE;
    view.map = gcv_rectifier_get_map (rig->rectifier, GCV_SIDE_RIGHT);
  }
  if (!(is_due && view.map == raw_right->map)
      && !gcv_frame_read_gray (&view, job, bit_depth, right, error))
    return FALSE;
  if (rig->rectifier || !get_correction (self))
    return TRUE;

  const GcvPlane uncorrected = *right;
  return gcv_job_new_plane (
             job, (gsize) view.region.w * gcv_sample_size (bit_depth), view.region.h, right, error)
      && gcv_aligner_correct (self->aligner, uncorrected, *right, job->stream, error);
}

gboolean
gcv_stereo_alignment_map_right (const GcvStereoAlignment *self, const GcvStereoRig *rig,
    GcvJob *job, GcvFrame *right, GError **error)
{
  const gint width = right->region.w, height = right->region.h;
  GcvPlane map;

  if (rig->rectifier)
    right->map = gcv_rectifier_get_map (rig->rectifier, GCV_SIDE_RIGHT);
  if (rig->rectifier || !get_correction (self))
    return TRUE;
  if (!gcv_job_new_plane (job, width * sizeof (GcvMapEntry), height, &map, error))
    return FALSE;
  right->map = map.data;
  return gcv_correction_fold (
      job->backend, get_correction (self), NULL, map.data, width, height, job->stream, error);
}

void
gcv_stereo_alignment_add_stats (
    const GcvStereoAlignment *self, GstElement *element, GstStructure *stats)
{
  GcvAlignment alignment;
  guint64 frames = 0;

  GCV_ASSIGN_LOCKED (element, alignment, self->published);
  /* Until its first frame, the figures are those of the run before. */
  gst_structure_get_uint64 (stats, "frames", &frames);
  const guint matches = frames > 0 ? alignment.matches : 0;

  gst_structure_set (stats, "row-error", G_TYPE_DOUBLE, matches > 0 ? alignment.row_error : NAN,
      "uncorrected-row-error", G_TYPE_DOUBLE, matches > 0 ? alignment.uncorrected_row_error : NAN,
      "matches", G_TYPE_UINT, matches, NULL);
}

void
gcv_stereo_alignment_reset (GcvStereoAlignment *self)
{
  if (self->aligner)
    gcv_aligner_reset (self->aligner);
  self->progress = GCV_ALIGNMENT_UNMEASURED;
}

void
gcv_stereo_alignment_release (GcvStereoAlignment *self)
{
  g_clear_pointer (&self->aligner, gcv_aligner_free);
  self->progress = GCV_ALIGNMENT_UNMEASURED;
}

void
gcv_stereo_alignment_stop (GcvStereoAlignment *self)
{
  g_clear_pointer (&self->calibration, gcv_calibration_unref);
  self->told = 0;
}
