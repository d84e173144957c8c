#include "calibration/lenses.h"

gboolean
gcv_find_lens_model (const GcvNode *node, GcvLensModel *model)
{
  static const gchar *const names[] = {
    [GCV_LENS_PINHOLE] = ("pinhole|pinhole_full|pinhole-radtan8|rectified|none|plumb_bob|radtan|"
                          "radial-tangential|rational_polynomial"),
    [GCV_LENS_FISHEYE] = "fisheye|equi|equidistant|kannala_brandt|kannalabrandt8|kb4",
    [GCV_LENS_OMNI] = "omni|mei",
    [GCV_LENS_DOUBLE_SPHERE] = "ds",
    [GCV_LENS_EXTENDED_UNIFIED] = "eucm|ucm",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    if (gcv_node_is (node, names[i])) {
      *model = (GcvLensModel) i;
      return TRUE;
    }
  return FALSE;
}

gboolean
gcv_read_lens_model (const GcvNode *parent, const gchar *keys, GcvLens *lens, GError **error)
{
  const GcvNode *node = gcv_node_find (parent, keys);
  GcvLensModel model = GCV_LENS_PINHOLE;

  if (node && node->text->len > 0 && !gcv_find_lens_model (node, &model))
    return gcv_node_fail (node, error,
        "is \"%.40s\", which is not supported. Calibrate with a radial-tangential, equidistant, "
        "omni, double sphere or extended unified model",
        node->text->str);
  if (model == GCV_LENS_PINHOLE || model == lens->model)
    return TRUE;
  if (lens->model != GCV_LENS_PINHOLE)
    return gcv_node_fail (node, error,
        "is \"%.40s\", which does not go with the camera's model. Calibrate with only one of them",
        node->text->str);
  lens->model = model;
  return TRUE;
}

gboolean
gcv_read_distortion (const GcvNode *parent, const gchar *keys, GcvLens *lens, GError **error)
{
  const gboolean has_terms
      = lens->model != GCV_LENS_DOUBLE_SPHERE && lens->model != GCV_LENS_EXTENDED_UNIFIED;

  if (!has_terms || gcv_node_is (gcv_node_find (parent, "distortion_model"), "none"))
    return TRUE;
  if (!gcv_node_read_list (parent, keys, lens->distortion, 4, GCV_MAX_DISTORTION_TERMS, error))
    return FALSE;
  /* Some drivers pad a fisheye's terms with zeros. */
  for (gint i = 4; lens->model == GCV_LENS_FISHEYE && i < GCV_MAX_DISTORTION_TERMS; i++)
    if (lens->distortion[i] != 0)
      return gcv_node_fail (gcv_node_find (parent, keys), error,
          "has more than the 4 terms of a fisheye. Correct the name of the model");
  return TRUE;
}

gboolean
gcv_read_named_distortion (
    const GcvNode *parent, const gchar *prefix, GcvLens *lens, GError **error)
{
  g_autofree gchar *tangential = g_strconcat (prefix, "p1|", prefix, "p2", NULL);
  g_autofree gchar *fourth = g_strconcat (prefix, "k4", NULL);
  const gboolean has_tangential = gcv_node_find (parent, tangential) != NULL;

  if (lens->model == GCV_LENS_PINHOLE && !has_tangential && gcv_node_find (parent, fourth))
    lens->model = GCV_LENS_FISHEYE;
  if (lens->model == GCV_LENS_FISHEYE)
    return gcv_node_read_scalars (parent, prefix, "k1 k2 k3 k4", 4, lens->distortion, error);
  return gcv_node_read_scalars (parent, prefix, "k1 k2 p1 p2 k3 k4 k5 k6 s1 s2 s3 s4",
      has_tangential ? 4 : 2, lens->distortion, error);
}

gboolean
gcv_check_unified_terms (const GcvNode *node, const GcvLens *lens, GError **error)
{
  if (lens->xi <= -1)
    return gcv_node_fail (node, error, "gives xi as %g, not over -1. Calibrate again", lens->xi);
  if (lens->alpha < 0 || lens->alpha > 1)
    return gcv_node_fail (
        node, error, "gives alpha as %g, not from 0 to 1. Calibrate again", lens->alpha);
  return lens->model != GCV_LENS_EXTENDED_UNIFIED || lens->beta > 0
      || gcv_node_fail (node, error, "gives beta as %g, not over 0. Calibrate again", lens->beta);
}
