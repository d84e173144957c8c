#include "calibration/pose_checks.h"

#include <math.h>

/* As a share of the baseline: about a pixel's turn. */
#define ESSENTIAL_TOLERANCE 0.001
/* In radians. Parallel cameras are a few tenths of a degree apart. */
#define MAX_LIKELY_TURN 0.2

/* OpenCV's essential matrix is the cross product of T with R. */
static gdouble
essential_misfit (const GcvEntry *essential, GcvVector t, GcvMatrix rotation)
{
  const GcvMatrix cross = { { { 0, -t.z, t.y }, { t.z, 0, -t.x }, { -t.y, t.x, 0 } } };
  const GcvMatrix expected = gcv_matrix_multiply (cross, rotation);
  const GcvMatrix stored = gcv_matrix_from_rows (essential->values, 3);
  gdouble misfit = 0;

  for (gint i = 0; i < 3; i++) {
    const GcvVector a = expected.rows[i], b = stored.rows[i];

    misfit = hypot (misfit, gcv_vector_length ((GcvVector){ a.x - b.x, a.y - b.y, a.z - b.z }));
  }
  return misfit / gcv_vector_length (t);
}

static gboolean
compare_with_essential (
    GcvReading *reading, const GcvEntry *essential, const GcvEntry *const *roles, GError **error)
{
  const GcvTransform pose = reading->cameras[1].pose;
  const gdouble misfit = essential_misfit (essential, pose.translation, pose.rotation);
  const gdouble shift_x = essential->values[7];

  if (roles[GCV_ROLE_R] && misfit > ESSENTIAL_TOLERANCE
      && essential_misfit (essential, pose.translation, gcv_matrix_transpose (pose.rotation))
          < misfit / 10)
    gcv_warn (reading, roles[GCV_ROLE_R]->node,
        "is used, but %s gives another rotation, its transpose. If it is from MATLAB, transpose it",
        essential->path);
  return reading->confirmed_order
      || !(fabs (fabs (shift_x / (pose.translation.x * pose.rotation.rows[1].y)) - 1) < 0.05)
      || gcv_compare_order (reading, roles[GCV_ROLE_T]->node, essential->node, shift_x, error);
}

/* OpenCV's Q, whose last row has 1 / baseline. Its sign differs between versions. */
static gboolean
is_reprojection (const GcvEntry *entry)
{
  const gdouble *v = entry->values;

  return entry->count == 16 && entry->rank != GCV_RANK_DERIVED && v[0] == 1 && fabs (v[5]) == 1
      && v[10] == 0 && v[12] == 0 && v[13] == 0 && fabs (v[14]) > 0;
}

static void
check_convention (GcvReading *reading, const GcvEntry *rotation)
{
  const gdouble turn = gcv_vector_length (
      (GcvVector){ rotation->values[0], rotation->values[1], rotation->values[2] });

  if (rotation->count == 3 && turn > MAX_LIKELY_TURN
      && !gcv_entry_says (rotation, "vec| om | rodrig"))
    gcv_warn (reading, rotation->node,
        "is read as a rotation vector in radians, which turns the cameras %.0f degrees apart. If "
        "it holds other angles, save the matrix; else put rvec in its name",
        turn * 180 / G_PI);
  if (gcv_entry_says (rotation, " rotation of camera "))
    gcv_warn (reading, rotation->node,
        "is used as it is, but MATLAB's matrix of that name is the transpose of OpenCV's. "
        "Transpose it unless that has been done, and call it R");
}

gboolean
gcv_check_pose (GcvReading *reading, GArray *entries, const GcvEntry *const *roles, GError **error)
{
  const GcvEntry *essential = NULL, *reprojection = NULL;

  GCV_FOR_ENTRIES (entry, entries)
  {
    if (!essential && entry->count == 9 && gcv_entry_says (entry, " e | essential"))
      essential = entry;
    if (!reprojection && is_reprojection (entry))
      reprojection = entry;
  }
  /* Q is made from the projections, which have been compared. */
  if (reprojection && !(roles[GCV_ROLE_P1] && roles[GCV_ROLE_P2]))
    gcv_compare_baseline (reading, reprojection->node, 1 / reprojection->values[14]);
  if (roles[GCV_ROLE_R])
    check_convention (reading, roles[GCV_ROLE_R]);
  return !essential || roles[GCV_ROLE_T]->backward
      || compare_with_essential (reading, essential, roles, error);
}
