/* The settings of ORB-SLAM 2 and 3. Those with LEFT.K and the like are OpenCV's matrices. */
#include "calibration/formats.h"
#include "calibration/lenses.h"

/* From the right camera into the left. */
#define POSE "Stereo.T_c1_c2|Tlr"
#define BASELINE "Stereo.b|Camera.bf"

static gboolean
read_camera (const GcvReading *reading, const gchar *prefix, GcvRigCamera *camera, GError **error)
{
  const GcvNode *file = reading->files[0];
  g_autofree gchar *terms = g_strconcat (prefix, "k1|", prefix, "k2", NULL);

  return gcv_read_lens_model (file, "Camera.type", &camera->lens, error)
      && gcv_read_pinhole (file, prefix, "fx fy cx cy", &camera->lens.pinhole, error)
      && (!gcv_node_find (file, terms)
          || gcv_node_is (gcv_node_find (file, "Camera.type"), "rectified")
          || gcv_read_named_distortion (file, prefix, &camera->lens, error))
      && (!gcv_node_find (file, "Camera.width")
          || gcv_read_size (reading, file, "Camera.width", "Camera.height", camera, error));
}

/* bf is the baseline times the focal length. */
static gboolean
read_baseline (const GcvReading *reading, gdouble *baseline, GError **error)
{
  if (!gcv_node_read (reading->files[0], BASELINE, baseline, 1, error))
    return FALSE;
  if (!gcv_node_find (reading->files[0], "Stereo.b"))
    *baseline /= reading->cameras[0].lens.pinhole.focal_x;
  return TRUE;
}

static gboolean
read_rectified_pair (GcvReading *reading, GError **error)
{
  const GcvNode *file = reading->files[0];
  gdouble baseline = 0;

  if (!gcv_node_find (file, BASELINE) || gcv_node_find (file, "DepthMapFactor|RGBD.DepthMapFactor"))
    return gcv_node_fail (file, error,
        "has ORB-SLAM's settings for one camera or an RGB-D one. Give those for a stereo rig");
  if (!read_baseline (reading, &baseline, error))
    return FALSE;
  gcv_place_twin (reading, gcv_node_find (file, BASELINE), baseline);
  if (!gcv_lens_is_ideal (&reading->cameras[0].lens))
    gcv_warn (reading, file,
        "has distortion but no second camera, so both are taken to be alike and parallel. If the "
        "views are rectified already, set the distortion to 0");
  return TRUE;
}

static gboolean
read_orbslam (GcvReading *reading, GError **error)
{
  const GcvNode *file = reading->files[0];
  GcvRigCamera *cameras = reading->cameras;
  gdouble baseline = 0;

  if (!read_camera (
          reading, gcv_node_find (file, "Camera1.fx") ? "Camera1." : "Camera.", cameras, error))
    return FALSE;
  if (gcv_node_is (gcv_node_find (file, "Camera.type"), "rectified")
      || !gcv_node_find (file, "Camera2.fx|" POSE))
    return read_rectified_pair (reading, error);

  cameras[1].pose.rotation = GCV_IDENTITY;
  if (!read_camera (reading, "Camera2.", &cameras[1], error)
      || !gcv_read_pose (file, POSE, &cameras[0].pose, error))
    return FALSE;
  if (read_baseline (reading, &baseline, NULL))
    gcv_compare_baseline (reading, gcv_node_find (file, BASELINE), baseline);
  return TRUE;
}

const GcvFormat gcv_orbslam_format = { "ORB-SLAM", read_orbslam, 1, 1, FALSE };
