#include "rig/lens.h"

#include <math.h>

#define ANGLE_STEP 0.001

GcvPinhole
gcv_pinhole_scale (GcvPinhole pinhole, gdouble scale_x, gdouble scale_y)
{
  /* The picture's corner stays in place, and that is half a pixel before the first centre. */
  return (GcvPinhole){ pinhole.focal_x * scale_x, pinhole.focal_y * scale_y,
    pinhole.center_x * scale_x + (scale_x - 1) / 2,
    pinhole.center_y * scale_y + (scale_y - 1) / 2 };
}

GcvVector
gcv_pinhole_ray (const GcvPinhole *pinhole, gdouble x, gdouble y)
{
  return (GcvVector){ (x - pinhole->center_x) / pinhole->focal_x,
    (y - pinhole->center_y) / pinhole->focal_y, 1 };
}

gboolean
gcv_lens_is_ideal (const GcvLens *lens)
{
  for (gint i = 0; i < GCV_MAX_DISTORTION_TERMS; i++)
    if (lens->distortion[i] != 0)
      return FALSE;
  return lens->model == GCV_LENS_PINHOLE;
}

GcvVector
gcv_lens_paraxial_ray (const GcvLens *lens, gdouble x, gdouble y)
{
  const GcvVector ray = gcv_pinhole_ray (&lens->pinhole, x, y);

  return (GcvVector){ ray.x * (1 + lens->xi), ray.y * (1 + lens->xi), 1 };
}

/* What a ray's x and y are divided by to reach the image plane. */
static gdouble
perspective_divisor (const GcvLens *lens, GcvVector ray)
{
  if (lens->model == GCV_LENS_PINHOLE || lens->model == GCV_LENS_FISHEYE)
    return ray.z;

  /* The unified models are cases of one: a shifted sphere, and then a sphere or an ellipsoid. */
  const gdouble z = ray.z + lens->xi * gcv_vector_length (ray);
  const gdouble beta = lens->model == GCV_LENS_EXTENDED_UNIFIED ? lens->beta : 1;

  return lens->alpha * sqrt (beta * (ray.x * ray.x + ray.y * ray.y) + z * z)
      + (1 - lens->alpha) * z;
}

static gdouble
pinhole_gain (const gdouble *k, gdouble r2)
{
  return (1 + r2 * (k[0] + r2 * (k[1] + r2 * k[4]))) / (1 + r2 * (k[5] + r2 * (k[6] + r2 * k[7])));
}

/* How far from the centre a ray at @angle from the axis lands, in focal lengths. */
static gdouble
radius_at (const GcvLens *lens, gdouble angle)
{
  const gdouble *k = lens->distortion, a2 = angle * angle;

  if (lens->model == GCV_LENS_FISHEYE)
    return angle * (1 + a2 * (k[0] + a2 * (k[1] + a2 * (k[2] + a2 * k[3]))));

  const gdouble radius = tan (angle) / perspective_divisor (lens, (GcvVector){ tan (angle), 0, 1 });
  return radius * pinhole_gain (k, pow (radius, 2));
}

/* The homography onto a sensor that is tilted about x and then y. */
static GcvMatrix
sensor_tilt (gdouble about_x, gdouble about_y)
{
  const GcvMatrix turn
      = gcv_matrix_multiply (gcv_rotation_from_vector ((GcvVector){ .y = -about_y }),
          gcv_rotation_from_vector ((GcvVector){ .x = -about_x }));
  const GcvVector axis = gcv_matrix_transpose (turn).rows[2];

  return gcv_matrix_multiply (
      (GcvMatrix){ { { axis.z, 0, -axis.x }, { 0, axis.z, -axis.y }, { 0, 0, 1 } } }, turn);
}

void
gcv_projector_init (GcvProjector *self, const GcvLens *lens)
{
  gdouble angle = 0, previous = 0;

  /* Rational models have poles that a zero all but cancels, so only a lasting fall counts. */
  for (gint step = 1, falls = 0; step * ANGLE_STEP < G_PI_2 && falls < 20; step++) {
    const gdouble radius = radius_at (lens, step * ANGLE_STEP);

    falls = radius > previous ? 0 : falls + 1;
    angle = falls == 0 ? step * ANGLE_STEP : angle;
    previous = radius;
  }
  *self = (GcvProjector){ *lens, sensor_tilt (lens->distortion[12], lens->distortion[13]),
    cos (angle) };
}

gboolean
gcv_project (const GcvProjector *self, GcvVector ray, gdouble *x, gdouble *y)
{
  const GcvLens *lens = &self->lens;
  const gdouble divisor = perspective_divisor (lens, ray);
  const gdouble *k = lens->distortion, u = ray.x / divisor, v = ray.y / divisor, r2 = u * u + v * v;
  GcvVector bent = { u, v, 1 };

  if (!(ray.z > self->min_cosine * gcv_vector_length (ray) && divisor > 0))
    return FALSE;

  if (lens->model != GCV_LENS_FISHEYE) {
    const gdouble gain = pinhole_gain (k, r2);

    bent.x = u * gain + 2 * k[2] * u * v + k[3] * (r2 + 2 * u * u) + r2 * (k[8] + r2 * k[9]);
    bent.y = v * gain + 2 * k[3] * u * v + k[2] * (r2 + 2 * v * v) + r2 * (k[10] + r2 * k[11]);
    bent = gcv_matrix_apply (self->tilt, bent);
  } else if (r2 > 0) {
    bent.z = sqrt (r2) / radius_at (lens, atan (sqrt (r2)));
  }
  *x = lens->pinhole.focal_x * (bent.x + lens->skew * bent.y) / bent.z + lens->pinhole.center_x;
  *y = lens->pinhole.focal_y * bent.y / bent.z + lens->pinhole.center_y;
  return TRUE;
}
