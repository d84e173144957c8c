#include "rig/rig.h"

#include <math.h>

/* The tangent of 60 degrees: a wider fisheye would leave few pixels for the middle. */
#define MAX_HALF_VIEW 1.732
#define BORDER_SAMPLES 64
#define BISECTIONS 40
/* In radians: what files that give a few decimals allow. */
#define ALIGNMENT_TOLERANCE 0.002
/* Of the picture's middle, as a share of its size. */
#define MAX_SHIFT 0.2
#define NEGLIGIBLE 1e-7

void
gcv_rig_camera_resize (GcvRigCamera *camera, gint width, gint height)
{
  const gdouble scale_x = (gdouble) width / camera->width,
                scale_y = (gdouble) height / camera->height;

  camera->lens.pinhole = gcv_pinhole_scale (camera->lens.pinhole, scale_x, scale_y);
  camera->rectified = gcv_pinhole_scale (camera->rectified, scale_x, scale_y);
  camera->width = width;
  camera->height = height;
}

void
gcv_rig_camera_crop (GcvRigCamera *camera, gint x, gint y, gint width, gint height)
{
  camera->lens.pinhole.center_x -= x;
  camera->lens.pinhole.center_y -= y;
  camera->rectified.center_x -= x;
  camera->rectified.center_y -= y;
  camera->width = width;
  camera->height = height;
}

GcvTransform
gcv_rig_relative_pose (const GcvRigCamera cameras[2])
{
  return gcv_transform_chain (gcv_transform_invert (cameras[0].pose), cameras[1].pose);
}

/* Whether a point has one row in both views, and its columns give its distance. */
static gboolean
rows_agree (const GcvWarp warps[2], GcvTransform relative, gdouble tolerance)
{
  const GcvPinhole *left = &warps[0].rectified, *right = &warps[1].rectified;
  const GcvTransform rectified = gcv_transform_chain (
      gcv_transform_chain (
          gcv_transform_invert ((GcvTransform){ .rotation = warps[0].to_rectified }), relative),
      (GcvTransform){ .rotation = warps[1].to_rectified });
  const GcvVector shift = rectified.translation;

  return left->focal_x > 0 && left->focal_y > 0 && left->focal_x == right->focal_x
      && left->focal_y == right->focal_y && left->center_y == right->center_y
      && gcv_matrix_deviation (rectified.rotation) < tolerance
      && hypot (shift.y, shift.z) < -shift.x * tolerance;
}

/* Bouguet's method: each camera turns halfway to the other, then both onto the baseline. */
static void
align_cameras (GcvWarp warps[2], GcvTransform relative)
{
  const GcvMatrix half_back = gcv_rotation_from_vector (
      gcv_vector_scale (gcv_rotation_to_vector (relative.rotation), -0.5));
  const GcvVector shift = gcv_matrix_apply (half_back, relative.translation);
  const gdouble aside = hypot (shift.y, shift.z);
  const GcvMatrix onto_baseline = gcv_rotation_from_vector (gcv_vector_scale (
      (GcvVector){ 0, -shift.z, shift.y }, aside > 0 ? atan2 (aside, -shift.x) / aside : 0));

  warps[0].to_rectified = gcv_matrix_multiply (onto_baseline, gcv_matrix_transpose (half_back));
  warps[1].to_rectified = gcv_matrix_multiply (onto_baseline, half_back);
}

typedef struct {
  GcvProjector projector;
  GcvMatrix from_rectified;
  /* The last pixel, and the rectified ray through the picture's middle. */
  gdouble last_x, last_y;
  GcvVector middle;
} CameraView;

/* The size of a rectified pixel, in focal lengths, at which the one at (@dx, @dy) from the middle
 * lies on the edge of the camera's picture. */
static gdouble
pixel_size_at_edge (const CameraView *view, gdouble dx, gdouble dy)
{
  gdouble inside = 0, outside = 2 * MAX_HALF_VIEW / MAX (MAX (view->last_x, view->last_y), 1);

  for (gint i = 0; i < BISECTIONS; i++) {
    const gdouble size = (inside + outside) / 2;
    const GcvVector ray = { view->middle.x + size * dx, view->middle.y + size * dy, 1 };
    gdouble x = 0, y = 0;
    const gboolean seen
        = gcv_project (&view->projector, gcv_matrix_apply (view->from_rectified, ray), &x, &y)
        && x >= 0 && x <= view->last_x && y >= 0 && y <= view->last_y;

    *(seen ? &inside : &outside) = size;
  }
  return inside;
}

/* Gives both views one pinhole, so that a point at infinity has disparity 0. */
static gboolean
frame_views (GcvWarp warps[2], gint width, gint height, gdouble alpha)
{
  const gdouble half_x = (width - 1) / 2.0, half_y = (height - 1) / 2.0;
  CameraView view = { .last_x = width - 1, .last_y = height - 1 };
  gdouble least = INFINITY, most = 0;

  for (gint i = 0; i < 2; i++) {
    const GcvVector ray = gcv_matrix_apply (
        warps[i].to_rectified, gcv_lens_paraxial_ray (&warps[i].lens, half_x, half_y));

    view.middle.x += ray.x / ray.z / 2;
    view.middle.y += ray.y / ray.z / 2;
  }
  for (gint i = 0; i < 2; i++) {
    gcv_projector_init (&view.projector, &warps[i].lens);
    view.from_rectified = gcv_matrix_transpose (warps[i].to_rectified);
    for (gint sample = 0; sample < 4 * (BORDER_SAMPLES + 1); sample++) {
      const gdouble side = sample % 2 ? 1 : -1, along = 2.0 * (sample >> 2) / BORDER_SAMPLES - 1;
      const gdouble size = sample & 2 ? pixel_size_at_edge (&view, side * half_x, along * half_y)
                                      : pixel_size_at_edge (&view, along * half_x, side * half_y);

      least = MIN (least, size);
      most = MAX (most, size);
    }
  }
  if (least == 0)
    return FALSE;

  const gdouble focal = (1 - alpha) / least + alpha / most;
  warps[0].rectified = warps[1].rectified = (GcvPinhole){ focal, focal,
    half_x - view.middle.x * focal, half_y - view.middle.y * focal };
  return TRUE;
}

/* A tool's rectification may be for pictures of another size, which its file does not say. */
static gboolean
fits_frame (const GcvWarp *warp, gint width, gint height)
{
  const GcvVector ray = gcv_matrix_apply (
      warp->to_rectified, gcv_lens_paraxial_ray (&warp->lens, width / 2.0, height / 2.0));
  const GcvVector middle = gcv_pinhole_ray (&warp->rectified, width / 2.0, height / 2.0);

  return fabs (ray.x / ray.z - middle.x) * warp->rectified.focal_x < MAX_SHIFT * width
      && fabs (ray.y / ray.z - middle.y) * warp->rectified.focal_y < MAX_SHIFT * height;
}

gboolean
gcv_rig_rectify (const GcvRigCamera cameras[2], gdouble alpha, GcvRectification *result)
{
  const GcvTransform relative = gcv_rig_relative_pose (cameras);
  GcvWarp *warps = result->warps;

  for (gint i = 0; i < 2; i++)
    warps[i] = (GcvWarp){ cameras[i].lens, cameras[i].lens.pinhole, GCV_IDENTITY };
  result->needs_warps = !gcv_lens_is_ideal (&warps[0].lens) || !gcv_lens_is_ideal (&warps[1].lens)
      || !rows_agree (warps, relative, NEGLIGIBLE);

  for (gint i = 0; result->needs_warps && i < 2; i++)
    warps[i] = (GcvWarp){ cameras[i].lens, cameras[i].rectified, cameras[i].to_rectified };
  if (result->needs_warps
      && (alpha >= 0 || !rows_agree (warps, relative, ALIGNMENT_TOLERANCE)
          || !fits_frame (warps, cameras->width, cameras->height))) {
    align_cameras (warps, relative);
    if (!frame_views (warps, cameras->width, cameras->height, MAX (alpha, 0)))
      return FALSE;
  }

  const GcvPinhole *left = &warps[0].rectified;
  result->camera = (GcvCamera){ left->focal_x, left->focal_y, left->center_x, left->center_y,
    gcv_vector_length (relative.translation), warps[1].rectified.center_x - left->center_x };
  return TRUE;
}
