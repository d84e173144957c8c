/* Small systems of equations with a symmetric matrix, as least squares give them. */
#pragma once

#include <glib.h>

/* Solves in place by elimination: @vector becomes the solution, and the upper triangle of the @n by
 * @n @matrix, which alone is read, is spoilt. FALSE unless the matrix is positive definite. */
static inline gboolean
gcv_solve_symmetric (gint n, gdouble *matrix, gdouble *vector)
{
  gboolean is_definite = TRUE;

  for (gint pivot = 0; pivot < n; pivot++) {
    is_definite &= matrix[pivot * n + pivot] > 0;
    for (gint row = pivot + 1; row < n; row++) {
      const gdouble factor = matrix[pivot * n + row] / matrix[pivot * n + pivot];

      for (gint column = row; column < n; column++)
        matrix[row * n + column] -= factor * matrix[pivot * n + column];
      vector[row] -= factor * vector[pivot];
    }
  }
  for (gint row = n - 1; row >= 0; row--) {
    for (gint column = row + 1; column < n; column++)
      vector[row] -= matrix[row * n + column] * vector[column];
    vector[row] /= matrix[row * n + row];
  }
  return is_definite;
}
