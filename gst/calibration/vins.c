/* The configuration of VINS-Fusion, which names a file of camodocal's for each camera. */
#include "calibration/file.h"
#include "calibration/formats.h"
#include "calibration/lenses.h"

#define PROJECTION "projection_parameters/"

static gboolean
read_lens (const GcvNode *file, GcvLens *lens, GError **error)
{
  if (!gcv_node_require (file, "model_type", error)
      || !gcv_read_lens_model (file, "model_type", lens, error))
    return FALSE;
  if (lens->model == GCV_LENS_FISHEYE)
    return gcv_read_pinhole (file, PROJECTION, "mu mv u0 v0", &lens->pinhole, error)
        && gcv_node_read_scalars (file, PROJECTION, "k2 k3 k4 k5", 4, lens->distortion, error);

  const gboolean omni = lens->model != GCV_LENS_PINHOLE;
  return gcv_read_pinhole (
             file, PROJECTION, omni ? "gamma1 gamma2 u0 v0" : "fx fy cx cy", &lens->pinhole, error)
      && gcv_read_named_distortion (file, "distortion_parameters/", lens, error)
      && (!omni || gcv_node_read (file, "mirror_parameters/xi", &lens->xi, 1, error))
      && gcv_check_unified_terms (file, lens, error);
}

static gboolean
read_camera (GcvReading *reading, gint side, GError **error)
{
  const GcvNode *config = reading->files[0];
  const GcvNode *name = gcv_node_require (config, side ? "cam1_calib" : "cam0_calib", error);
  GcvRigCamera *camera = &reading->cameras[side];
  GcvTransform to_body;

  if (!name || !gcv_read_pose (config, side ? "body_T_cam1" : "body_T_cam0", &to_body, error))
    return FALSE;
  camera->pose = gcv_transform_invert (to_body);

  g_autofree gchar *folder = g_path_get_dirname (config->document->path);
  g_autofree gchar *path = g_build_filename (folder, name->text->str, NULL);
  g_autoptr (GcvDocument) file = gcv_document_load (path, error);

  return file && read_lens (file->root, &camera->lens, error)
      && gcv_read_size (reading, file->root, "image_width", "image_height", camera, error);
}

static gboolean
read_vins (GcvReading *reading, GError **error)
{
  const GcvNode *file = reading->files[0], *estimated = gcv_node_find (file, "estimate_extrinsic");

  if (!gcv_node_find (file, "cam1_calib") || gcv_node_is (gcv_node_find (file, "num_of_cam"), "1"))
    return gcv_node_fail (file, error,
        "%s. Give VINS-Fusion's stereo configuration, which has cam0_calib and cam1_calib",
        gcv_node_find (file, "body_T_cam1") && !gcv_node_find (file, "num_of_cam|cam0_calib")
            ? "names no camera files"
            : "describes one camera");
  if (gcv_node_is (estimated, "1|2"))
    gcv_warn (reading, estimated,
        "is not 0, so the cameras' poses may be a first guess. Check the baseline with a ruler");
  return read_camera (reading, 0, error) && read_camera (reading, 1, error);
}

const GcvFormat gcv_vins_format = { "VINS-Fusion", read_vins, 1, 1, FALSE };
