#include "calibration/recognise.h"

#include "calibration/entries.h"
#include "calibration/matlab.h"
#include "calibration/numpy.h"

/* A file that has any of the keys is of the format. */
typedef struct {
  const GcvFormat *format;
  const gchar *keys;
} Signature;

/* Keys that nobody else uses. */
static const Signature own_keys[] = {
  { &gcv_basalt_format, "value0/T_imu_cam" },
  { &gcv_depthai_format, "cameraData/0" },
  { &gcv_kalibr_format, "cam1/T_cn_cnm1" },
  { &gcv_kitti_format, "S_00|S_rect_00|corner_dist" },
  { &gcv_middlebury_format, "doffs|ndisp" },
  { &gcv_ros_format, "[image]|binning_x|projection_matrix|rectification_matrix" },
  { &gcv_vins_format, "cam0_calib|body_T_cam0|projection_parameters" },
};

/* Keys that authors also give to OpenCV's matrices, or put beside them. They count in a file with
 * no camera matrix. */
static const Signature common_keys[] = {
  { &gcv_euroc_format, "T_BS|sensor_type" },
  { &gcv_kalibr_format, "cam0/camera_model|cam0/intrinsics|cam1/intrinsics" },
  { &gcv_kitti_format, "P_rect_00|P_rect_02" },
  { &gcv_kitti_projections_format, "P0|P3" },
  { &gcv_orbslam_format, "Camera.fx|Camera1.fx" },
};

static const GcvFormat *
find_signature (const GcvNode *file, const Signature *signatures, gsize count)
{
  for (gsize i = 0; i < count; i++)
    if (gcv_node_find (file, signatures[i].keys))
      return signatures[i].format;
  return NULL;
}

static const GcvFormat *
recognise_by_content (const GcvNode *file)
{
  g_autoptr (GArray) entries = gcv_entries_collect (file, file);
  const GcvFormat *format = find_signature (file, common_keys, G_N_ELEMENTS (common_keys));
  gboolean has_matrices = FALSE;

  GCV_FOR_ENTRIES (entry, entries)
  {
    if (entry->kind == GCV_ENTRY_CAMERA_MATRIX && entry->count == 9)
      return &gcv_opencv_format;
    has_matrices |= entry->kind && entry->rank > GCV_RANK_BY_CONTENT;
  }
  return format || !has_matrices ? format : &gcv_opencv_format;
}

static gboolean
is_zed (const GcvNode *file)
{
  const GPtrArray *nodes = file->document->nodes;

  for (guint i = 0; i < nodes->len; i++) {
    const GcvNode *node = nodes->pdata[i];

    if (node->parent == file && g_str_has_prefix (node->key, "LEFT_CAM_")
        && gcv_node_find (node, "fx"))
      return TRUE;
  }
  return FALSE;
}

/* As KITTI's projections are, without their labels. */
static gboolean
is_rows_of_numbers (const GcvNode *file)
{
  gdouble values[12];

  return g_tree_nnodes (file->children) == 0 && gcv_node_scan (file, values, 12) > 12
      && values[4] == 0 && values[8] == 0 && values[10] == 1;
}

const GcvFormat *
gcv_recognise (const GcvNode *file, GError **error)
{
  const GcvDocument *document = file->document;
  const GcvFormat *format = find_signature (file, own_keys, G_N_ELEMENTS (own_keys));

  if (gcv_node_find (file, "CameraParameters1/RadialDistortion")) {
    gcv_fail_for_matlab (file, error);
    return NULL;
  }
  if (is_zed (file))
    return &gcv_zed_format;
  if (is_rows_of_numbers (file))
    return &gcv_kitti_projections_format;
  if (format || (format = recognise_by_content (file)))
    return format;

  if (document->pickle)
    gcv_fail_for_pickle (document->pickle, error);
  else if (gcv_document_is_cut_off (document) && document->nodes->len > 1)
    gcv_document_fail_cut_off (document, error);
  else
    gcv_node_fail (file, error,
        "is of no known kind: it has no camera matrix. Give a stereo calibration from OpenCV, ROS, "
        "Kalibr, EuRoC, OpenVINS, ORB-SLAM, VINS-Fusion, Basalt, DepthAI, ZED, KITTI or "
        "Middlebury");
  return NULL;
}
