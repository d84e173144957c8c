#include "calibration/document.h"

#include <math.h>
#include <string.h>

#define SEPARATORS " \t\r\n[];\""
/* No calibration comes near it, and products of such numbers stay finite. */
#define MAX_MAGNITUDE 1e15
#define MAX_KEY_SHOWN 80
#define MAX_PATH_SHOWN 200

static gint
compare_keys (gconstpointer a, gconstpointer b)
{
  return g_ascii_strcasecmp (a, b);
}

static GcvNode *
new_node (GcvDocument *document, GcvNode *parent, const gchar *key)
{
  GcvNode *node = g_new (GcvNode, 1);

  *node = (GcvNode){ document, parent, g_strdup (key), g_string_new (NULL),
    .children = g_tree_new (compare_keys) };
  g_ptr_array_add (document->nodes, node);
  return node;
}

static void
free_contents (GcvNode *node)
{
  if (node->is_alias)
    return;
  g_string_free (node->text, TRUE);
  g_tree_unref (node->children);
}

static void
free_node (gpointer data)
{
  GcvNode *node = data;

  free_contents (node);
  g_free (node->key);
  g_free (node);
}

GcvNode *
gcv_node_add (GcvNode *parent, const gchar *key)
{
  GcvNode *node = new_node (parent->document, parent, key);

  node->repeated = g_tree_lookup (parent->children, key) != NULL;
  g_tree_replace (parent->children, node->key, node);
  return node;
}

GcvNode *
gcv_node_append (GcvNode *parent)
{
  g_autofree gchar *key = g_strdup_printf ("%d", g_tree_nnodes (parent->children));

  return gcv_node_add (parent, key);
}

void
gcv_node_add_text (GcvNode *node, const gchar *text)
{
  g_string_append (node->text->len > 0 ? g_string_append_c (node->text, ' ') : node->text, text);
}

void
gcv_node_make_alias (GcvNode *node, const GcvNode *source)
{
  free_contents (node);
  node->text = source->text;
  node->children = source->children;
  node->is_alias = TRUE;
}

GcvNode *
gcv_document_add_record (GcvDocument *document)
{
  GcvNode *record = new_node (document, NULL, "");

  g_ptr_array_add (document->records, record);
  return record;
}

GcvDocument *
gcv_document_new (const gchar *path)
{
  GcvDocument *document = g_new (GcvDocument, 1);

  *document = (GcvDocument){ g_strdup (path), .records = g_ptr_array_new (),
    .nodes = g_ptr_array_new_with_free_func (free_node) };
  document->root = gcv_document_add_record (document);
  return document;
}

void
gcv_document_free (GcvDocument *document)
{
  g_ptr_array_unref (document->records);
  g_ptr_array_unref (document->nodes);
  g_free (document->path);
  g_free (document);
}

gchar *
gcv_node_get_path (const GcvNode *node)
{
  GString *path = g_string_new (NULL);

  for (; node->parent && path->len < MAX_PATH_SHOWN; node = node->parent) {
    g_autofree gchar *key = g_strndup (node->key, MAX_KEY_SHOWN);

    g_string_prepend (path->len > 0 ? g_string_prepend_c (path, '/') : path, key);
  }
  return g_string_free (path, FALSE);
}

gchar *
gcv_node_describe (const GcvNode *node, const gchar *format, ...)
{
  g_autoptr (GString) message = g_string_new (NULL);
  g_autofree gchar *path = gcv_node_get_path (node);
  va_list args;

  if (node->parent)
    g_string_printf (message, "In the calibration file %s, %s ", node->document->path, path);
  else
    g_string_printf (message, "The calibration file %s ", node->document->path);

  va_start (args, format);
  g_string_append_vprintf (message, format, args);
  va_end (args);
  return g_utf8_make_valid (message->str, -1);
}

gboolean
gcv_fail_with (GcvPlace place, GError **error, gchar *message)
{
  gcv_fail_at (place, error, GCV_ERROR_SETTINGS, "%s", message);
  g_free (message);
  return FALSE;
}

gboolean
gcv_document_fail_cut_off (const GcvDocument *document, GError **error)
{
  return gcv_node_fail (document->root, error, "is cut off. Copy it again");
}

gboolean
gcv_document_fail_not_text (const GcvDocument *document, GError **error)
{
  return gcv_node_fail (document->root, error,
      "is not text, and of no known kind. Give the file that the calibration tool wrote");
}

gboolean
gcv_document_fail_too_deep (const GcvDocument *document, GError **error)
{
  return gcv_node_fail (document->root, error,
      "is nested over %d deep, the limit. Save the cameras' parameters alone", GCV_MAX_NESTING);
}

static const GcvNode *
last_node (const GcvDocument *document)
{
  return g_ptr_array_index (document->nodes, document->nodes->len - 1);
}

gboolean
gcv_document_is_cut_off (const GcvDocument *document)
{
  const GcvNode *last = last_node (document);

  /* OpenCV's matrices go on with their data. */
  if (g_str_equal (last->key, "dt") && last->text->len <= 1 && gcv_node_find (last->parent, "rows"))
    return !gcv_node_find (last->parent, "data");
  return document->ends_in_line && last->text->len == 0;
}

static const GcvNode *
find_any (const GcvNode *parent, const gchar *keys)
{
  g_auto (GStrv) paths = g_strsplit (keys, "|", -1);
  const GcvNode *node = NULL;

  for (gint i = 0; paths[i] && !node; i++) {
    g_auto (GStrv) steps = g_strsplit (paths[i], "/", -1);

    node = parent;
    for (gint j = 0; steps[j] && node; j++)
      node = g_tree_lookup (node->children, steps[j]);
  }
  return node;
}

const GcvNode *
gcv_node_find (const GcvNode *parent, const gchar *keys)
{
  return keys ? find_any (parent, keys) : parent;
}

const GcvNode *
gcv_node_find_item (const GcvNode *list, gint index)
{
  g_autofree gchar *key = g_strdup_printf ("%d", index);

  return gcv_node_find (list, key);
}

const GcvNode *
gcv_node_require (const GcvNode *parent, const gchar *keys, GError **error)
{
  g_return_val_if_fail (parent != NULL, NULL);

  const GcvNode *node = gcv_node_find (parent, keys);

  if (!keys)
    return parent;
  if (node && !node->repeated)
    return node;
  if (node)
    gcv_node_fail (node, error, "appears twice. Remove the outdated one");
  else if (gcv_document_is_cut_off (parent->document))
    gcv_document_fail_cut_off (parent->document, error);
  else
    gcv_node_fail (parent, error, "has no %.*s. Copy all of the file, or export it anew",
        (gint) strcspn (keys, "|"), keys);
  return NULL;
}

gboolean
gcv_node_is (const GcvNode *node, const gchar *names)
{
  if (!node)
    return FALSE;

  /* OpenCV's XML has quotes around its strings. */
  g_autofree gchar *text = g_ascii_strdown (node->text->str, -1);
  g_auto (GStrv) choices = g_strsplit (names, "|", -1);

  return g_strv_contains (
      (const gchar *const *) choices, g_strstrip (g_strdelimit (text, "\"", ' ')));
}

const GcvNode *
gcv_node_get_data (const GcvNode *node)
{
  return g_tree_nnodes (node->children) > 0 ? g_tree_lookup (node->children, "data") : node;
}

/* Points @unusable at the first word that is no number. */
static gint
scan (const GcvNode *data, gdouble *values, gint most, gchar **unusable)
{
  const gchar *word = data->text->str;
  /* A comma between two digits may be a decimal one, unless others plainly separate a list. */
  const gchar *separators
      = strstr (word, ", ") || strstr (word, "],") ? SEPARATORS "," : SEPARATORS;
  gint count = 0;

  for (; *(word += strspn (word, separators)); count++) {
    const gsize length = strcspn (word, separators);
    gchar *end = NULL;
    const gdouble value = g_ascii_strtod (word, &end);
    const gboolean usable = end == word + length && fabs (value) < MAX_MAGNITUDE;

    if (!usable && unusable && !*unusable)
      *unusable = g_strndup (word, MIN (length, 40));
    if (count < most)
      values[count] = usable ? value : NAN;
    word += length;
  }
  return count;
}

gint
gcv_node_scan (const GcvNode *data, gdouble *values, gint most)
{
  return scan (data, values, most, NULL);
}

gint
gcv_node_read_list (const GcvNode *parent, const gchar *keys, gdouble *values, gint least,
    gint most, GError **error)
{
  const GcvNode *node = gcv_node_require (parent, keys, error);
  g_autofree gchar *unusable = NULL;

  if (node && g_tree_nnodes (node->children) > 0)
    node = gcv_node_require (node, "data", error);
  if (!node)
    return 0;

  const gint count = scan (node, values, most, &unusable);
  if (count < least && node->document->ends_in_line && node == last_node (node->document))
    return gcv_document_fail_cut_off (node->document, error);
  if (unusable)
    return gcv_node_fail (node, error,
        "holds \"%s\", which is not a usable number. Correct it; decimals follow a point",
        unusable);
  if (count >= least && count <= most)
    return count;
  return gcv_node_fail (node, error, "holds %d numbers, but needs %s%d. Correct it", count,
      least == most ? "" : (count < least ? "at least " : "at most "),
      count < least ? least : most);
}

gboolean
gcv_node_read (
    const GcvNode *parent, const gchar *keys, gdouble *values, gint count, GError **error)
{
  return gcv_node_read_list (parent, keys, values, count, count, error) > 0;
}

gboolean
gcv_node_read_scalars (const GcvNode *parent, const gchar *prefix, const gchar *names,
    gint required, gdouble *values, GError **error)
{
  g_auto (GStrv) keys = g_strsplit (names, " ", -1);

  for (gint i = 0; keys[i]; i++) {
    g_autofree gchar *key = g_strconcat (prefix, keys[i], NULL);

    if ((i < required || find_any (parent, key))
        && !gcv_node_read (parent, key, &values[i], 1, error))
      return FALSE;
  }
  return TRUE;
}
