/* NumPy's archives, made here from the arrays of the sample and one more. */
#include "calibration/numpy.h"

#include <zip.h>

#include "calibration/samples.h"
#include "support/testing.h"

static GString *
new_array (const gchar *type, const gchar *shape, const void *data, gsize size)
{
  g_autofree gchar *header
      = g_strdup_printf ("{'descr': '%s', 'fortran_order': False, 'shape': (%s), }\n", type, shape);
  GString *array = g_string_new_len (GCV_NPY_MAGIC "\1\0\0\0", 10);

  array->str[8] = (gchar) strlen (header);
  return g_string_append_len (g_string_append (array, header), data, (gssize) size);
}

/* Further copies get a number before their name. */
static GcvCalibrationParams
with_member (const gchar *name, const GString *array, gint copies)
{
  g_autoptr (GString) bytes = sample_text (NUMPY, 0);
  const GcvCalibrationParams settings = edited_settings (NUMPY, 0, bytes);
  zip_t *archive = zip_open (settings.path, 0, NULL);

  for (gint i = 0; i < copies; i++) {
    g_autofree gchar *numbered = g_strdup_printf ("%.0d%s", i, name);
    zip_source_t *source = zip_source_buffer (archive, array->str, array->len, 0);

    g_assert_cmpint (zip_file_add (archive, numbered, source, ZIP_FL_OVERWRITE), >=, 0);
  }
  g_assert_cmpint (zip_close (archive), ==, 0);
  return settings;
}

static void
test_pickles (void)
{
  /* Evaluating it would end the process. */
  static const gchar pickle[] = "cos\nabort\n(tR.";
  g_autoptr (GString) array = new_array ("|O", "", pickle, sizeof pickle);

  assert_refused (with_member ("mtxR.npy", array, 1), "edited", "mtxR is a Python pickle", "savez");
  assert_same_rig (rectification_of (with_member ("notes.npy", array, 1)),
      rectification_of (sample_settings (NUMPY)));
}

/* A table of 16 MiB that is damaged near its end shows that it is not unpacked. */
static void
test_tables_are_skipped (void)
{
  const gsize size = 16 << 20;
  g_autofree gchar *zeros = g_malloc0 (size);
  g_autoptr (GString) array = new_array ("<f4", "2048, 2048", zeros, size);
  g_autofree gchar *text = NULL;
  gsize length = 0, directory = 0;

  assert_ok (
      g_file_get_contents (with_member ("table.npy", array, 1).path, &text, &length, &error));
  while (memcmp (text + directory, "PK\1\2", 4) != 0)
    directory++;
  memset (text + directory - 200, 0xff, 100);

  g_autoptr (GString) bytes = g_string_new_len (text, (gssize) length);
  assert_same_rig (rectification_of (edited_settings (NUMPY, 0, bytes)),
      rectification_of (sample_settings (NUMPY)));
}

static void
test_too_many_arrays (void)
{
  g_autoptr (GString) array = new_array ("|u1", "", "\1", 1);

  assert_refused (
      with_member ("a.npy", array, GCV_MAX_ARRAYS), "edited", "over 1000 arrays", "alone");
}

static void
test_types (void)
{
  g_autoptr (GString) size = new_array (">u2", "2,", "\2\240\1\170", 4);
  g_autoptr (GString) unit = new_array ("<U2", "", "c\0\0\0m\0\0\0", 8);
  g_autoptr (GString) shift = new_array ("<i2", "3,", "\377\377\0\0\0\0", 6);
  g_autoptr (GcvCalibration) sized = calibration_of (with_member ("image_size.npy", size, 1));

  assert_warns (sized, NULL);
  g_assert_cmpfloat_with_epsilon (
      rectification_of (with_member ("unit.npy", unit, 1)).camera.baseline, 0.0012, 1e-6);
  g_assert_cmpfloat (rectification_of (with_member ("T.npy", shift, 1)).camera.baseline, ==, 1);
}

/* The checksums are right, so the damage reaches the reader of arrays. */
static void
test_damaged_headers (void)
{
  static const gchar *const types[] = { "<f8", ">f4", "<i8", "|b1", "<U9", "|S3", "<f0", "<i99" };
  static const gchar letters[] = "0123456789<>fiuUSOT'(,: \0\2\377";
  const gdouble shift[3] = { -0.12, 0.0005, 0.001 };

  for (gint i = 0; i < random_cases (300); i++) {
    g_autoptr (GRand) random = case_random (i);
    g_autoptr (GString) array
        = new_array (types[i % G_N_ELEMENTS (types)], "3, 1", shift, sizeof shift);
    g_autoptr (GError) error = NULL;

    if (g_rand_boolean (random))
      memcpy (strstr (array->str + 10, "False"), "True ", 5 * sizeof (gchar));
    for (gint count = between (random, 0, 3); count > 0; count--)
      array->str[between (random, 6, (gint) array->len - 1)]
          = letters[between (random, 0, sizeof letters - 1)];
    g_string_truncate (array, PICK (random, 999, 999, between (random, 0, (gint) array->len)));

    g_autoptr (GcvCalibration) calibration = load (with_member ("T.npy", array, 1), &error);
    if (calibration)
      g_assert_cmpfloat (gcv_calibration_get_camera (calibration)->baseline, >, 0);
    else
      assert_says (error->message, "edited");
  }
}

void
add_numpy_tests (void)
{
  g_test_add_func ("/calibration/numpy/pickles", test_pickles);
  g_test_add_func ("/calibration/numpy/tables-are-skipped", test_tables_are_skipped);
  g_test_add_func ("/calibration/numpy/too-many-arrays", test_too_many_arrays);
  g_test_add_func ("/calibration/numpy/types", test_types);
  g_test_add_func ("/calibration/numpy/damaged-headers", test_damaged_headers);
}
