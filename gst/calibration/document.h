/* A calibration file as a tree of keys, whichever syntax it is written in. */
#pragma once

#include "common/check.h"

typedef struct GcvDocument GcvDocument;

typedef struct GcvNode {
  GcvDocument *document;
  struct GcvNode *parent;
  gchar *key;
  /* The scalars under the key, separated by spaces. */
  GString *text;
  /* By key, in any case. */
  GTree *children;
  gboolean repeated;
} GcvNode;

struct GcvDocument {
  gchar *path;
  GcvNode *root;
  GPtrArray *nodes;
};

/* With only a root. Errors name @path. */
GcvDocument *gcv_document_new (const gchar *path);
void gcv_document_free (GcvDocument *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GcvDocument, gcv_document_free)

GcvNode *gcv_node_add (GcvNode *parent, const gchar *key);

/* @keys are alternatives, separated by '|'. */
const GcvNode *gcv_node_find (const GcvNode *parent, const gchar *keys);
/* The same, but a key that is missing or repeated is an error. */
const GcvNode *gcv_node_require (const GcvNode *parent, const gchar *keys, GError **error);

/* Reads a scalar, a list, or a matrix with `data`. Returns how many numbers, or 0 with @error set.
 */
gint gcv_node_read_list (const GcvNode *parent, const gchar *keys, gdouble *values, gint least,
    gint most, GError **error);
gboolean gcv_node_read (
    const GcvNode *parent, const gchar *keys, gdouble *values, gint count, GError **error);

/* Sets @error to a sentence whose subject is the file, or a key in it, and returns FALSE. */
gboolean gcv_node_fail_at (GcvPlace place, const GcvNode *node, GError **error, const gchar *format,
    ...) G_GNUC_PRINTF (4, 5);
#define gcv_node_fail(...) gcv_node_fail_at (GCV_HERE, __VA_ARGS__)
