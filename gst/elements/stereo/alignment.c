#include "elements/stereo/alignment.h"

#include <math.h>

#include "base/core.h"
#include "debug.h"
#include "elements/stereo/warnings.h"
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

const GcvCorrection *
gcv_stereo_alignment_get_correction (const GcvStereoAlignment *self)
{
  static const GcvCorrection none;

  return self->aligner ? &gcv_aligner_get_alignment (self->aligner)->correction : &none;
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

gboolean
gcv_stereo_alignment_align (GcvStereoAlignment *self, GcvAlignmentMode mode,
    const GcvStereoRig *rig, const GcvSgmParams *matching, GcvJob *job, GcvPlane left,
    GcvPlane *right, GError **error)
{
  const GcvAlignerParams params = { sizeof params, matching->bit_depth, matching->num_disparities,
    matching->min_disparity, mode == GCV_ALIGNMENT_CORRECT };
  const GcvPlane uncorrected = *right;

  if (mode == GCV_ALIGNMENT_OFF) {
    gcv_stereo_alignment_release (self);
    GCV_ASSIGN_LOCKED (job->element, self->published.matches, 0);
    return TRUE;
  }
  if (!GCV_ENSURE_ENGINE (
          aligner, self->aligner, job->backend, error, rig->width, rig->height, &params))
    return FALSE;
  forget_other_views (self, rig);
  if (self->progress == GCV_ALIGNMENT_MEASURING)
    take_measurement (self, rig, matching, job->element);
  if (gcv_aligner_next_frame (self->aligner)
      && !measure (self, rig, matching, job, left, uncorrected, error))
    return FALSE;
  return gcv_correction_is_none (gcv_stereo_alignment_get_correction (self))
      || (gcv_job_new_plane (job, (gsize) rig->width * gcv_sample_size (params.bit_depth),
              rig->height, right, error)
          && gcv_aligner_correct (self->aligner, uncorrected, *right, job->stream, error));
}

gboolean
gcv_stereo_alignment_map_right (
    const GcvStereoAlignment *self, GcvJob *job, GcvFrame *right, GError **error)
{
  const GcvCorrection *correction = gcv_stereo_alignment_get_correction (self);
  const gint width = right->region.w, height = right->region.h;
  GcvPlane folded;

  if (gcv_correction_is_none (correction))
    return TRUE;
  if (!gcv_job_new_plane (job, width * sizeof (GcvMapEntry), height, &folded, error)
      || !gcv_correction_fold (
          job->backend, correction, right->map, folded.data, width, height, job->stream, error))
    return FALSE;
  right->map = folded.data;
  return TRUE;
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
