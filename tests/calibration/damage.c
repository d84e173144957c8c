/* Damaged calibration files must neither crash the readers nor be misread in silence. */
#include <math.h>

#include "calibration/samples.h"
#include "support/testing.h"

/* Enough to tell the syntax, and to be past XML's declaration. */
#define PROLOGUE_SIZE 24

#define FOR_SAMPLE_FILES(sample, file) \
  for (gint sample = 0; sample < N_SAMPLES; sample++) \
    for (gint file = 0; file < 2 && samples[sample].names[file]; file++)

/* Whether the file is refused, warned of, or read as the @whole one is. */
static gboolean
is_harmless (GcvCalibrationParams settings, const GcvCalibration *whole, GError **error)
{
  g_autoptr (GcvCalibration) damaged = load (settings, error);

  return !damaged || g_strv_length (damaged->warnings) > g_strv_length (whole->warnings)
      || is_same_rig (damaged->rectification, whole->rectification);
}

/* Nothing shows that a number has lost digits, where no bracket has to follow it. */
static void
test_every_cut (void)
{
  const gint step = 1000 / random_cases (1000);

  FOR_SAMPLE_FILES (sample, file)
  {
    g_autoptr (GcvCalibration) whole = calibration_of (sample_settings (sample));
    g_autoptr (GString) text = sample_text (sample, file);

    for (gssize size = (gssize) text->len - 1; size >= 0; size -= step) {
      const gchar cut = text->str[size];
      g_autoptr (GError) error = NULL;

      g_string_truncate (text, size);
      if (!is_harmless (edited_settings (sample, file, text), whole, &error)
          && !g_ascii_isdigit (cut) && cut != '.')
        g_error ("%s is misread at %zu bytes", samples[sample].names[file], text->len);
      if (error && text->len > PROLOGUE_SIZE
          && (sample == NUMPY || sample == OPENCV_XML || *text->str == '{'))
        assert_says (error->message, "edited is cut off");
      else if (error)
        assert_says (error->message, "edited");
    }
  }
}

static void
test_every_lost_line (void)
{
  FOR_SAMPLE_FILES (sample, file)
  {
    g_autoptr (GcvCalibration) whole = calibration_of (sample_settings (sample));
    g_autoptr (GString) lines = sample_text (sample, file);

    for (const gchar *line = lines->str, *end;
         sample != NUMPY && (end = strchr (line, '\n')) && end[1]; line = end + 1) {
      g_autoptr (GString) text
          = g_string_append (g_string_new_len (lines->str, line - lines->str), end + 1);
      g_autoptr (GError) error = NULL;
      /* ZED's older files have no TY and TZ, and a distortion may have 4 terms. */
      const gboolean optional = g_str_has_prefix (line, "TY=") || g_str_has_prefix (line, "TZ=")
          || (sample == ROS_ECHO && *line == '-');

      if (!is_harmless (edited_settings (sample, file, text), whole, &error) && !optional)
        g_error ("%s is misread without %.20s", samples[sample].names[file], line);
      if (error && strstr (error->message, "cut off"))
        g_error ("%s is called cut off without %.20s", samples[sample].names[file], line);
    }
  }
}

static void
mutate (GRand *random, GString *text)
{
  static const gchar *const pieces[] = { "[", "]", "{", "}", ": ", "\n", "- ", "? ", "&a ", "*a",
    "*id001", "<a>", "</a>", "<!--", "=", "#", ";", "\"", "-", "0", "9999999", "e9", "e-300", "nan",
    "\xff", "---\n", "!!", "[.]\n", "data: " };
  const gint at = between (random, 0, (gint) text->len), longest = PICK (random, 2, 60);
  const gint length = between (random, 0, MIN (longest, (gint) text->len - at));

  switch (between (random, 0, 3)) {
    case 0:
      g_string_erase (text, at, length);
      break;
    case 1:
      g_string_insert_len (text, between (random, 0, (gint) text->len), text->str + at, length);
      break;
    case 2:
      g_string_insert_c (text, at, (gchar) between (random, 0, 255));
      break;
    default:
      g_string_insert (text, at, pieces[between (random, 0, G_N_ELEMENTS (pieces) - 1)]);
  }
}

static void
assert_sound_or_refused (GcvCalibrationParams settings)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GcvCalibration) calibration = load (settings, &error);

  if (calibration) {
    const GcvCamera *camera = gcv_calibration_get_camera (calibration);

    g_assert_true (camera->focal_x > 0 && camera->baseline > 0);
    g_assert_true (isfinite (camera->focal_x + camera->center_x + camera->center_y));
  } else {
    g_assert_true (g_utf8_validate (error->message, -1, NULL));
    assert_says (error->message, "calibration file /");
  }
}

static void
test_fuzz (void)
{
  for (gint i = 0; i < random_cases (5000); i++) {
    g_autoptr (GRand) random = case_random (i);
    const gint sample = i % N_SAMPLES, file = samples[sample].names[1] ? between (random, 0, 1) : 0;
    g_autoptr (GString) text = sample_text (sample, file);

    for (gint count = PICK (random, 1, 1, 3, 20); count > 0; count--)
      mutate (random, text);

    GcvCalibrationParams settings = edited_settings (sample, file, text);
    settings.alpha = PICK (random, -1, 0, 1);
    assert_sound_or_refused (settings);
  }
}

/* Its checksums cover the numbers. */
static void
test_flipped_bits_in_archive (void)
{
  g_autoptr (GcvCalibration) whole = calibration_of (sample_settings (NUMPY));

  for (gint i = 0; i < random_cases (500); i++) {
    g_autoptr (GRand) random = case_random (i);
    g_autoptr (GString) bytes = sample_text (NUMPY, 0);
    g_autoptr (GError) error = NULL;
    /* Between the marks of the first and the last record. */
    const gint at = between (random, 4, (gint) bytes->len - 23);

    bytes->str[at] = (gchar) (bytes->str[at] ^ 1 << between (random, 0, 7));
    g_assert_true (is_harmless (edited_settings (NUMPY, 0, bytes), whole, &error));
    g_assert_false (error && strstr (error->message, "cut off"));
  }
}

void
add_damage_tests (void)
{
  g_test_add_func ("/calibration/every-cut", test_every_cut);
  g_test_add_func ("/calibration/every-lost-line", test_every_lost_line);
  g_test_add_func ("/calibration/fuzz", test_fuzz);
  g_test_add_func ("/calibration/flipped-bits-in-archive", test_flipped_bits_in_archive);
}
