#include "rig/geometry.h"

#include <math.h>

#define ROTATION_TOLERANCE 0.005

static gdouble
dot (GcvVector a, GcvVector b)
{
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

static GcvVector
cross (GcvVector a, GcvVector b)
{
  return (GcvVector){ a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x };
}

static GcvVector
add_scaled (GcvVector a, GcvVector b, gdouble factor)
{
  return (GcvVector){ a.x + factor * b.x, a.y + factor * b.y, a.z + factor * b.z };
}

gdouble
gcv_vector_length (GcvVector vector)
{
  return sqrt (dot (vector, vector));
}

GcvVector
gcv_vector_scale (GcvVector vector, gdouble factor)
{
  return add_scaled ((GcvVector){ 0 }, vector, factor);
}

GcvMatrix
gcv_matrix_from_rows (const gdouble *values, gint columns)
{
  GcvMatrix matrix;

  for (gint i = 0; i < 3; i++, values += columns)
    matrix.rows[i] = (GcvVector){ values[0], values[1], values[2] };
  return matrix;
}

GcvMatrix
gcv_matrix_transpose (GcvMatrix matrix)
{
  const GcvVector *r = matrix.rows;

  return (GcvMatrix){ { { r[0].x, r[1].x, r[2].x }, { r[0].y, r[1].y, r[2].y },
      { r[0].z, r[1].z, r[2].z } } };
}

GcvVector
gcv_matrix_apply (GcvMatrix matrix, GcvVector vector)
{
  return (GcvVector){ dot (matrix.rows[0], vector), dot (matrix.rows[1], vector),
    dot (matrix.rows[2], vector) };
}

GcvMatrix
gcv_matrix_multiply (GcvMatrix left, GcvMatrix right)
{
  for (gint i = 0; i < 3; i++)
    left.rows[i] = gcv_matrix_apply (gcv_matrix_transpose (right), left.rows[i]);
  return left;
}

gdouble
gcv_matrix_deviation (GcvMatrix matrix)
{
  gdouble sum = 0;

  for (gint i = 0; i < 3; i++)
    sum += pow (gcv_vector_length (add_scaled (matrix.rows[i], GCV_IDENTITY.rows[i], -1)), 2);
  return sqrt (sum);
}

gboolean
gcv_matrix_is_rotation (GcvMatrix matrix)
{
  return gcv_matrix_deviation (gcv_matrix_multiply (matrix, gcv_matrix_transpose (matrix)))
      < ROTATION_TOLERANCE
      && dot (cross (matrix.rows[0], matrix.rows[1]), matrix.rows[2]) > 0;
}

GcvMatrix
gcv_rotation_from_vector (GcvVector vector)
{
  const gdouble angle = gcv_vector_length (vector);
  GcvMatrix images = GCV_IDENTITY;

  for (gint i = 0; angle > 0 && i < 3; i++) {
    const GcvVector axis = gcv_vector_scale (vector, 1 / angle), unit = images.rows[i];

    images.rows[i] = add_scaled (
        add_scaled (gcv_vector_scale (unit, cos (angle)), cross (axis, unit), sin (angle)), axis,
        dot (axis, unit) * (1 - cos (angle)));
  }
  return gcv_matrix_transpose (images);
}

GcvVector
gcv_rotation_to_vector (GcvMatrix rotation)
{
  const GcvVector *r = rotation.rows;
  const GcvVector axis = { r[2].y - r[1].z, r[0].z - r[2].x, r[1].x - r[0].y };
  const gdouble twice_sine = gcv_vector_length (axis), twice_cosine = r[0].x + r[1].y + r[2].z - 1;

  return gcv_vector_scale (
      axis, twice_sine > 0 ? atan2 (twice_sine, twice_cosine) / twice_sine : 0);
}

GcvMatrix
gcv_rotation_from_quaternion (GcvVector imaginary, gdouble real)
{
  const gdouble sine = gcv_vector_length (imaginary);

  return gcv_rotation_from_vector (
      gcv_vector_scale (imaginary, sine > 0 ? 2 * atan2 (sine, real) / sine : 0));
}

void
gcv_rotation_to_quaternion (GcvMatrix rotation, gdouble quaternion[4])
{
  const GcvVector *r = rotation.rows;
  /* Each row is the quaternion times four times one of its parts. The greatest is the most precise.
   */
  const gdouble products[4][4] = {
    { 1 + r[0].x - r[1].y - r[2].z, r[0].y + r[1].x, r[0].z + r[2].x, r[2].y - r[1].z },
    { r[0].y + r[1].x, 1 - r[0].x + r[1].y - r[2].z, r[1].z + r[2].y, r[0].z - r[2].x },
    { r[0].z + r[2].x, r[1].z + r[2].y, 1 - r[0].x - r[1].y + r[2].z, r[1].x - r[0].y },
    { r[2].y - r[1].z, r[0].z - r[2].x, r[1].x - r[0].y, 1 + r[0].x + r[1].y + r[2].z },
  };
  gint best = 3;

  for (gint i = 0; i < 3; i++)
    best = products[i][i] > products[best][best] ? i : best;

  const gdouble *q = products[best];
  const gdouble length
      = copysign (sqrt (q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]), q[3]);
  for (gint i = 0; i < 4; i++)
    quaternion[i] = q[i] / length;
}

void
gcv_vector_write (GcvVector vector, gdouble values[3])
{
  values[0] = vector.x;
  values[1] = vector.y;
  values[2] = vector.z;
}

void
gcv_transform_write (GcvTransform transform, gdouble translation[3], gdouble quaternion[4])
{
  gcv_vector_write (transform.translation, translation);
  gcv_rotation_to_quaternion (transform.rotation, quaternion);
}

GcvVector
gcv_transform_apply (GcvTransform transform, GcvVector point)
{
  return add_scaled (gcv_matrix_apply (transform.rotation, point), transform.translation, 1);
}

GcvTransform
gcv_transform_invert (GcvTransform pose)
{
  const GcvMatrix back = gcv_matrix_transpose (pose.rotation);

  return (GcvTransform){ back, gcv_vector_scale (gcv_matrix_apply (back, pose.translation), -1) };
}

GcvTransform
gcv_transform_chain (GcvTransform first, GcvTransform then)
{
  return (GcvTransform){ gcv_matrix_multiply (then.rotation, first.rotation),
    gcv_transform_apply (then, first.translation) };
}
