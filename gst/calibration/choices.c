#include "calibration/choices.h"

#include <string.h>

#include "calibration/roles.h"

static gboolean
parse_two_numbers (const gchar *text, const gchar *pattern, gint *first, gint *second)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  if (!g_regex_match (regex, text, 0, &match))
    return FALSE;
  for (gint i = 0; i < 2; i++) {
    g_autofree gchar *digits = g_match_info_fetch (match, i + 1);
    *(i == 0 ? first : second) = (gint) g_ascii_strtoll (digits, NULL, 10);
  }
  return TRUE;
}

static gboolean
parse_key (gchar *item, GcvReading *reading)
{
  gchar *equals = strchr (item, '=');

  if (!equals)
    return FALSE;
  *equals = '\0';

  const gchar *role = gcv_role_canonical_name (g_strstrip (item)), *value = g_strstrip (equals + 1);
  if (g_ascii_strcasecmp (item, "lens") == 0) {
    reading->lens_given = TRUE;
    reading->given_lens = g_str_equal (value, "fisheye") ? GCV_LENS_FISHEYE : GCV_LENS_PINHOLE;
    return g_str_equal (value, "fisheye") || g_str_equal (value, "pinhole");
  }
  if (!reading->keys)
    reading->keys = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);
  return role && *value && g_hash_table_insert (reading->keys, (gpointer) role, g_strdup (value));
}

static gboolean
parse_keys (const gchar *text, GcvReading *reading, GError **error)
{
  g_auto (GStrv) items = g_strsplit (text, ",", -1);

  for (gchar **item = items; *item; item++)
    if (*g_strstrip (*item) && !parse_key (*item, reading))
      return gcv_fail (error, GCV_ERROR_SETTINGS,
          "calibration-keys is \"%s\", but must be like K1=mtx_a,K2=mtx_b. It may name K1, K2, D1, "
          "D2, R, T, R1, R2, P1, P2, xi1 and xi2, each once, and have lens=fisheye or lens=pinhole",
          text);
  return TRUE;
}

gboolean
gcv_parse_choices (const GcvCalibrationParams *params, GcvReading *reading, GError **error)
{
  if (params->size
      && !parse_two_numbers (params->size, "^ *([1-9]\\d{0,4}) *x *([1-9]\\d{0,4}) *$",
          &reading->width, &reading->height))
    return gcv_fail (error, GCV_ERROR_SETTINGS,
        "calibration-size is \"%s\", but must be one view's size, such as 1280x720", params->size);
  if (params->cameras
      && (!parse_two_numbers (params->cameras, "^ *(?:cam)?(\\d{1,3}) *, *(?:cam)?(\\d{1,3}) *$",
              &reading->numbers[0], &reading->numbers[1])
          || reading->numbers[0] == reading->numbers[1]))
    return gcv_fail (error, GCV_ERROR_SETTINGS,
        "calibration-cameras is \"%s\", but must be two cameras' numbers, such as 2,3",
        params->cameras);
  reading->size_given = params->size != NULL;
  reading->numbers_given = params->cameras != NULL;
  return !params->keys || parse_keys (params->keys, reading, error);
}

gdouble
gcv_parse_unit (const gchar *text, GError **error)
{
  g_autofree gchar *stripped = g_strstrip (g_strdup (text));
  gchar *name = NULL;
  const gdouble count = g_ascii_isalpha (*stripped) ? 1 : g_ascii_strtod (stripped, &name);

  name = name ? g_strchug (name) : stripped;

  const gdouble metres = *name ? gcv_unit_from_name (name) : 1;
  if (metres > 0 && count > 1e-9 && count < 1e9)
    return count * metres;
  return gcv_fail (error, GCV_ERROR_SETTINGS,
      "calibration-unit is \"%s\", but must be m, cm, mm, in, or a length such as 24.5mm", text);
}
