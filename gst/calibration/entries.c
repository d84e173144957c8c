#include "calibration/entries.h"

#include <math.h>
#include <string.h>

#include "rig/lens.h"

/* In bytes. Longer text is no matrix of a calibration. */
#define MAX_TEXT 2048
/* Real tangential terms are far smaller. */
#define MAX_TANGENTIAL 0.1
/* Of a focal length or a principal point; and between fx and fy, as a share. */
#define MIN_PIXELS 32
#define MAX_FOCAL_DIFFERENCE 0.05

#define DISTORTION_WORDS " d |dist|coef"
#define ROTATION_WORDS " r | rot| rvec| rect| om | rodrig"
#define TRANSLATION_WORDS " t | trans| tvec"
#define DERIVED_WORDS " new| opt| undist| scaled| inv| init| mono"
#define STATISTICS_WORDS " err| std"
/* Poses against other things, and angles in no fixed order. */
#define OTHER_FRAME_WORDS " imu | body | lidar | world "
#define OTHER_POSE_WORDS OTHER_FRAME_WORDS "| euler| rpy | deg| angle"

gboolean
gcv_entry_says (const GcvEntry *entry, const gchar *parts)
{
  return gcv_words_have (entry->stem->str, parts);
}

static gint
stored_count (const GcvEntry *entry)
{
  return MIN (entry->count, GCV_MAX_ENTRY_VALUES);
}

gboolean
gcv_entries_agree (const GcvEntry *entry, const GcvEntry *other)
{
  for (gint i = 0; i < stored_count (entry); i++)
    if (entry->values[i] != other->values[i])
      return FALSE;
  return entry->count == other->count && entry->count > 0;
}

gboolean
gcv_entry_is_identity (const GcvEntry *entry)
{
  const gint columns = entry->count == 9 ? 3 : 4;

  for (gint i = 0; i < stored_count (entry); i++)
    if (!(fabs (entry->values[i] - (entry->count > 3 && i % (columns + 1) == 0)) < 1e-9))
      return FALSE;
  return TRUE;
}

static gboolean
is_whole (const GcvEntry *entry)
{
  for (gint i = 0; i < stored_count (entry); i++)
    if (entry->values[i] < 0 || entry->values[i] != floor (entry->values[i]))
      return FALSE;
  return TRUE;
}

static gboolean
looks_like_distortion (const GcvEntry *entry)
{
  const gdouble *v = entry->values;
  const gdouble length = hypot (hypot (v[0], v[1]), hypot (v[2], v[3]));

  /* Four may be a fisheye's, but also a quaternion or a focal length and a centre. */
  if (entry->count == 4)
    return !is_whole (entry) && length < 10 && fabs (length - 1) > 1e-3;
  return (entry->count == 5 || entry->count == 8 || entry->count == 12 || entry->count == 14)
      && !is_whole (entry) && fabs (v[2]) < MAX_TANGENTIAL && fabs (v[3]) < MAX_TANGENTIAL;
}

/* The list fx, fy, cx, cy. A region of interest has whole numbers. */
static gboolean
looks_like_pinhole (const GcvEntry *entry)
{
  const gdouble *v = entry->values;

  return entry->count == 4 && !is_whole (entry) && MIN (MIN (v[0], v[2]), v[3]) > MIN_PIXELS
      && fabs (v[1] / v[0] - 1) < MAX_FOCAL_DIFFERENCE;
}

gboolean
gcv_entry_is_radial (const GcvEntry *entry)
{
  return gcv_entry_says (entry, " radial ") && !gcv_entry_says (entry, " tangential ");
}

static GcvEntryKind
kind_of_3x3 (const GcvEntry *entry)
{
  const gdouble *v = entry->values;

  /* A camera that was never calibrated has the identity too. */
  if (gcv_entry_is_identity (entry) && !gcv_entry_says (entry, ROTATION_WORDS))
    return GCV_ENTRY_OTHER;
  if (gcv_matrix_is_rotation (gcv_matrix_from_rows (v, 3)))
    return GCV_ENTRY_ROTATION;
  /* Or transposed, for the reader to refuse. */
  if (v[8] == 1 && ((v[3] == 0 && v[6] == 0 && v[7] == 0) || (v[1] == 0 && v[2] == 0 && v[5] == 0)))
    return GCV_ENTRY_CAMERA_MATRIX;
  return GCV_ENTRY_OTHER;
}

/* The name decides only between kinds that the numbers cannot tell apart. */
static GcvEntryKind
kind_by_content (const GcvEntry *entry)
{
  const gdouble *v = entry->values;
  const gint count = entry->count;

  for (gint i = 0; i < stored_count (entry); i++)
    if (isnan (v[i]))
      return GCV_ENTRY_OTHER;
  if (count == 9)
    return kind_of_3x3 (entry);
  if (looks_like_pinhole (entry))
    return GCV_ENTRY_CAMERA_MATRIX;
  if (count >= 2 && count <= 6 && gcv_entry_is_radial (entry))
    return GCV_ENTRY_DISTORTION;
  if ((count == 12 || count == 16) && gcv_matrix_is_rotation (gcv_matrix_from_rows (v, 4)))
    return GCV_ENTRY_TRANSLATION;
  if (count == 12 && v[4] == 0 && v[8] == 0 && v[9] == 0 && v[10] == 1)
    return GCV_ENTRY_PROJECTION;
  if (count == 3 && gcv_entry_says (entry, TRANSLATION_WORDS))
    return GCV_ENTRY_TRANSLATION;
  if (count == 3 && gcv_entry_says (entry, ROTATION_WORDS))
    return GCV_ENTRY_ROTATION;
  if (count == 3 && !is_whole (entry) && !gcv_entry_says (entry, DISTORTION_WORDS))
    return GCV_ENTRY_TRANSLATION;
  if (count >= 4 && count <= GCV_MAX_DISTORTION_TERMS
      && (gcv_entry_says (entry, DISTORTION_WORDS) || looks_like_distortion (entry)))
    return GCV_ENTRY_DISTORTION;
  return GCV_ENTRY_OTHER;
}

static GcvEntryKind
kind_by_symbol (const GcvEntry *entry)
{
  static const gchar *const symbols[] = { [GCV_ENTRY_CAMERA_MATRIX] = " k | m ",
    [GCV_ENTRY_DISTORTION] = " d ",
    [GCV_ENTRY_ROTATION] = " r ",
    [GCV_ENTRY_TRANSLATION] = " t ",
    [GCV_ENTRY_PROJECTION] = " p " };

  if (g_str_has_suffix (entry->stem->str, " xi "))
    return GCV_ENTRY_XI;
  /* The scalars k1 and p1 are terms of a distortion. */
  for (gsize kind = 1; entry->count != 1 && kind < G_N_ELEMENTS (symbols); kind++)
    if (entry->stem->len == 3 && strstr (symbols[kind], entry->stem->str))
      return (GcvEntryKind) kind;
  return GCV_ENTRY_OTHER;
}

static gboolean
is_in_long_list (const GcvNode *node)
{
  for (; node->parent; node = node->parent)
    if (g_tree_lookup (node->parent->children, "3"))
      return TRUE;
  return FALSE;
}

static void
classify (GcvEntry *entry)
{
  static const gchar *const hints[] = { [GCV_ENTRY_DISTORTION] = DISTORTION_WORDS,
    [GCV_ENTRY_ROTATION] = ROTATION_WORDS,
    [GCV_ENTRY_TRANSLATION] = TRANSLATION_WORDS,
    [GCV_ENTRY_XI] = NULL };
  const GcvEntryKind symbol = kind_by_symbol (entry);
  const gboolean of_scalars = entry->kind != GCV_ENTRY_OTHER;
  const GcvEntryKind kind = of_scalars ? entry->kind : kind_by_content (entry);
  const gboolean of_lens = kind == GCV_ENTRY_CAMERA_MATRIX || kind == GCV_ENTRY_DISTORTION;
  const gboolean unrelated = gcv_entry_says (entry, STATISTICS_WORDS)
      || (!of_lens && gcv_entry_says (entry, OTHER_POSE_WORDS));

  entry->foreign = kind == GCV_ENTRY_TRANSLATION && gcv_entry_says (entry, OTHER_FRAME_WORDS);
  entry->kind = unrelated ? GCV_ENTRY_OTHER : (kind ? kind : symbol);
  if (gcv_entry_says (entry, DERIVED_WORDS) || (of_lens && gcv_entry_says (entry, " rect"))
      || is_in_long_list (entry->node))
    entry->rank = GCV_RANK_DERIVED;
  else if (!kind || of_scalars)
    entry->rank = GCV_RANK_BY_NAME;
  else if (looks_like_pinhole (entry) || (entry->count < 4 && kind == GCV_ENTRY_DISTORTION))
    entry->rank = GCV_RANK_BY_CONTENT;
  else if (kind == symbol)
    entry->rank = GCV_RANK_BY_SYMBOL;
  else
    entry->rank = !hints[kind] || gcv_entry_says (entry, hints[kind]) ? GCV_RANK_BY_BOTH
                                                                      : GCV_RANK_BY_CONTENT;
}

/* Cameras in a list may carry their side as a name, which then outranks their place in it. */
static const gchar *
named_side (const GcvNode *node)
{
  for (; node->parent; node = node->parent) {
    const GcvNode *name = g_ascii_isdigit (*node->key) ? gcv_node_find (node, "name|id") : NULL;
    g_autofree gchar *words
        = name && name->text->len <= MAX_TEXT ? gcv_split_words (name->text->str) : NULL;

    if (words && gcv_words_have (words, " left | right "))
      return gcv_words_have (words, " left ") ? "left/" : "right/";
  }
  return "";
}

static void
add_entry (GArray *entries, const GcvNode *node, gint file, GcvEntryKind kind)
{
  GcvEntry entry = { node, file, gcv_node_get_path (node), .kind = kind };
  const GcvNode *data = gcv_node_get_data (node);
  g_autofree gchar *named = g_strconcat (named_side (node), entry.path, NULL);

  entry.words = gcv_split_words (named);
  entry.stem = g_string_new (entry.words);
  if (data)
    entry.count = gcv_node_scan (data, entry.values, GCV_MAX_ENTRY_VALUES);
  else if (!kind && gcv_node_read_scalars (node, "", "x y z", 3, entry.values, NULL))
    entry.count = 3;
  g_array_append_val (entries, entry);
}

static gboolean
has_scalar (const GcvNode *node, const gchar *key)
{
  const GcvNode *child = g_tree_lookup (node->children, key);

  return child && child->text->len <= MAX_TEXT && gcv_node_scan (child, NULL, 0) == 1;
}

/* With a w, it is a quaternion. */
static gboolean
is_vector (const GcvNode *node)
{
  return has_scalar (node, "x") && has_scalar (node, "y") && has_scalar (node, "z")
      && !has_scalar (node, "w");
}

static gboolean
is_matrix (const GcvNode *node)
{
  const GcvNode *data = gcv_node_get_data (node);

  return data && g_tree_nnodes (data->children) == 0;
}

static void
add_entries (GArray *entries, const GcvDocument *document, gint file)
{
  for (guint i = 0; i < document->nodes->len; i++) {
    const GcvNode *node = document->nodes->pdata[i];
    const GcvNode *data = is_matrix (node) ? gcv_node_get_data (node) : NULL;

    /* The keys of a matrix, such as rows and data, are no entries of their own. */
    if (!node->parent || node == document->pickle
        || (node->parent->parent && is_matrix (node->parent)))
      continue;
    if (data ? data->text->len <= MAX_TEXT : is_vector (node))
      add_entry (entries, node, file, GCV_ENTRY_OTHER);
    if (!data && has_scalar (node, "fx"))
      add_entry (entries, node, file, GCV_ENTRY_CAMERA_MATRIX);
    if (!data && has_scalar (node, "k1"))
      add_entry (entries, node, file, GCV_ENTRY_DISTORTION);
  }
}

/* With a file for each camera, both have the same keys. Each may repeat the rig's R and T. */
static gboolean
is_of_own_file (const GcvEntry *entry, const GcvEntry *namesake)
{
  const gboolean of_rig = entry->kind == GCV_ENTRY_ROTATION || entry->kind == GCV_ENTRY_TRANSLATION;

  return namesake
      && !(of_rig && gcv_entries_agree (entry, namesake) && !gcv_entry_is_identity (entry));
}

static gboolean
has_number (GArray *entries, GcvEntryKind kind, gint number)
{
  GCV_FOR_ENTRIES (entry, entries)
  if (entry->kind == kind && entry->number == number && entry->side == GCV_NO_SIDE)
    return TRUE;
  return FALSE;
}

static void
assign_sides (GArray *entries, GHashTable *const by_file[2])
{
  const gint first_camera = !has_number (entries, GCV_ENTRY_CAMERA_MATRIX, 0);
  /* Who counts cameras from 0 may still keep OpenCV's R1, R2, P1 and P2. */
  const gboolean rectified_from_one = has_number (entries, GCV_ENTRY_PROJECTION, 2)
      && !has_number (entries, GCV_ENTRY_PROJECTION, 0)
      && !has_number (entries, GCV_ENTRY_CAMERA_MATRIX, 2);

  GCV_FOR_ENTRIES (entry, entries)
  {
    const gboolean rectifies
        = entry->kind == GCV_ENTRY_PROJECTION || entry->kind == GCV_ENTRY_ROTATION;
    const gint first_number
        = rectifies && rectified_from_one && entry->stem->len == 3 ? 1 : first_camera;
    const gboolean of_lens
        = entry->kind == GCV_ENTRY_CAMERA_MATRIX || entry->kind == GCV_ENTRY_DISTORTION;

    if (entry->side != GCV_NO_SIDE)
      continue;
    if (is_of_own_file (entry, g_hash_table_lookup (by_file[!entry->file], entry->words))
        && entry->number == GCV_NO_SIDE)
      entry->side = entry->file;
    else if (entry->number >= first_number)
      entry->side = entry->number - first_number;
    else if (of_lens && gcv_entry_says (entry, " l | r "))
      entry->side = !gcv_entry_says (entry, " l ");
  }
}

/* A key that is damaged is of the same kind as the other camera's key of that name. If both are the
 * identity, they are camera matrices that were never filled in. */
static void
inherit_kinds (GArray *entries)
{
  g_autoptr (GHashTable) kinds = g_hash_table_new (g_str_hash, g_str_equal);

  GCV_FOR_ENTRIES (entry, entries)
  if (entry->kind && entry->side != GCV_NO_SIDE)
    g_hash_table_insert (kinds, entry->stem->str, entry);
  GCV_FOR_ENTRIES (entry, entries)
  {
    const GcvEntry *twin = g_hash_table_lookup (kinds, entry->stem->str);

    if (entry->kind || entry->side == GCV_NO_SIDE || entry->count == 1)
      continue;
    if (twin && twin->side != entry->side)
      entry->kind = twin->kind;
    else if (entry->count == 9 && gcv_entry_is_identity (entry))
      entry->kind = GCV_ENTRY_CAMERA_MATRIX;
  }
}

static void
clear_entry (gpointer data)
{
  GcvEntry *entry = data;

  g_free (entry->path);
  g_free (entry->words);
  g_string_free (entry->stem, TRUE);
}

GArray *
gcv_entries_collect (const GcvNode *first, const GcvNode *second)
{
  GArray *entries = g_array_new (FALSE, FALSE, sizeof (GcvEntry));
  g_autoptr (GHashTable) all_words = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) of_first = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) of_second = g_hash_table_new (g_str_hash, g_str_equal);
  GHashTable *const by_file[2] = { of_first, of_second };

  g_array_set_clear_func (entries, clear_entry);
  add_entries (entries, first->document, 0);
  if (second != first)
    add_entries (entries, second->document, 1);

  GCV_FOR_ENTRIES (entry, entries)
  {
    g_hash_table_add (all_words, entry->words);
    g_hash_table_insert (by_file[entry->file], entry->words, entry);
  }
  GCV_FOR_ENTRIES (entry, entries)
  {
    entry->side = gcv_take_side (entry->stem, all_words);
    entry->number = gcv_take_number (entry->stem);
    classify (entry);
    entry->backward = (entry->kind == GCV_ENTRY_ROTATION || entry->kind == GCV_ENTRY_TRANSLATION)
        && gcv_words_lead_back (entry->words);
    /* Either way, it places the second camera. */
    entry->number += entry->backward && entry->number != GCV_NO_SIDE;
  }
  assign_sides (entries, by_file);
  inherit_kinds (entries);
  return entries;
}
