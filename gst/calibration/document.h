/* A calibration file as a tree of keys, whichever syntax it is written in. */
#pragma once

#include "common/check.h"

#define GCV_MAX_NESTING 32

typedef struct GcvDocument GcvDocument;

typedef struct GcvNode {
  GcvDocument *document;
  struct GcvNode *parent;
  /* The mappings in a list have the keys 0, 1 and so on. */
  gchar *key;
  /* The scalars under the key, separated by spaces. */
  GString *text;
  /* By key, in any case. */
  GTree *children;
  gboolean repeated;
  /* Set if the text and the children are another node's. */
  gboolean is_alias;
} GcvNode;

struct GcvDocument {
  gchar *path;
  GcvNode *root;
  /* The root, and one more for each further message of a dump or camera of an ost.txt. */
  GPtrArray *records;
  /* In the order of the file. */
  GPtrArray *nodes;
  /* The first key that holds a Python object, which is never read. */
  const GcvNode *pickle;
  /* Set if the last line has no line end, closing bracket or quote. */
  gboolean ends_in_line;
};

/* With only a root. Errors name @path. */
GcvDocument *gcv_document_new (const gchar *path);
void gcv_document_free (GcvDocument *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GcvDocument, gcv_document_free)

GcvNode *gcv_document_add_record (GcvDocument *document);
GcvNode *gcv_node_add (GcvNode *parent, const gchar *key);
/* Adds the next item of a list. */
GcvNode *gcv_node_append (GcvNode *parent);
void gcv_node_add_text (GcvNode *node, const gchar *text);
void gcv_node_make_alias (GcvNode *node, const GcvNode *source);

/* The keys from the root down, separated by '/', and shortened if they are very long. */
gchar *gcv_node_get_path (const GcvNode *node);

/* @keys are alternatives, separated by '|', each a key or a path. NULL stands for @parent itself.
 */
const GcvNode *gcv_node_find (const GcvNode *parent, const gchar *keys);
const GcvNode *gcv_node_find_item (const GcvNode *list, gint index);
/* As gcv_node_find(), but a key that is missing or repeated is an error. */
const GcvNode *gcv_node_require (const GcvNode *parent, const gchar *keys, GError **error);

/* Whether there is a @node, and its text is one of @names, in any case. '|' separates them. */
gboolean gcv_node_is (const GcvNode *node, const gchar *names);

/* The node with the numbers of a scalar, a list, or a matrix with `data`; else NULL. */
const GcvNode *gcv_node_get_data (const GcvNode *node);
/* Stores the first @most words of the text and counts all. One that is no usable number is NaN. */
gint gcv_node_scan (const GcvNode *data, gdouble *values, gint most);

/* Reads a scalar, a list, or a matrix. Returns how many numbers, or 0 with @error set. */
gint gcv_node_read_list (const GcvNode *parent, const gchar *keys, gdouble *values, gint least,
    gint most, GError **error);
gboolean gcv_node_read (
    const GcvNode *parent, const gchar *keys, gdouble *values, gint count, GError **error);
/* Reads a scalar for each of the @names, which spaces separate. The first @required must exist. */
gboolean gcv_node_read_scalars (const GcvNode *parent, const gchar *prefix, const gchar *names,
    gint required, gdouble *values, GError **error);

/* A sentence whose subject is the file, or a key in it. */
gchar *gcv_node_describe (const GcvNode *node, const gchar *format, ...) G_GNUC_PRINTF (2, 3);
/* Sets @error to @message, frees that, and returns FALSE. */
gboolean gcv_fail_with (GcvPlace place, GError **error, gchar *message);
#define gcv_node_fail(node, error, ...) \
  gcv_fail_with (GCV_HERE, error, gcv_node_describe (node, __VA_ARGS__))

gboolean gcv_document_fail_cut_off (const GcvDocument *document, GError **error);
gboolean gcv_document_fail_not_text (const GcvDocument *document, GError **error);
gboolean gcv_document_fail_too_deep (const GcvDocument *document, GError **error);
/* For a file that lacks something: whether it plainly stops before the value of its last key. */
gboolean gcv_document_is_cut_off (const GcvDocument *document);
