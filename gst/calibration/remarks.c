#include "calibration/remarks.h"

#include <math.h>
#include <string.h>

#include "calibration/lenses.h"
#include "calibration/sizes.h"

/* Smaller pairs count the squares of a board. */
#define MIN_PICTURE_SIDE 32
/* The misfits that a pair of numbers may have to be the picture's size, by how clear its name is.
 */
#define MISFIT_OF_UNNAMED 0.1
#define MISFIT_OF_NAMED 0.4
/* As a share: a baseline that was measured with a ruler still tells the unit. */
#define UNIT_TOLERANCE 0.2

static gboolean
is_about (const GcvEntry *entry, gint side)
{
  return entry->side == side || entry->side == GCV_NO_SIDE;
}

/* Four, or more that are padded with zeros. A pinhole with a fixed k3 looks the same, so those need
 * a @remark that is about the model, not about the make of the camera or its lens. */
static gboolean
has_fisheye_terms (const GcvEntry *remark, const GcvEntry *terms)
{
  if (!terms || terms->count < 4)
    return FALSE;
  for (gint i = 4; i < MIN (terms->count, GCV_MAX_ENTRY_VALUES); i++)
    if (terms->values[i] != 0)
      return FALSE;
  return terms->count == 4 || g_str_equal (remark->stem->str, " model ")
      || gcv_entry_says (remark, " distortion ");
}

static gboolean
read_model_name (GcvReading *reading, const GcvEntry *entry, gint side, const GcvEntry *terms,
    gboolean *stated, GError **error)
{
  g_autofree gchar *words = gcv_split_words (entry->node->text->str);
  GcvLens *lens = &reading->cameras[side].lens;
  GcvLensModel model;

  if (gcv_find_lens_model (entry->node, &model)) {
    *stated = TRUE;
    return gcv_read_lens_model (entry->node, NULL, lens, error);
  }
  if (has_fisheye_terms (entry, terms)
      && gcv_words_have (words, "fisheye|fish eye|kannala|equidist")) {
    *stated = TRUE;
    lens->model = GCV_LENS_FISHEYE;
  } else if (entry->count > 0 && gcv_entry_says (entry, " distortion model ")) {
    /* Only a pinhole has over 4 terms, whatever the author calls it. */
    if (!terms || terms->count <= 4)
      return gcv_read_lens_model (entry->node, NULL, lens, error);
    if (side == 1)
      gcv_warn (reading, entry->node,
          "is \"%.40s\", which is read as OpenCV's radial-tangential model. If that is right, call "
          "it radtan",
          entry->node->text->str);
  }
  return TRUE;
}

/* Unlike a setting such as fisheye_balance. */
static gboolean
is_fisheye_flag (const GcvEntry *entry)
{
  return entry->count == 1 && gcv_entry_says (entry, "fisheye|fish eye")
      && (gcv_node_is (entry->node, "true|false|yes|no")
          || (!isnan (entry->values[0])
              && (g_str_has_suffix (entry->stem->str, "eye ")
                  || gcv_entry_says (entry, "eye model "))));
}

gboolean
gcv_find_model (GcvReading *reading, GArray *entries, gint side, const GcvEntry *terms,
    gboolean *stated, GError **error)
{
  GcvLens *lens = &reading->cameras[side].lens;

  /* Stereolabs marks a fisheye's terms with _FE. */
  *stated = terms && gcv_entry_says (terms, " fe |fisheye");
  if (*stated)
    lens->model = GCV_LENS_FISHEYE;

  GCV_FOR_ENTRIES (entry, entries)
  {
    if (!is_about (entry, side) || entry->kind)
      continue;
    if (is_fisheye_flag (entry)) {
      *stated = TRUE;
      if (entry->values[0] != 0 && !gcv_node_is (entry->node, "false|no"))
        lens->model = GCV_LENS_FISHEYE;
    } else if (gcv_entry_says (entry, "model| type | lens ")
        && !read_model_name (reading, entry, side, terms, stated, error)) {
      return FALSE;
    }
  }
  return TRUE;
}

/* A pair, NumPy's shape with its channels, a tuple that OpenCV has padded to a cv::Scalar, or a
 * width whose height has the same name. */
static gboolean
get_size (const GcvEntry *entry, GHashTable *scalars, gdouble size[2])
{
  g_autoptr (GString) other = g_string_new (entry->words);

  memcpy (size, entry->values, 2 * sizeof *size);
  if (entry->count == 2 || (entry->count == 3 && entry->values[2] <= 4)
      || (entry->count == 4 && entry->values[2] == 0 && entry->values[3] == 0))
    return !entry->kind;
  if (entry->count != 1
      || g_string_replace (other, "width", "height", 0) + g_string_replace (other, " w ", " h ", 0)
          == 0)
    return FALSE;

  const GcvEntry *height = g_hash_table_lookup (scalars, other->str);
  size[1] = height ? height->values[0] : 0;
  return height != NULL;
}

gboolean
gcv_find_size (GcvReading *reading, GArray *entries, gint side, GError **error)
{
  static const gchar *const plain_names[]
      = { " size ", " image size ", " width ", " image width ", NULL };
  g_autoptr (GHashTable) scalars = g_hash_table_new (g_str_hash, g_str_equal);
  GcvRigCamera *camera = &reading->cameras[side];
  const GcvEntry *best = NULL;
  gdouble best_size[2] = { 0 }, least = INFINITY;
  gboolean doubtful = FALSE;

  GCV_FOR_ENTRIES (entry, entries)
  if (entry->count == 1)
    g_hash_table_insert (scalars, entry->words, entry);
  GCV_FOR_ENTRIES (entry, entries)
  {
    gdouble size[2];

    if (!get_size (entry, scalars, size) || !(MAX (size[0], size[1]) >= MIN_PICTURE_SIDE))
      continue;

    /* The plain names count however badly they fit, for the checks to say what is wrong. */
    const gboolean plain = g_strv_contains (plain_names, entry->stem->str);
    const gboolean named = entry->count == 1 || gcv_entry_says (entry, "size|shape| res| dim");
    const gdouble misfit = MIN (gcv_least_misfit (&camera->lens.pinhole, size[0], size[1]), 1);
    const gdouble score = misfit + !plain + !named + 4 * !is_about (entry, side)
        + 2 * (entry->rank == GCV_RANK_DERIVED || gcv_entry_says (entry, " rect| roi"));

    if (score < least
        && (plain
            || (misfit < (named ? MISFIT_OF_NAMED : MISFIT_OF_UNNAMED) && size[0] == floor (size[0])
                && size[1] == floor (size[1])))) {
      best = entry;
      least = score;
      doubtful = !plain && misfit >= MISFIT_OF_UNNAMED;
      memcpy (best_size, size, sizeof size);
    }
  }
  if (!best || reading->size_given)
    return TRUE;
  if (doubtful && side == 0)
    gcv_warn (reading, best->node,
        "is taken for the picture's size, but %gx%g fits the principal point poorly. Set "
        "calibration-size to the size that the calibration was made at",
        best_size[0], best_size[1]);
  return gcv_set_size (best->node, best_size, camera, error);
}

/* In the last word of a longer name, as in baseline_mm; or 0. */
static gdouble
unit_in_name (const GcvEntry *entry)
{
  g_autofree gchar *name = g_strstrip (g_strdup (entry->stem->str));
  const gchar *last = strrchr (name, ' ');

  return last ? gcv_unit_from_name (last + 1) : 0;
}

static gdouble
unit_by_baseline (gdouble metres, gdouble length)
{
  static const gdouble units[] = { 1, 0.0254, 0.01, 0.001 };

  for (gsize i = 0; i < G_N_ELEMENTS (units); i++)
    if (fabs (length * units[i] - metres) < UNIT_TOLERANCE * metres)
      return units[i];
  return 0;
}

void
gcv_find_unit (GcvReading *reading, GArray *entries, const GcvEntry *translation)
{
  const gdouble length = gcv_get_baseline (reading->cameras);
  gdouble by_baseline = 0, by_key = 0;

  GCV_FOR_ENTRIES (entry, entries)
  {
    if (entry->count != 1 || entry->rank == GCV_RANK_DERIVED)
      continue;
    if (gcv_entry_says (entry, " unit") && !gcv_entry_says (entry, " square| board| pattern")) {
      g_autofree gchar *name = gcv_split_words (entry->node->text->str);
      by_key = by_key ? by_key : gcv_unit_from_name (g_strstrip (name));
    }

    const gdouble own = unit_in_name (entry), stated = fabs (entry->values[0]) * (own ? own : 1);
    g_autofree gchar *name = gcv_split_words (entry->node->key);
    g_autofree gchar *plain = g_strconcat (
        " baseline", own ? g_strrstr_len (name, (gssize) strlen (name) - 1, " ") : " ", NULL);
    if (g_strcmp0 (name, plain) != 0 || !(stated > 0))
      continue;

    /* A baseline with no unit in its name may still be in another one than T. */
    const gdouble unit = unit_by_baseline (stated, length);
    if (!unit && (own || !unit_by_baseline (length, stated)))
      gcv_compare_baseline (reading, entry->node, entry->values[0]);
    by_baseline = own && unit ? unit : by_baseline;
  }
  reading->unit = unit_in_name (translation);
  if (reading->unit == 0)
    reading->unit = by_baseline ? by_baseline : by_key;
}
