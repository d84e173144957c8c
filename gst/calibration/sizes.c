#include "calibration/sizes.h"

#include <math.h>

/* Misfits: that of an ordinary lens, and one that even a poor calibration stays under. */
#define USUAL_MISFIT 0.1
#define MAX_MISFIT 0.3

typedef enum { AS_STATED, HEIGHT_FIRST, SIDE_BY_SIDE, N_WAYS } Way;

static void
reinterpret (Way way, gdouble *width, gdouble *height)
{
  const gdouble first = *width;

  *width = way == HEIGHT_FIRST ? *height : (way == SIDE_BY_SIDE ? floor (first / 2) : first);
  *height = way == HEIGHT_FIRST ? first : *height;
}

static gdouble
misfit (const GcvPinhole *pinhole, Way way, gdouble width, gdouble height)
{
  reinterpret (way, &width, &height);
  if (!(width >= 1 && height >= 1))
    return INFINITY;
  return hypot (pinhole->center_x / width - 0.5, pinhole->center_y / height - 0.5);
}

gdouble
gcv_least_misfit (const GcvPinhole *pinhole, gdouble width, gdouble height)
{
  gdouble least = INFINITY;

  /* Of two sizes that fit alike, the one that needs no rereading wins. */
  for (Way way = 0; way < N_WAYS; way++)
    least = fmin (least, misfit (pinhole, way, width, height) + (way != AS_STATED) * 0.01);
  return least;
}

static gdouble
rig_misfit (const GcvRigCamera cameras[2], Way way)
{
  return (misfit (&cameras[0].lens.pinhole, way, cameras[0].width, cameras[0].height)
             + misfit (&cameras[1].lens.pinhole, way, cameras[1].width, cameras[1].height))
      / 2;
}

static gboolean
fits_far_better (const GcvRigCamera cameras[2], Way way)
{
  const gdouble stated = rig_misfit (cameras, AS_STATED);

  return stated > USUAL_MISFIT && rig_misfit (cameras, way) < MIN (stated / 2, USUAL_MISFIT);
}

/* The views' aspect has the last word. Without it, the principal points must leave no doubt. */
static gboolean
is_meant (const GcvRigCamera cameras[2], Way way, gint view_width, gint view_height)
{
  gdouble width = cameras->width, height = cameras->height;

  if (view_width == 0)
    return fits_far_better (cameras, way);
  reinterpret (way, &width, &height);
  return rig_misfit (cameras, way) < rig_misfit (cameras, AS_STATED)
      && gcv_same_aspect ((gint) width, (gint) height, view_width, view_height)
      && !gcv_same_aspect (cameras->width, cameras->height, view_width, view_height);
}

static void
reread_size (GcvReading *reading, gint view_width, gint view_height)
{
  GcvRigCamera *cameras = reading->cameras;

  for (Way way = AS_STATED + 1; way < N_WAYS; way++) {
    const gint stated[2] = { cameras->width, cameras->height };

    if (!is_meant (cameras, way, view_width, view_height))
      continue;
    for (gint side = 0; side < 2; side++) {
      gdouble width = cameras[side].width, height = cameras[side].height;

      reinterpret (way, &width, &height);
      cameras[side].width = (gint) width;
      cameras[side].height = (gint) height;
    }
    gcv_warn (reading, reading->files[0],
        "states a size of %dx%d, which by the principal point is %s. Set calibration-size=%dx%d to "
        "confirm that",
        stated[0], stated[1], way == HEIGHT_FIRST ? "height and width" : "both views side by side",
        cameras->width, cameras->height);
    return;
  }
}

static gboolean
crops (GcvWindow window, const GcvRigCamera *camera)
{
  return window.width > 0 && window.height > 0
      && (window.width < camera->width || window.height < camera->height);
}

static gboolean
apply_window (const GcvNode *file, GcvWindow window, GcvRigCamera *camera, GError **error)
{
  const gint binning_x = MAX (window.binning_x, 1), binning_y = MAX (window.binning_y, 1);

  if (window.width == 0 || window.height == 0)
    window = (GcvWindow){ .width = camera->width, .height = camera->height };
  if (window.x + window.width > camera->width || window.y + window.height > camera->height
      || window.width < binning_x || window.height < binning_y)
    return gcv_node_fail (file, error,
        "has a roi or binning that does not fit into its %dx%d pictures. Correct it", camera->width,
        camera->height);

  const gint width = window.width / binning_x, height = window.height / binning_y;
  gcv_rig_camera_crop (camera, window.x, window.y, width * binning_x, height * binning_y);
  gcv_rig_camera_resize (camera, width, height);
  return TRUE;
}

gboolean
gcv_settle_size (GcvReading *reading, gint width, gint height, GError **error)
{
  GcvRigCamera *cameras = reading->cameras;

  for (gint side = 0; side < 2; side++) {
    if (reading->size_given && !reading->guessed_size) {
      cameras[side].width = reading->width;
      cameras[side].height = reading->height;
    } else if (cameras[side].width == 0) {
      cameras[side].width = cameras[!side].width;
      cameras[side].height = cameras[!side].height;
    }
  }
  if (cameras->width == 0)
    return TRUE;
  if (!reading->size_given)
    reread_size (reading, width, height);
  if (rig_misfit (cameras, AS_STATED) > MAX_MISFIT
      || (!reading->size_given
          && (fits_far_better (cameras, HEIGHT_FIRST) || fits_far_better (cameras, SIDE_BY_SIDE))))
    gcv_warn (reading, reading->files[0],
        "has its principal point at %.0f, %.0f, far from the middle of %dx%d pictures. Set "
        "calibration-size to the size that it was made at",
        cameras->lens.pinhole.center_x, cameras->lens.pinhole.center_y, cameras->width,
        cameras->height);
  if (width == cameras->width && height == cameras->height) {
    if (crops (reading->windows[0], cameras))
      gcv_warn (reading, reading->files[0],
          "has a roi, which is ignored, because the views have the whole picture's size. Remove "
          "it, or do not enlarge the views");
    return TRUE;
  }
  return apply_window (reading->files[0], reading->windows[0], &cameras[0], error)
      && apply_window (reading->files[1], reading->windows[1], &cameras[1], error);
}

gboolean
gcv_fit_to_views (GcvReading *reading, gint width, gint height, GError **error)
{
  const GcvRigCamera *first = reading->cameras;

  if (first->width == 0)
    gcv_warn (reading, reading->files[0],
        "states no picture size, and is taken to have the views' %dx%d; its principal point "
        "suggests about %.0fx%.0f. Set calibration-size to the size that it was made at",
        width, height, 2 * first->lens.pinhole.center_x, 2 * first->lens.pinhole.center_y);
  else if (reading->guessed_size)
    gcv_warn (reading, reading->files[0],
        "has no mode of %dx%d, so that of %dx%d is scaled. Set calibration-size to the size that "
        "the camera captures",
        reading->width, reading->height, first->width, first->height);

  for (gint side = 0; side < 2; side++) {
    GcvRigCamera *camera = &reading->cameras[side];

    if (camera->width == 0) {
      camera->width = width;
      camera->height = height;
    }
    if (!gcv_same_aspect (camera->width, camera->height, width, height))
      return gcv_node_fail (reading->files[side], error,
          "is for %dx%d pictures, but each view is %dx%d, another aspect. Capture at the "
          "calibrated size or a scaling of it, or calibrate at this one. If the file is wrong, set "
          "calibration-size",
          camera->width, camera->height, width, height);
    gcv_rig_camera_resize (camera, width, height);
  }
  return TRUE;
}
