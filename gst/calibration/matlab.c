#include "calibration/matlab.h"

/* MATLAB multiplies rows by matrices, counts pixels from 1, and gives the height first. */
gboolean
gcv_fail_for_matlab (const GcvNode *file, GError **error)
{
  return gcv_node_fail (file, error,
      "is in MATLAB's own form. Load its stereoParameters in MATLAB, and run this line: "
      "p = stereoParams; "
      "c = @(i) struct('K', i.IntrinsicMatrix' - [0 0 1; 0 0 1; 0 0 0], "
      "'D', [i.RadialDistortion(1:2) i.TangentialDistortion i.RadialDistortion(3:end)]); "
      "f = fopen('rig.json', 'w'); "
      "fwrite(f, jsonencode(struct('left', c(p.CameraParameters1), "
      "'right', c(p.CameraParameters2), 'R', p.RotationOfCamera2', 'T', p.TranslationOfCamera2, "
      "'unit', p.WorldUnits, 'size', fliplr(p.CameraParameters1.ImageSize), "
      "'model', 'pinhole'))); fclose(f); "
      "%% Then give rig.json instead");
}
