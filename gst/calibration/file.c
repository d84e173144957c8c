#include "calibration/file.h"

#include <errno.h>
#include <gst/tag/tag.h>
#include <stdio.h>

#include "calibration/syntax.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static gchar *
read_text (const GcvNode *root, GError **error)
{
  g_autofree gchar *bytes = g_malloc (GCV_MAX_FILE_SIZE + 1);
  FILE *file = fopen (root->document->path, "rbe");
  const gsize size = file ? fread (bytes, 1, GCV_MAX_FILE_SIZE + 1, file) : 0;
  const gint failure = !file || ferror (file) ? errno : 0;

  if (file)
    (void) fclose (file);
  if (failure) {
    gcv_node_fail (root, error, "cannot be read: %s. Check the path", g_strerror (failure));
    return NULL;
  }
  if (size > GCV_MAX_FILE_SIZE) {
    gcv_node_fail (root, error,
        "is over 1 MiB, the limit. Save the cameras' parameters without maps or image points");
    return NULL;
  }

  /* The decoder trims zeros, and the last byte of UTF-16 can be one. */
  bytes[size] = '\n';
  gchar *text = gst_tag_freeform_string_to_utf8 (bytes, (gint) size + 1, NULL);
  return text ? text : g_strdup ("");
}

GcvDocument *
gcv_document_load (const gchar *path, GError **error)
{
  g_autoptr (GcvDocument) document = gcv_document_new (path);
  g_autofree gchar *text = read_text (document->root, error);

  if (!text
      || !gcv_parse_text (document->root,
          text + (g_str_has_prefix (text, BYTE_ORDER_MARK) ? strlen (BYTE_ORDER_MARK) : 0), error))
    return NULL;
  return g_steal_pointer (&document);
}
