#include "calibration/document.h"

#include <math.h>
#include <string.h>

#define SEPARATORS " \t\r\n[];"
/* No calibration comes near it, and products of such numbers stay finite. */
#define MAX_MAGNITUDE 1e15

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
    g_tree_new (compare_keys), FALSE };
  g_ptr_array_add (document->nodes, node);
  return node;
}

static void
free_node (gpointer data)
{
  GcvNode *node = data;

  g_free (node->key);
  g_string_free (node->text, TRUE);
  g_tree_unref (node->children);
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

GcvDocument *
gcv_document_new (const gchar *path)
{
  GcvDocument *document = g_new (GcvDocument, 1);

  *document = (GcvDocument){ g_strdup (path), NULL, g_ptr_array_new_with_free_func (free_node) };
  document->root = new_node (document, NULL, "");
  return document;
}

void
gcv_document_free (GcvDocument *document)
{
  g_ptr_array_unref (document->nodes);
  g_free (document->path);
  g_free (document);
}

gboolean
gcv_node_fail_at (GcvPlace place, const GcvNode *node, GError **error, const gchar *format, ...)
{
  g_autoptr (GString) message = g_string_new (NULL);
  va_list args;

  g_string_append (message, node->parent ? "In the" : "The");
  g_string_append_printf (message, " calibration file %s", node->document->path);
  if (node->parent && node->parent->parent)
    g_string_append_printf (message, ", %.60s/%.60s", node->parent->key, node->key);
  else if (node->parent)
    g_string_append_printf (message, ", %.60s", node->key);
  g_string_append_c (message, ' ');

  va_start (args, format);
  g_string_append_vprintf (message, format, args);
  va_end (args);

  g_autofree gchar *valid = g_utf8_make_valid (message->str, -1);
  return gcv_fail_at (place, error, GCV_ERROR_SETTINGS, "%s", valid);
}

const GcvNode *
gcv_node_find (const GcvNode *parent, const gchar *keys)
{
  g_auto (GStrv) names = g_strsplit (keys, "|", -1);
  const GcvNode *node = NULL;

  for (gint i = 0; names[i] && !node; i++)
    node = g_tree_lookup (parent->children, names[i]);
  return node;
}

const GcvNode *
gcv_node_require (const GcvNode *parent, const gchar *keys, GError **error)
{
  const GcvNode *node = gcv_node_find (parent, keys);

  if (node && !node->repeated)
    return node;
  if (node)
    gcv_node_fail (node, error, "appears twice. Remove the outdated one");
  else
    gcv_node_fail (parent, error,
        "has no %.*s. If the file is cut off, copy it again; else export it anew from its tool",
        (gint) strcspn (keys, "|"), keys);
  return NULL;
}

gint
gcv_node_read_list (const GcvNode *parent, const gchar *keys, gdouble *values, gint least,
    gint most, GError **error)
{
  const GcvNode *node = gcv_node_require (parent, keys, error);
  gint count = 0;

  if (node && g_tree_nnodes (node->children) > 0)
    node = gcv_node_require (node, "data", error);
  if (!node)
    return 0;

  for (const gchar *word = node->text->str; *(word += strspn (word, SEPARATORS)); count++) {
    const gsize length = strcspn (word, SEPARATORS);
    gchar *end = NULL;
    const gdouble value = g_ascii_strtod (word, &end);

    if (end != word + length || !(fabs (value) < MAX_MAGNITUDE))
      return gcv_node_fail (node, error,
          "holds \"%.*s\", which is not a usable number. Correct it; decimals follow a point",
          (gint) MIN (length, 40), word);
    if (count < most)
      values[count] = value;
    word = end;
  }
  if (count >= least && count <= most)
    return count;
  return gcv_node_fail (node, error,
      "holds %d numbers, but needs %s%d. If the file is cut off, copy it again; else correct it",
      count, least == most ? "" : (count < least ? "at least " : "at most "),
      count < least ? least : most);
}

gboolean
gcv_node_read (
    const GcvNode *parent, const gchar *keys, gdouble *values, gint count, GError **error)
{
  return gcv_node_read_list (parent, keys, values, count, count, error) > 0;
}
