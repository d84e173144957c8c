/* Middlebury's calib.txt, for pictures that are rectified already. */
#include "calibration/formats.h"

static gboolean
read_middlebury (GcvReading *reading, GError **error)
{
  const GcvNode *file = reading->files[0];
  GcvRigCamera *left = &reading->cameras[0], *right = &reading->cameras[1];
  gdouble offset = 0, baseline = 0;

  if (!gcv_read_camera_matrix (file, "cam0", &left->lens.pinhole, error)
      || !gcv_node_read (file, "doffs", &offset, 1, error)
      || !gcv_node_read (file, "baseline", &baseline, 1, error)
      || !gcv_read_size (file, "width", "height", left, error))
    return FALSE;

  /* The data set defines depth by doffs; cam1 repeats it, rounded. */
  left->pose.rotation = GCV_IDENTITY;
  *right = *left;
  right->lens.pinhole.center_x += offset;
  right->pose.translation.x = -baseline;
  return TRUE;
}

const GcvFormat gcv_middlebury_format
    = { "Middlebury", "doffs|baseline|ndisp", read_middlebury, 1, 1, 0.001, FALSE };
