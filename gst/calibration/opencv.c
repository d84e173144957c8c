/* The matrices of OpenCV's stereo calibration, under whatever names their author saved them. */
#include <math.h>

#include "calibration/lenses.h"
#include "calibration/pose_checks.h"
#include "calibration/remarks.h"
#include "calibration/roles.h"

/* In radians. */
#define ROTATION_TOLERANCE 0.01

static gboolean
has_scalars (const GcvEntry *entry)
{
  return !gcv_node_get_data (entry->node);
}

static gboolean
read_matrix (const GcvEntry *matrix, GcvLens *lens, GError **error)
{
  if (has_scalars (matrix))
    return gcv_read_pinhole (matrix->node, "", "fx fy cx cy", &lens->pinhole, error);
  if (matrix->count == 4 && matrix->rank == GCV_RANK_BY_CONTENT) {
    const gdouble *v = matrix->values;

    lens->pinhole = (GcvPinhole){ v[0], v[1], v[2], v[3] };
    return gcv_check_pinhole (matrix->node, &lens->pinhole, error);
  }
  if (!gcv_read_camera_matrix (matrix->node, NULL, &lens->pinhole, error))
    return FALSE;
  if (lens->model == GCV_LENS_OMNI)
    lens->skew = matrix->values[1] / lens->pinhole.focal_x;
  return TRUE;
}

/* The key whose name differs from that of the radial terms in just that word. */
static const GcvEntry *
find_tangential (GArray *entries, const GcvEntry *terms)
{
  g_autoptr (GString) words = g_string_new (terms->words);

  if (!gcv_entry_is_radial (terms))
    return NULL;
  g_string_replace (words, " radial ", " tangential ", 0);
  GCV_FOR_ENTRIES (entry, entries)
  if (entry->file == terms->file && g_str_equal (entry->words, words->str))
    return entry;
  return NULL;
}

static gboolean
read_terms (GArray *entries, const GcvEntry *terms, GcvLens *lens, GError **error)
{
  const GcvEntry *tangential = find_tangential (entries, terms);
  gdouble radial[6] = { 0 };

  if (has_scalars (terms))
    return gcv_read_named_distortion (terms->node, "", lens, error);
  /* Authors also call OpenCV's whole list radial, but that has none of these lengths. */
  if (!tangential && gcv_entry_is_radial (terms) && (terms->count < 4 || terms->count == 6))
    return gcv_node_fail (terms->node, error,
        "has only radial terms. Add the same key with tangential in its name, for p1 and p2");
  if (!tangential || lens->model == GCV_LENS_FISHEYE)
    return gcv_read_distortion (terms->node, NULL, lens, error);
  if (!gcv_node_read_list (terms->node, NULL, radial, 2, G_N_ELEMENTS (radial), error))
    return FALSE;
  /* OpenCV has the two tangential terms after the second radial one. */
  for (gsize i = 0; i < G_N_ELEMENTS (radial); i++)
    lens->distortion[i < 2 ? i : i + 2] = radial[i];
  return gcv_node_read (tangential->node, NULL, &lens->distortion[2], 2, error);
}

static gboolean
has_alpha (GArray *entries, gint side)
{
  GCV_FOR_ENTRIES (entry, entries)
  if (entry->side == side && g_str_has_suffix (entry->stem->str, " alpha "))
    return TRUE;
  return FALSE;
}

static gboolean
read_lens (
    GcvReading *reading, GArray *entries, const GcvEntry *const *roles, gint side, GError **error)
{
  const GcvEntry *terms = roles[GCV_ROLE_D1 + side], *xi = roles[GCV_ROLE_XI1 + side];
  GcvLens *lens = &reading->cameras[side].lens;
  gboolean stated = FALSE;

  if (!gcv_find_model (reading, entries, side, terms, &stated, error))
    return FALSE;
  if (lens->model > GCV_LENS_OMNI || (xi && has_alpha (entries, side)))
    return gcv_node_fail (reading->files[0], error,
        "has double sphere or extended unified lenses. Give those in the file that Kalibr or "
        "Basalt wrote");
  if (lens->model == GCV_LENS_OMNI && !xi)
    return gcv_node_fail (reading->files[0], error,
        "names the omni model, but has no xi. Set calibration-keys=\"xi1=KEY,xi2=KEY\"");
  if (xi)
    lens->model = GCV_LENS_OMNI;
  reading->guessed_model
      |= !stated && !xi && terms && terms->count == 4 && !find_tangential (entries, terms);
  return read_matrix (roles[GCV_ROLE_K1 + side], lens, error)
      && (!terms || read_terms (entries, terms, lens, error))
      && (!xi
          || (gcv_node_read (xi->node, NULL, &lens->xi, 1, error)
              && gcv_check_unified_terms (xi->node, lens, error)));
}

static gboolean
read_rectification (const GcvEntry *const *roles, GcvRigCamera cameras[2], GError **error)
{
  for (gint side = 0; side < 2; side++) {
    const GcvEntry *rotation = roles[GCV_ROLE_R1 + side], *projection = roles[GCV_ROLE_P1 + side];
    GcvRigCamera *camera = &cameras[side];
    GcvVector shift = { 0 };

    camera->to_rectified = GCV_IDENTITY;
    if ((rotation && !gcv_read_rotation (rotation->node, NULL, &camera->to_rectified, error))
        || (projection
            && !gcv_read_projection (projection->node, NULL, &camera->rectified, &shift, error)))
      return FALSE;
    gcv_place_by_rectification (camera, shift);
  }
  return TRUE;
}

static gboolean
read_pose (const GcvEntry *const *roles, GcvRigCamera cameras[2], GError **error)
{
  const GcvEntry *rotation = roles[GCV_ROLE_R], *translation = roles[GCV_ROLE_T];
  GcvTransform pose = { .rotation = GCV_IDENTITY };
  GcvRigCamera rectified[2];

  if (translation->count >= 12) {
    if (!gcv_read_pose (translation->node, NULL, &pose, error))
      return FALSE;
  } else if (!gcv_read_vector (translation->node, NULL, &pose.translation, error)) {
    return FALSE;
  } else if (rotation) {
    if (!gcv_read_rotation (rotation->node, NULL, &pose.rotation, error))
      return FALSE;
  } else {
    if (!read_rectification (roles, rectified, error))
      return FALSE;
    pose.rotation = gcv_rig_relative_pose (rectified).rotation;
  }
  /* Authors also call OpenCV's own direction right to left, so the sign must agree. */
  if (translation->backward && pose.translation.x > 0
      && (translation->count >= 12 || (rotation && rotation->backward)))
    pose = gcv_transform_invert (pose);
  cameras[0].pose = (GcvTransform){ .rotation = GCV_IDENTITY };
  cameras[1].pose = pose;
  return TRUE;
}

/* R and T place the cameras. The rectification says the same again, or else it is not used. */
static gboolean
add_rectification (GcvReading *reading, const GcvEntry *const *roles, GError **error)
{
  const GcvNode *projection = roles[GCV_ROLE_P2]->node;
  const gboolean whole = roles[GCV_ROLE_R1] && roles[GCV_ROLE_R2];
  GcvRigCamera stored[2] = { 0 };

  /* A rectification that has failed may mirror the pictures, or turn them upside down. */
  if (!read_rectification (roles, stored, NULL) || stored->rectified.focal_x < 0
      || stored->to_rectified.rows[0].x < 0) {
    if (whole)
      gcv_warn_of_broken_rectification (reading, projection);
    return TRUE;
  }
  for (gint side = 0; whole && side < 2; side++) {
    reading->cameras[side].rectified = stored[side].rectified;
    reading->cameras[side].to_rectified = stored[side].to_rectified;
  }
  /* Projections with no shift are only the new camera matrices. */
  if (gcv_get_baseline (stored) == 0)
    return TRUE;

  const GcvTransform said = gcv_rig_relative_pose (stored), used = reading->cameras[1].pose;
  gcv_compare_baseline (reading, projection, gcv_get_baseline (stored));
  if (whole && roles[GCV_ROLE_R]
      && gcv_matrix_deviation (
             gcv_matrix_multiply (said.rotation, gcv_matrix_transpose (used.rotation)))
          > ROTATION_TOLERANCE)
    gcv_warn (reading, roles[GCV_ROLE_R]->node,
        "is used, but the two rectifying rotations give another rotation between the cameras. "
        "Check that it is not transposed, or from another calibration");
  return gcv_compare_order (
      reading, roles[GCV_ROLE_T]->node, projection, said.translation.x, error);
}

static gboolean
read_rectified_pair (GcvReading *reading, const GcvEntry *const *roles, GError **error)
{
  gcv_warn (reading, reading->files[0],
      "has projections but no camera matrices, so the views are taken to be rectified already. If "
      "they are not, save K1, D1, K2, D2, R and T too");
  return gcv_read_rectified_camera (roles[GCV_ROLE_P1]->node, NULL, &reading->cameras[0], error)
      && gcv_read_rectified_camera (roles[GCV_ROLE_P2]->node, NULL, &reading->cameras[1], error);
}

static gboolean
read_rig (GcvReading *reading, GArray *entries, const GcvEntry *const *roles, GError **error)
{
  if (!roles[GCV_ROLE_K1])
    return read_rectified_pair (reading, roles, error);
  if (!read_lens (reading, entries, roles, 0, error)
      || !read_lens (reading, entries, roles, 1, error))
    return FALSE;
  if (!roles[GCV_ROLE_T])
    return read_rectification (roles, reading->cameras, error);
  /* No calibration gives a T with only an x. Someone has typed in the baseline. */
  if (roles[GCV_ROLE_T]->count == 3 && roles[GCV_ROLE_T]->values[1] == 0
      && roles[GCV_ROLE_T]->values[2] == 0)
    reading->signed_baseline = roles[GCV_ROLE_T]->node;
  return read_pose (roles, reading->cameras, error)
      && (!roles[GCV_ROLE_P1] || !roles[GCV_ROLE_P2] || add_rectification (reading, roles, error))
      && gcv_check_pose (reading, entries, roles, error);
}

static gboolean
read_opencv (GcvReading *reading, GError **error)
{
  g_autoptr (GArray) entries = gcv_entries_collect (reading->files[0], reading->files[1]);
  const GcvEntry *roles[GCV_N_ROLES] = { NULL };

  if (!gcv_assign_roles (reading, entries, roles, error)
      || !read_rig (reading, entries, roles, error) || !gcv_find_size (reading, entries, 0, error)
      || !gcv_find_size (reading, entries, 1, error))
    return FALSE;
  gcv_find_unit (reading, entries, roles[roles[GCV_ROLE_T] ? GCV_ROLE_T : GCV_ROLE_P2]);
  return TRUE;
}

const GcvFormat gcv_opencv_format = { "OpenCV", read_opencv, 2, 0, FALSE };
