/* The SN<serial>.conf of Stereolabs' cameras, with a calibration for each capture mode. */
#include "calibration/formats.h"
#include "calibration/lenses.h"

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
  { "QHDPLUS", 3200, 1800 },
  { "4k", 3840, 2160 },
};

/* A section may have the suffix _FE, for a fisheye. */
static gchar *
section_keys (const gchar *side, const gchar *part, const gchar *mode)
{
  return g_strdup_printf ("%s_%s%s|%s_%s%s_FE", side, part, mode, side, part, mode);
}

static gboolean
has_mode (const GcvNode *file, const Mode *mode)
{
  g_autofree gchar *keys = section_keys ("LEFT", "CAM_", mode->name);

  return gcv_node_find (file, keys) != NULL;
}

/* Such a mode is missing from the file, not from the camera. */
static gboolean
is_expected (const GcvReading *reading, const Mode *mode)
{
  g_autofree gchar *key = g_strconcat ("STEREO/RX_", mode->name, NULL);

  return reading->size_given || gcv_node_find (reading->files[0], key);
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

    if (mode->width == reading->width && mode->height == reading->height
        && (has_mode (reading->files[0], mode) || is_expected (reading, mode)))
      return mode;
    if (has_mode (reading->files[0], mode)
        && (!fits || (alike && chosen->width < reading->width))) {
      chosen = mode;
      fits = alike;
    }
  }
  reading->guessed_size = TRUE;
  return chosen;
}

static gboolean
read_camera (
    const GcvNode *file, const gchar *side, const Mode *mode, GcvRigCamera *camera, GError **error)
{
  g_autofree gchar *of_mode = section_keys (side, "CAM_", mode->name);
  g_autofree gchar *full_model = section_keys (side, "DISTO", "");
  const GcvNode *group = gcv_node_require (file, of_mode, error);
  const GcvNode *terms
      = gcv_node_find (file, full_model) ? gcv_node_find (file, full_model) : group;

  if (!group)
    return FALSE;

  const gboolean fisheye = g_str_has_suffix (terms->key, "_FE");
  *camera = (GcvRigCamera){ .lens.model = fisheye ? GCV_LENS_FISHEYE : GCV_LENS_PINHOLE,
    .width = mode->width,
    .height = mode->height,
    .pose.rotation = GCV_IDENTITY };
  return gcv_read_pinhole (group, "", "fx fy cx cy", &camera->lens.pinhole, error)
      && gcv_read_named_distortion (terms, "", &camera->lens, error);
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
  if (!stereo || !gcv_node_read_scalars (stereo, "", keys->str, 4, values, error))
    return FALSE;
  reading->cameras[1].pose
      = (GcvTransform){ gcv_rotation_from_vector ((GcvVector){ values[1], values[2], values[3] }),
          { -values[0], values[4], values[5] } };
  reading->signed_baseline = gcv_node_find (stereo, "Baseline");
  return TRUE;
}

const GcvFormat gcv_zed_format = { "ZED", read_zed, 1, 0.001, FALSE };
