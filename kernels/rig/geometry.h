/* Vectors, rotations and rigid motions in three dimensions. */
#pragma once

#include <gcv/types.h>

typedef struct {
  gdouble x, y, z;
} GcvVector;

typedef struct {
  GcvVector rows[3];
} GcvMatrix;

/* Takes a point p to rotation * p + translation. */
typedef struct {
  GcvMatrix rotation;
  GcvVector translation;
} GcvTransform;

#define GCV_IDENTITY ((GcvMatrix){ { { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 } } })

#define GCV_NO_MOTION ((GcvTransform){ GCV_IDENTITY, { 0, 0, 0 } })

gdouble gcv_vector_length (GcvVector vector);
GcvVector gcv_vector_scale (GcvVector vector, gdouble factor);
void gcv_vector_write (GcvVector vector, gdouble values[3]);

/* The upper left of a matrix that is stored by rows of @columns. */
GcvMatrix gcv_matrix_from_rows (const gdouble *values, gint columns);
GcvMatrix gcv_matrix_transpose (GcvMatrix matrix);
GcvMatrix gcv_matrix_multiply (GcvMatrix left, GcvMatrix right);
GcvVector gcv_matrix_apply (GcvMatrix matrix, GcvVector vector);
/* The length of its difference from the identity. */
gdouble gcv_matrix_deviation (GcvMatrix matrix);

/* To the precision of a file that gives a few decimals. */
gboolean gcv_matrix_is_rotation (GcvMatrix matrix);
/* Between a rotation and its axis, as long as the angle. That must be well under half a turn. */
GcvMatrix gcv_rotation_from_vector (GcvVector vector);
GcvVector gcv_rotation_to_vector (GcvMatrix rotation);
/* From Hamilton's quaternion, of any length but 0. */
GcvMatrix gcv_rotation_from_quaternion (GcvVector imaginary, gdouble real);

/* As x, y, z and w, of length 1 and with a w that is not negative. */
void gcv_rotation_to_quaternion (GcvMatrix rotation, gdouble quaternion[4]);

void gcv_transform_write (GcvTransform transform, gdouble translation[3], gdouble quaternion[4]);
GcvVector gcv_transform_apply (GcvTransform transform, GcvVector point);
GcvTransform gcv_transform_invert (GcvTransform pose);
GcvTransform gcv_transform_chain (GcvTransform first, GcvTransform then);
