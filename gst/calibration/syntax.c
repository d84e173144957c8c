#include "calibration/syntax.h"

#include <string.h>

#include "calibration/yaml.h"

static gboolean
fail_to_parse (const GcvNode *root, const gchar *syntax, const gchar *reason, GError **error)
{
  return gcv_node_fail (
      root, error, "is damaged or of no known kind: as %s, %.200s. Correct it", syntax, reason);
}

static gboolean
matches (const gchar *text, const gchar *pattern)
{
  return g_regex_match_simple (pattern, text, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

static gchar *
replace (const gchar *text, const gchar *pattern, const gchar *replacement)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);

  return g_regex_replace_literal (regex, text, -1, 0, replacement, 0, NULL);
}

typedef struct {
  GcvNode *node;
  gint depth;
} XmlReader;

/* The outermost element is the root. OpenCV names the items of a list "_". */
static void
start_element (GMarkupParseContext *context, const gchar *name, const gchar **attributes,
    const gchar **values, gpointer data, GError **error)
{
  XmlReader *reader = data;

  if (++reader->depth > GCV_MAX_NESTING)
    gcv_document_fail_too_deep (reader->node->document, error);
  else if (reader->depth > 1 && g_str_equal (name, "_"))
    reader->node = gcv_node_append (reader->node);
  else if (reader->depth > 1)
    reader->node = gcv_node_add (reader->node, name);
}

static void
end_element (GMarkupParseContext *context, const gchar *name, gpointer data, GError **error)
{
  XmlReader *reader = data;

  if (reader->depth-- > 1)
    reader->node = reader->node->parent;
}

static void
add_text (
    GMarkupParseContext *context, const gchar *text, gsize length, gpointer data, GError **error)
{
  g_string_append_len (((XmlReader *) data)->node->text, text, (gssize) length);
}

static gboolean
parse_xml (GcvNode *root, const gchar *text, GError **error)
{
  static const GMarkupParser parser = { start_element, end_element, add_text, NULL, NULL };
  XmlReader reader = { root, 0 };
  g_autoptr (GMarkupParseContext) context
      = g_markup_parse_context_new (&parser, G_MARKUP_TREAT_CDATA_AS_TEXT, &reader, NULL);
  g_autoptr (GError) cause = NULL;

  if (g_markup_parse_context_parse (context, text, -1, &cause)) {
    if (g_markup_parse_context_end_parse (context, &cause))
      return TRUE;
    if (!g_str_has_suffix (text, "</opencv_storage>"))
      return gcv_document_fail_cut_off (root->document, error);
  }
  if (cause->domain == G_MARKUP_ERROR)
    return fail_to_parse (root, "XML", cause->message, error);
  g_propagate_error (error, g_steal_pointer (&cause));
  return FALSE;
}

/* Keys before any group, as in Middlebury's files, belong to the root. */
static gboolean
parse_key_file (GcvNode *root, const gchar *uncommented, GError **error)
{
  g_autofree gchar *text = g_strconcat ("[.]\n", uncommented, NULL);
  g_autoptr (GKeyFile) file = g_key_file_new ();
  g_autoptr (GError) cause = NULL;

  if (!g_key_file_load_from_data (file, text, -1, G_KEY_FILE_NONE, &cause))
    return fail_to_parse (root, "key=value lines", cause->message, error);

  g_auto (GStrv) groups = g_key_file_get_groups (file, NULL);
  for (gchar **group = groups; *group; group++) {
    GcvNode *parent = group == groups ? root : gcv_node_add (root, *group);
    g_auto (GStrv) keys = g_key_file_get_keys (file, *group, NULL, NULL);

    for (gchar **key = keys; *key; key++) {
      g_autofree gchar *value = g_key_file_get_value (file, *group, *key, NULL);
      g_string_assign (gcv_node_add (parent, *key)->text, value);
    }
  }
  return TRUE;
}

/* A line with a key, and then lines of numbers. Each camera begins with the section [image]. */
static void
parse_ost (GcvDocument *document, const gchar *uncommented)
{
  g_auto (GStrv) lines = g_strsplit (uncommented, "\n", -1);
  GcvNode *record = document->root, *node = record;

  for (gchar **line = lines; *line; line++) {
    if (g_str_equal (g_strstrip (*line), "[image]") && gcv_node_find (record, "[image]"))
      record = gcv_document_add_record (document);
    if (**line == '[' || g_ascii_isalpha (**line))
      node = gcv_node_add (record, g_strdelimit (*line, " ", '_'));
    else if (**line)
      gcv_node_add_text (node, *line);
  }
}

gboolean
gcv_parse_text (GcvDocument *document, const gchar *saved, GError **error)
{
  /* Text from a web page has no-break spaces, and OpenCV allows comments in its JSON. */
  g_autofree gchar *lines = replace (saved, "\\r\\n?", "\n");
  g_autofree gchar *text = replace (lines, "\\xc2\\xa0|^[ \t]*+//.*", " ");

  if (text[strspn (text, " \t\n")] == '<')
    return parse_xml (document->root, text, error);

  /* A semicolon starts a comment too, except between the rows of a Middlebury matrix. */
  g_autofree gchar *uncommented = replace (text, "\\[[^][\n]*+\\](*SKIP)(*FAIL)|[#;].*", "");
  if (matches (uncommented, "^[ \t]*+\\[image\\]\\s++width\\s++\\d")) {
    parse_ost (document, uncommented);
    return TRUE;
  }
  if (matches (uncommented, "\\A\\s*+(\\[\\w++\\]|\\w++[ \t]*+=)"))
    return parse_key_file (document->root, uncommented, error);

  /* OpenCV's dialect has the directive "%YAML:1.0", and allows stray tabs and "key:value".
   * Some of KITTI's keys have no colon. */
  g_autofree gchar *plain = replace (text, "^%.*|^[ \t]++(?=#|$)", "");
  g_autofree gchar *spaced
      = replace (plain, "^ *+[\\w.]++\\K:(?=\\S)|^[A-Z]\\w*+\\K (?=-?\\d)", ": ");
  return gcv_parse_yaml (document, spaced, error);
}
