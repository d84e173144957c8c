/* The SN<serial>.conf of Stereolabs' cameras, with a calibration for each capture mode. */
#include "calibration/formats.h"

typedef struct {
  const gchar *name;
  gint width, height;
} Mode;

/* From small to large. */
static const Mode modes[] = {
  { "VGA", 672, 376 },
  { "SVGA", 960, 600 },
  { "HD", 1280, 720 },
  { "FHD", 1920, 1080 },
  { "FHD1200", 1920, 1200 },
  { "2K", 2208, 1242 },
  { "4k", 3840, 2160 },
};

static const GcvNode *
find_group (
    const GcvNode *file, const gchar *side, const Mode *mode, gboolean required, GError **error)
{
  g_autofree gchar *key = g_strconcat (side, "_CAM_", mode->name, NULL);

  return required ? gcv_node_require (file, key, error) : gcv_node_find (file, key);
}

/* Some modes crop the sensor, so a size that is none of them is taken to be scaled down from the
 * nearest of its aspect. */
static const Mode *
choose_mode (GcvReading *reading)
{
  const Mode *chosen = &modes[0];
  gboolean fits = FALSE;

  for (const Mode *mode = modes; mode < modes + G_N_ELEMENTS (modes); mode++) {
    const gboolean alike
        = gcv_same_aspect (mode->width, mode->height, reading->width, reading->height);

    if (mode->width == reading->width && mode->height == reading->height)
      return mode;
    if (find_group (reading->files[0], "LEFT", mode, FALSE, NULL)
        && (!fits || (alike && chosen->width < reading->width))) {
      chosen = mode;
      fits = alike;
    }
  }
  reading->guessed_size = TRUE;
  return chosen;
}

/* Reads the keys that exist, of which the first @required must. */
static gboolean
read_scalars (
    const GcvNode *group, const gchar *names, gint required, gdouble *values, GError **error)
{
  g_auto (GStrv) keys = g_strsplit (names, " ", -1);

  for (gint i = 0; keys[i]; i++)
    if ((i < required || gcv_node_find (group, keys[i]))
        && !gcv_node_read (group, keys[i], &values[i], 1, error))
      return FALSE;
  return TRUE;
}

static gboolean
read_camera (
    const GcvNode *file, const gchar *side, const Mode *mode, GcvRigCamera *camera, GError **error)
{
  g_autofree gchar *full_model = g_strconcat (side, "_DISTO", NULL);
  const GcvNode *group = find_group (file, side, mode, TRUE, error);
  const GcvNode *terms
      = gcv_node_find (file, full_model) ? gcv_node_find (file, full_model) : group;
  gdouble values[4] = { 0 };

  if (!group || !read_scalars (group, "fx fy cx cy", 4, values, error))
    return FALSE;

  const gboolean fisheye = gcv_node_find (terms, "k4") && !gcv_node_find (terms, "p1");
  *camera = (GcvRigCamera){ .lens.pinhole = { values[0], values[1], values[2], values[3] },
    .lens.model = fisheye ? GCV_LENS_FISHEYE : GCV_LENS_PINHOLE,
    .width = mode->width,
    .height = mode->height,
    .pose.rotation = GCV_IDENTITY };
  return gcv_check_pinhole (group, &camera->lens.pinhole, error)
      && read_scalars (terms, fisheye ? "k1 k2 k3 k4" : "k1 k2 p1 p2 k3 k4 k5 k6", 2,
          camera->lens.distortion, error);
}

static gboolean
read_zed (GcvReading *reading, GError **error)
{
  const GcvNode *file = reading->files[0];
  const Mode *mode = choose_mode (reading);
  g_autoptr (GString) keys = g_string_new ("Baseline RX_* CV_* RZ_* TY_*|TY TZ_*|TZ");
  gdouble values[6] = { 0 };

  g_string_replace (keys, "*", mode->name, 0);
  if (!read_camera (file, "LEFT", mode, &reading->cameras[0], error)
      || !read_camera (file, "RIGHT", mode, &reading->cameras[1], error))
    return FALSE;

  const GcvNode *stereo = gcv_node_require (file, "STEREO", error);
  if (!stereo || !read_scalars (stereo, keys->str, 4, values, error))
    return FALSE;
  reading->cameras[1].pose
      = (GcvPose){ gcv_rotation_from_vector ((GcvVector){ values[1], values[2], values[3] }),
          { -values[0], values[4], values[5] } };
  return TRUE;
}

const GcvFormat gcv_zed_format = { "ZED",
  "STEREO|LEFT_CAM_2K|LEFT_CAM_FHD|LEFT_CAM_FHD1200|LEFT_CAM_HD", read_zed, 1, 1, 0.001, FALSE };
