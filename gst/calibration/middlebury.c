/* Middlebury's calib.txt, for pictures that are rectified already. */
#include <math.h>

#include "calibration/formats.h"

static gboolean
read_middlebury (GcvReading *reading, GError **error)
{
  const GcvNode *file = reading->files[0];
  GcvRigCamera *left = &reading->cameras[0], *right = &reading->cameras[1];
  gdouble offset = 0, baseline = 0;
  GcvPinhole second;

  if (!gcv_read_camera_matrix (file, "cam0", &left->lens.pinhole, error)
      || !gcv_node_read (file, "doffs", &offset, 1, error)
      || !gcv_node_read (file, "baseline", &baseline, 1, error)
      || !gcv_read_size (reading, file, "width", "height", left, error))
    return FALSE;

  /* The data set defines depth by doffs; cam1 repeats it, rounded. */
  gcv_place_twin (reading, gcv_node_find (file, "baseline"), baseline);
  right->lens.pinhole.center_x += offset;
  if (gcv_read_camera_matrix (file, "cam1", &second, NULL)
      && fabs (second.center_x - right->lens.pinhole.center_x) > 1)
    gcv_warn (reading, gcv_node_find (file, "doffs"),
        "is %g, which is used, but the centres of cam0 and cam1 are %g apart. Correct one of them",
        offset, second.center_x - left->lens.pinhole.center_x);
  return TRUE;
}

const GcvFormat gcv_middlebury_format = { "Middlebury", read_middlebury, 1, 0.001, FALSE };
