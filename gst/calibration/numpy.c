#include "calibration/numpy.h"

#include <stdio.h>
#include <string.h>
#include <zip.h>

/* In bytes, with its header. The largest matrix of a calibration takes 256. */
#define MAX_ARRAY_SIZE 2048
#define END_RECORD_SIZE 22

G_DEFINE_AUTOPTR_CLEANUP_FUNC (zip_t, zip_discard)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (zip_file_t, zip_fclose)

typedef struct {
  /* NumPy's letter, such as f for floats and O for Python objects; 0 for a record of fields. */
  gchar type;
  gboolean big_endian, by_columns;
  /* The size of an item is in characters if the type is U, and else in bytes. */
  gsize item_size, rows;
  const guint8 *data;
  gsize size;
} Array;

gboolean
gcv_fail_for_pickle (const GcvNode *node, GError **error)
{
  return gcv_node_fail (node, error,
      "is a Python pickle, which is never opened, because it can run code. Save each matrix as an "
      "array of numbers: with numpy.savez(), or with tolist() in YAML");
}

/* What follows @key and its colon in the header, which is a Python dictionary. */
static const gchar *
find_value (const gchar *header, const gchar *key)
{
  const gchar *place = strstr (header, key);

  place = place ? strchr (place, ':') : NULL;
  return place ? place + strspn (place, ": ") : "";
}

static gboolean
read_header (const guint8 *bytes, gsize size, Array *array)
{
  const gsize magic = strlen (GCV_NPY_MAGIC);

  if (size < magic + 6 || memcmp (bytes, GCV_NPY_MAGIC, magic) != 0)
    return FALSE;

  /* From version 2 on, the length has two more bytes, which only huge records need. */
  const gsize start = magic + (bytes[magic] == 1 ? 4 : 6);
  const gsize length = MIN ((gsize) (bytes[magic + 2] | bytes[magic + 3] << 8), size - start);
  g_autofree gchar *header = g_strndup ((const gchar *) bytes + start, length);
  const gchar *type = find_value (header, "descr"), *shape = find_value (header, "shape");

  *array = (Array){ .by_columns = *find_value (header, "fortran_order") == 'T',
    .data = bytes + start + length,
    .size = size - start - length };
  if (*type == '\'' && strlen (type) > 3 && *shape == '(') {
    array->big_endian = type[1] == '>';
    array->type = type[2];
    array->item_size = g_ascii_strtoull (type + 3, NULL, 10);
    array->rows = g_ascii_strtoull (shape + 1, NULL, 10);
  }
  return TRUE;
}

static guint64
read_bits (const Array *array, gsize index, gsize size)
{
  guint64 bits = 0;

  for (gsize i = 0; i < size; i++)
    bits = bits << 8 | array->data[index * size + (array->big_endian ? i : size - 1 - i)];
  return bits;
}

static gdouble
read_number (const Array *array, gsize index)
{
  const guint64 bits = read_bits (array, index, array->item_size);
  const guint64 sign = (guint64) 1 << (8 * array->item_size - 1);
  const union {
    guint64 bits;
    gdouble value;
  } wide = { bits };
  const union {
    guint32 bits;
    gfloat value;
  } narrow = { (guint32) bits };

  if (array->type == 'f')
    return array->item_size == 8 ? wide.value : narrow.value;
  return array->type == 'i' ? (gdouble) (gint64) ((bits ^ sign) - sign) : (gdouble) bits;
}

static void
add_numbers (GcvNode *node, const Array *array)
{
  const gsize count = array->size / array->item_size;
  const gsize rows = array->by_columns && array->rows > 0 ? array->rows : 1, columns = count / rows;

  for (gsize i = 0; i < rows * columns; i++) {
    gchar text[G_ASCII_DTOSTR_BUF_SIZE];

    gcv_node_add_text (node,
        g_ascii_dtostr (text, sizeof text, read_number (array, i % columns * rows + i / columns)));
  }
}

/* Only names of models and units matter, and those are ASCII. */
static void
add_string (GcvNode *node, const Array *array)
{
  const gsize size = array->type == 'U' ? 4 : 1;

  for (gsize i = 0; i < array->size / size && read_bits (array, i, size) != 0; i++)
    g_string_append_c (node->text, (gchar) MIN (read_bits (array, i, size), 127));
}

static void
add_array (GcvDocument *document, const gchar *name, const Array *array, gboolean whole)
{
  const gsize size = array->item_size;
  const gboolean integers = array->type && strchr ("iub", array->type) && size >= 1 && size <= 8;
  g_autofree gchar *key = g_strndup (name, strlen (name) - strlen (".npy"));

  if (array->type == 'O' && !document->pickle)
    document->pickle = gcv_node_add (gcv_document_add_record (document), key);
  else if (whole && (integers || (array->type == 'f' && (size == 4 || size == 8))))
    add_numbers (gcv_node_add (document->root, key), array);
  else if (whole && (array->type == 'U' || array->type == 'S'))
    add_string (gcv_node_add (document->root, key), array);
}

static gboolean
fail_damaged (const GcvDocument *document, const gchar *reason, GError **error)
{
  return gcv_node_fail (
      document->root, error, "is a damaged zip archive: %s. Save or copy it again", reason);
}

static gboolean
read_member (GcvDocument *document, zip_t *archive, guint64 index, GError **error)
{
  g_autoptr (zip_file_t) file = zip_fopen_index (archive, index, 0);
  guint8 bytes[MAX_ARRAY_SIZE + 1];
  gsize size = 0;
  Array array;

  if (!file)
    return fail_damaged (document, zip_strerror (archive), error);
  /* The read that finds the end checks the CRC. */
  for (gint64 count = 1; count > 0 && size < sizeof bytes; size += count)
    if ((count = zip_fread (file, bytes + size, sizeof bytes - size)) < 0)
      return fail_damaged (document, zip_file_strerror (file), error);
  if (!read_header (bytes, size, &array))
    return fail_damaged (document, "An array has no header", error);
  add_array (document, zip_get_name (archive, index, 0), &array, size <= MAX_ARRAY_SIZE);
  return TRUE;
}

/* libzip's errors do not tell a damaged directory from a missing one. */
static gboolean
has_end_record (const gchar *path)
{
  FILE *file = fopen (path, "rbe");
  gchar start[sizeof GCV_ZIP_END_MAGIC] = "";
  const gboolean found = file && fseek (file, -END_RECORD_SIZE, SEEK_END) == 0
      && fread (start, sizeof start - 1, 1, file) == 1 && g_str_equal (start, GCV_ZIP_END_MAGIC);

  if (file)
    (void) fclose (file);
  return found;
}

gboolean
gcv_parse_npz (GcvDocument *document, GError **error)
{
  gint arrays = 0;
  g_autoptr (zip_t) archive = zip_open (document->path, ZIP_RDONLY, NULL);

  if (!archive)
    return has_end_record (document->path)
        ? fail_damaged (document, "Its directory is unreadable", error)
        : gcv_document_fail_cut_off (document, error);

  const gint64 count = zip_get_num_entries (archive, 0);
  if (count > GCV_MAX_ARRAYS)
    return gcv_node_fail (document->root, error,
        "has over %d arrays, the limit. Save the cameras' parameters alone", GCV_MAX_ARRAYS);
  for (gint64 i = 0; i < count; i++) {
    zip_stat_t member;

    if (zip_stat_index (archive, i, 0, &member) != 0 || !g_str_has_suffix (member.name, ".npy"))
      continue;
    /* The other methods unpack megabytes to give the first byte. */
    if (member.comp_method != ZIP_CM_STORE && member.comp_method != ZIP_CM_DEFLATE)
      return gcv_node_fail (
          document->root, error, "is not compressed as NumPy does it. Save it with numpy.savez()");
    if (!read_member (document, archive, i, error))
      return FALSE;
    arrays++;
  }
  return arrays > 0
      || gcv_node_fail (document->root, error, "is a zip archive with no NumPy arrays. Unpack it");
}
