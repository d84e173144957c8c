#include "calibration/yaml.h"

#include <yaml.h>

/* Each may have a long list read once more. Further ones are unusable values. */
#define MAX_ALIASES 64

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (yaml_parser_t, yaml_parser_delete)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (yaml_event_t, yaml_event_delete)

typedef struct {
  GcvNode *node;
  gboolean is_mapping;
  /* In a mapping, the node of the key that awaits its value. */
  GcvNode *pending;
} Level;

typedef struct {
  GcvDocument *document;
  Level levels[GCV_MAX_NESTING];
  gint depth, aliases;
  GTree *anchors;
} Reader;

static gint
compare_anchors (gconstpointer a, gconstpointer b, gpointer unused)
{
  return strcmp (a, b);
}

static Level *
current_level (Reader *reader)
{
  return reader->depth > 0 ? &reader->levels[reader->depth - 1] : NULL;
}

/* OpenCV appends to a file in further YAML documents, but those of a ROS dump are messages. */
static GcvNode *
begin_document (GcvDocument *document)
{
  return gcv_node_find (document->root, "binning_x") ? gcv_document_add_record (document)
                                                     : document->root;
}

/* The node that the next value belongs to. The scalars of nested lists are flattened into one. */
static GcvNode *
take_target (Reader *reader, const yaml_char_t *anchor, gboolean for_mapping)
{
  Level *level = current_level (reader);

  if (!level)
    return begin_document (reader->document);
  if (!level->is_mapping)
    return for_mapping ? gcv_node_append (level->node) : level->node;

  GcvNode *target
      = level->pending ? g_steal_pointer (&level->pending) : gcv_node_add (level->node, "");
  if (anchor)
    g_tree_replace (reader->anchors, g_strdup ((const gchar *) anchor), target);
  return target;
}

static void
read_scalar (Reader *reader, const yaml_event_t *event)
{
  Level *level = current_level (reader);
  const gchar *value = (const gchar *) event->data.scalar.value;

  if (level && level->is_mapping && !level->pending)
    level->pending = gcv_node_add (level->node, value);
  else if (level || *value)
    gcv_node_add_text (take_target (reader, event->data.scalar.anchor, FALSE), value);
}

/* Python writes a list that two keys share as an alias. It is linked, so that nothing can grow. */
static void
read_alias (Reader *reader, const yaml_event_t *event)
{
  const gboolean is_value = reader->depth > 0 && current_level (reader)->pending;
  const GcvNode *source = g_tree_lookup (reader->anchors, event->data.alias.anchor);
  GcvNode *target = take_target (reader, NULL, FALSE);

  if (is_value && source && reader->aliases++ < MAX_ALIASES)
    gcv_node_make_alias (target, source);
  else
    gcv_node_add_text (target, "*");
}

static gboolean
open_collection (Reader *reader, const yaml_event_t *event, GError **error)
{
  const gboolean mapping = event->type == YAML_MAPPING_START_EVENT;
  const gchar *tag
      = (const gchar *) (mapping ? event->data.mapping_start.tag : event->data.sequence_start.tag);
  GcvNode *node = take_target (reader,
      mapping ? event->data.mapping_start.anchor : event->data.sequence_start.anchor, mapping);

  if (reader->depth == GCV_MAX_NESTING)
    return gcv_document_fail_too_deep (reader->document, error);
  if (tag && strstr (tag, "python/object/apply") && !reader->document->pickle)
    reader->document->pickle = node;
  reader->levels[reader->depth++] = (Level){ node, mapping, NULL };
  return TRUE;
}

static gboolean
fail (const GcvDocument *document, const yaml_parser_t *parser, const gchar *text, GError **error)
{
  const gsize length = g_utf8_strlen (text, -1);
  const gboolean at_end = parser->problem_mark.index + document->ends_in_line >= length;

  /* A bracket or a quote that was lost long ago is also missed only at the end. */
  if (at_end && !g_str_has_suffix (text, "\n}")
      && (parser->error == YAML_PARSER_ERROR || document->ends_in_line
          || parser->context_mark.index + 1 == length))
    return gcv_document_fail_cut_off (document, error);
  if (parser->error == YAML_READER_ERROR)
    return gcv_document_fail_not_text (document, error);
  return gcv_node_fail (document->root, error,
      "is damaged or of no known kind: as YAML or JSON, line %zu: %s. Correct it",
      (at_end ? parser->context_mark.line : parser->problem_mark.line) + 1, parser->problem);
}

gboolean
gcv_parse_yaml (GcvDocument *document, const gchar *text, GError **error)
{
  g_autoptr (GTree) anchors = g_tree_new_full (compare_anchors, NULL, g_free, NULL);
  g_auto (yaml_parser_t) parser;
  Reader reader = { .document = document, .anchors = anchors };

  yaml_parser_initialize (&parser);
  yaml_parser_set_input_string (&parser, (const guchar *) text, strlen (text));
  for (;;) {
    g_auto (yaml_event_t) event;

    /* Ctrl-C ends a dump anywhere, and one whole message is enough. */
    if (!yaml_parser_parse (&parser, &event))
      return document->records->len > 1 || fail (document, &parser, text, error);

    if (event.type == YAML_MAPPING_START_EVENT || event.type == YAML_SEQUENCE_START_EVENT) {
      if (!open_collection (&reader, &event, error))
        return FALSE;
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
