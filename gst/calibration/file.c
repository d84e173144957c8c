#include "calibration/file.h"

#include <errno.h>
#include <gst/tag/tag.h>
#include <stdio.h>

#include "calibration/matlab.h"
#include "calibration/numpy.h"
#include "calibration/syntax.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* Up to one byte over the limit, and a zero. */
static gboolean
read_bytes (const GcvDocument *document, gchar *bytes, gsize *size, GError **error)
{
  FILE *file = fopen (document->path, "rbe");

  *size = file ? fread (bytes, 1, GCV_MAX_FILE_SIZE + 1, file) : 0;
  bytes[*size] = '\0';

  const gint failure = !file || ferror (file) ? errno : 0;
  if (file)
    (void) fclose (file);
  return !failure
      || gcv_node_fail (
          document->root, error, "cannot be read: %s. Check the path", g_strerror (failure));
}

static gboolean
parse_text (GcvDocument *document, gchar *bytes, gsize size, GError **error)
{
  if (size > GCV_MAX_FILE_SIZE)
    return gcv_node_fail (document->root, error,
        "is over 1 MiB, the limit. Save the cameras' parameters without maps or image points");
  /* UTF-16 has zeros from the start. Anywhere else one would hide the rest of the text. */
  if (strlen (bytes) > 3 && strlen (bytes) < size && bytes[size - 1] != '\0')
    return gcv_document_fail_not_text (document, error);
  document->ends_in_line = size > 0 && !strchr ("\r\n]}>\"'", bytes[size - 1]);

  /* The decoder trims zeros, and the last byte of UTF-16 can be one. */
  bytes[size] = '\n';
  g_autofree gchar *decoded = gst_tag_freeform_string_to_utf8 (bytes, (gint) size + 1, NULL);
  const gchar *text = decoded ? decoded : "";

  text += g_str_has_prefix (text, BYTE_ORDER_MARK) ? strlen (BYTE_ORDER_MARK) : 0;
  if (*text)
    return gcv_parse_text (document, text, error);
  if (size > strspn (bytes, BYTE_ORDER_MARK "\xff\xfe \t\r\n"))
    return gcv_document_fail_not_text (document, error);
  return gcv_node_fail (document->root, error, "is empty. Save or copy it again");
}

static gboolean
parse (GcvDocument *document, gchar *bytes, gsize size, GError **error)
{
  if (g_str_has_prefix (bytes, GCV_ZIP_MAGIC) || g_str_has_prefix (bytes, GCV_ZIP_END_MAGIC))
    return gcv_parse_npz (document, error);
  /* A saved workspace, or the object as MATLAB prints it. */
  if ((g_str_has_prefix (bytes, "MATLAB ") && strstr (bytes, "MAT-file"))
      || strstr (bytes, "\n  stereoParameters with properties:"))
    return gcv_fail_for_matlab (document->root, error);
  if (g_str_has_prefix (bytes, GCV_NPY_MAGIC))
    return gcv_node_fail (document->root, error,
        "is a .npy file, which holds one array or a pickle. Save all the matrices with "
        "numpy.savez()");
  if (bytes[0] == '\x80' && bytes[1] >= 2 && bytes[1] <= 5)
    return gcv_fail_for_pickle (document->root, error);
  if (g_str_has_prefix (bytes, "version https://git-lfs"))
    return gcv_node_fail (document->root, error, "is only a pointer of Git LFS. Run git lfs pull");
  if (g_str_has_prefix (bytes, "\x1f\x8b"))
    return gcv_node_fail (document->root, error, "is compressed with gzip. Unpack it");
  return parse_text (document, bytes, size, error);
}

GcvDocument *
gcv_document_load (const gchar *path, GError **error)
{
  g_autoptr (GcvDocument) document = gcv_document_new (path);
  g_autofree gchar *bytes = g_malloc (GCV_MAX_FILE_SIZE + 2);
  gsize size = 0;

  if (!read_bytes (document, bytes, &size, error) || !parse (document, bytes, size, error))
    return NULL;
  if (document->nodes->len > GCV_MAX_KEYS + 1) {
    gcv_node_fail (document->root, error,
        "has over %d keys, the limit. Save the cameras' parameters alone", GCV_MAX_KEYS);
    return NULL;
  }
  return g_steal_pointer (&document);
}
