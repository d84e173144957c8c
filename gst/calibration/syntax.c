#include "calibration/syntax.h"

#include <yaml.h>

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (yaml_parser_t, yaml_parser_delete)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (yaml_event_t, yaml_event_delete)

static gboolean
fail_to_parse (const GcvNode *root, const gchar *syntax, const gchar *reason, GError **error)
{
  return gcv_node_fail (root, error,
      "is cut off, damaged or no calibration: as %s, %.200s. Copy it again, or correct it", syntax,
      reason);
}

static gboolean
fail_too_deep (const GcvNode *root, GError **error)
{
  return gcv_node_fail (root, error,
      "is nested over %d deep, the limit. Save the cameras' parameters alone", GCV_MAX_NESTING);
}

static gchar *
replace (const gchar *text, const gchar *pattern, const gchar *replacement)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);

  return g_regex_replace_literal (regex, text, -1, 0, replacement, 0, NULL);
}

typedef struct {
  GcvNode *node;
  gboolean is_mapping;
  /* In a mapping, the node of the key that awaits its value. */
  GcvNode *pending;
} YamlLevel;

typedef struct {
  GcvNode *root;
  YamlLevel levels[GCV_MAX_NESTING];
  gint depth;
  GTree *anchors;
} YamlReader;

static gint
compare_anchors (gconstpointer a, gconstpointer b, gpointer unused)
{
  return strcmp (a, b);
}

/* The node that the next value belongs to. Nested lists are flattened into one. */
static GcvNode *
take_target (YamlReader *reader, const yaml_char_t *anchor)
{
  YamlLevel *level = reader->depth > 0 ? &reader->levels[reader->depth - 1] : NULL;
  GcvNode *target = !level ? reader->root : level->node;

  if (level && level->is_mapping)
    target = level->pending ? g_steal_pointer (&level->pending) : gcv_node_add (target, "");
  if (anchor && level && level->is_mapping)
    g_tree_replace (reader->anchors, g_strdup ((const gchar *) anchor), target);
  return target;
}

static void
read_scalar (YamlReader *reader, const yaml_event_t *event)
{
  YamlLevel *level = reader->depth > 0 ? &reader->levels[reader->depth - 1] : NULL;
  const gchar *value = (const gchar *) event->data.scalar.value;

  if (level && level->is_mapping && !level->pending) {
    level->pending = gcv_node_add (level->node, value);
    return;
  }

  GString *text = take_target (reader, event->data.scalar.anchor)->text;
  g_string_append (text->len > 0 ? g_string_append_c (text, ' ') : text, value);
}

/* Python writes a list that two keys share as an alias. It is linked, so that nothing can grow. */
static void
read_alias (YamlReader *reader, const yaml_event_t *event)
{
  const gboolean is_value = reader->depth > 0 && reader->levels[reader->depth - 1].pending;
  GcvNode *source = g_tree_lookup (reader->anchors, event->data.alias.anchor);
  GcvNode *target = take_target (reader, NULL);

  if (is_value && source && !target->repeated)
    g_tree_replace (target->parent->children, target->key, source);
  else
    g_string_append (target->text, " *");
}

static gboolean
parse_yaml (GcvNode *root, const gchar *original, GError **error)
{
  /* OpenCV's dialect has the directive "%YAML:1.0", and allows stray tabs and "key:value". */
  g_autofree gchar *plain = replace (original, "^%.*|^[ \t]++(?=#|\r|$)", "");
  g_autofree gchar *text = replace (plain, "^ *+[\\w.]++\\K:(?=\\S)", ": ");
  g_autoptr (GTree) anchors = g_tree_new_full (compare_anchors, NULL, g_free, NULL);
  g_auto (yaml_parser_t) parser;
  YamlReader reader = { .root = root, .anchors = anchors };

  yaml_parser_initialize (&parser);
  yaml_parser_set_input_string (&parser, (const guchar *) text, strlen (text));
  for (;;) {
    g_auto (yaml_event_t) event;

    if (!yaml_parser_parse (&parser, &event)) {
      g_autofree gchar *reason
          = g_strdup_printf ("line %zu: %s", parser.problem_mark.line + 1, parser.problem);
      return fail_to_parse (root, "YAML", reason, error);
    }

    const gboolean mapping = event.type == YAML_MAPPING_START_EVENT;
    if (mapping || event.type == YAML_SEQUENCE_START_EVENT) {
      GcvNode *node = take_target (
          &reader, mapping ? event.data.mapping_start.anchor : event.data.sequence_start.anchor);

      if (reader.depth == GCV_MAX_NESTING)
        return fail_too_deep (root, error);
      reader.levels[reader.depth++] = (YamlLevel){ node, mapping, NULL };
    } else if (event.type == YAML_MAPPING_END_EVENT || event.type == YAML_SEQUENCE_END_EVENT) {
      reader.depth--;
    } else if (event.type == YAML_SCALAR_EVENT) {
      read_scalar (&reader, &event);
    } else if (event.type == YAML_ALIAS_EVENT) {
      read_alias (&reader, &event);
    } else if (event.type == YAML_STREAM_END_EVENT) {
      return TRUE;
    }
  }
}

typedef struct {
  GcvNode *node;
  gint depth;
} XmlReader;

/* The outermost element is the root. */
static void
start_element (GMarkupParseContext *context, const gchar *name, const gchar **attributes,
    const gchar **values, gpointer data, GError **error)
{
  XmlReader *reader = data;

  if (++reader->depth > GCV_MAX_NESTING)
    fail_too_deep (reader->node->document->root, error);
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

  if (g_markup_parse_context_parse (context, text, -1, &cause)
      && g_markup_parse_context_end_parse (context, &cause))
    return TRUE;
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

gboolean
gcv_parse_text (GcvNode *root, const gchar *text, GError **error)
{
  if (text[strspn (text, " \t\r\n")] == '<')
    return parse_xml (root, text, error);

  /* A semicolon starts a comment too, except between the rows of a Middlebury matrix. */
  g_autofree gchar *uncommented = replace (text, "\\[[^][\n]*+\\](*SKIP)(*FAIL)|[#;].*", "");
  if (g_regex_match_simple ("\\A\\s*+(\\[\\w++\\]|\\w++[ \t]*+=)", uncommented, G_REGEX_RAW, 0))
    return parse_key_file (root, uncommented, error);
  return parse_yaml (root, text, error);
}
