#include "calibration/roles.h"

#include "calibration/numpy.h"

#define MAX_LISTED 8

static const struct {
  const gchar *name;
  GcvEntryKind kind;
  gint side;
} descriptions[GCV_N_ROLES] = {
  { "K1", GCV_ENTRY_CAMERA_MATRIX, 0 },
  { "K2", GCV_ENTRY_CAMERA_MATRIX, 1 },
  { "D1", GCV_ENTRY_DISTORTION, 0 },
  { "D2", GCV_ENTRY_DISTORTION, 1 },
  { "xi1", GCV_ENTRY_XI, 0 },
  { "xi2", GCV_ENTRY_XI, 1 },
  { "R1", GCV_ENTRY_ROTATION, 0 },
  { "R2", GCV_ENTRY_ROTATION, 1 },
  { "P1", GCV_ENTRY_PROJECTION, 0 },
  { "P2", GCV_ENTRY_PROJECTION, 1 },
  { "R", GCV_ENTRY_ROTATION, GCV_NO_SIDE },
  { "T", GCV_ENTRY_TRANSLATION, GCV_NO_SIDE },
};

typedef struct {
  const GcvReading *reading;
  GArray *entries;
  const GcvEntry **roles;
  /* For a role that is left empty because two entries have an equal claim, the second of them. */
  const GcvEntry *rivals[GCV_N_ROLES];
} Casting;

const gchar *
gcv_role_canonical_name (const gchar *name)
{
  for (gint role = 0; role < GCV_N_ROLES; role++)
    if (g_ascii_strcasecmp (name, descriptions[role].name) == 0)
      return descriptions[role].name;
  return NULL;
}

static const gchar *
given_key (const Casting *self, gint role)
{
  return self->reading->keys ? g_hash_table_lookup (self->reading->keys, descriptions[role].name)
                             : NULL;
}

static gint
count_kind (const Casting *self, GcvEntryKind kind)
{
  gint count = 0;

  GCV_FOR_ENTRIES (entry, self->entries)
  count += entry->kind == kind;
  return count;
}

static gchar *
list_keys (const Casting *self)
{
  static const gchar *const titles[] = { "other lists", "camera matrices", "distortions",
    "rotations", "translations", "projections", "xi" };
  GString *list = g_string_new (NULL);

  for (guint i = 1; i <= G_N_ELEMENTS (titles); i++) {
    const GcvEntryKind kind = i % G_N_ELEMENTS (titles);
    gint count = 0;

    GCV_FOR_ENTRIES (entry, self->entries)
    {
      if (entry->kind != kind || (!kind && entry->count < 3) || count++ > MAX_LISTED)
        continue;
      if (count == 1)
        g_string_append_printf (list, "%s%s: ", list->len > 0 ? "; " : "", titles[kind]);
      g_string_append (count > 1 ? g_string_append (list, ", ") : list,
          count > MAX_LISTED ? "and more" : entry->path);
    }
  }
  return g_string_free (list->len > 0 ? list : g_string_append (list, "no matrices"), FALSE);
}

/* Where a key is in both files, the second camera's is that of the second. */
static gboolean
take_given_key (Casting *self, gint role, GError **error)
{
  const gchar *key = given_key (self, role);
  const GcvEntryKind kind = descriptions[role].kind;
  gint best = -1;

  if (!key || (kind == GCV_ENTRY_DISTORTION && g_str_equal (key, "none")))
    return TRUE;
  GCV_FOR_ENTRIES (entry, self->entries)
  {
    const gint fit = 2 * (entry->kind == kind) + (entry->file == descriptions[role].side);

    if (g_ascii_strcasecmp (entry->path, key) == 0 && fit > best) {
      self->roles[role] = entry;
      best = fit;
    }
  }
  if (self->roles[role])
    return TRUE;

  g_autofree gchar *keys = list_keys (self);
  return gcv_node_fail (self->reading->files[0], error,
      "has no matrix \"%.80s\", which calibration-keys gives as %s. Found were %s", key,
      descriptions[role].name, keys);
}

/* The other keys follow the camera matrices that the user has named, by the words that set those
 * two apart, or by their own sides if those agree. */
static void
follow_given_cameras (Casting *self)
{
  const GcvEntry *first = self->roles[GCV_ROLE_K1], *second = self->roles[GCV_ROLE_K2];
  const gint sides[2] = { first->side, second->side };

  if (sides[0] == 0 && sides[1] == 1)
    return;
  GCV_FOR_ENTRIES (entry, self->entries)
  {
    const gboolean to_first = gcv_words_lean_to (entry->words, first->words, second->words);
    const gboolean to_second = gcv_words_lean_to (entry->words, second->words, first->words);

    if (sides[0] != sides[1] && entry->side != GCV_NO_SIDE
        && (entry->side == sides[0] || entry->side == sides[1]))
      entry->side = entry->side == sides[1];
    else if (to_first != to_second)
      entry->side = to_second;
    else if (entry->side != GCV_NO_SIDE && first != second)
      entry->side = 2;
  }
}

/* OpenCV's direction outranks its inverse, a matrix the same rotation as a vector, and a vector the
 * pose that it is part of. */
static gint
claim (const GcvEntry *entry)
{
  return 4 * (gint) entry->rank + 2 * !entry->backward
      + (entry->count == (entry->kind == GCV_ENTRY_ROTATION ? 9 : 3));
}

static const GcvEntry *
find_best (const Casting *self, GcvEntryKind kind, gint side, const GcvEntry **rival)
{
  const GcvEntry *best = NULL;

  *rival = NULL;
  GCV_FOR_ENTRIES (entry, self->entries)
  {
    if (entry->kind != kind || entry->side != side || (best && claim (entry) < claim (best)))
      continue;
    if (!best || claim (entry) > claim (best)) {
      best = entry;
      *rival = NULL;
    } else if (!gcv_entries_agree (entry, best)) {
      *rival = entry;
    }
  }
  return *rival ? NULL : best;
}

static void
cast (Casting *self, gint role, gint side)
{
  if (!given_key (self, role))
    self->roles[role] = find_best (self, descriptions[role].kind, side, &self->rivals[role]);
}

static gboolean
first_camera_is_origin (const Casting *self, GcvEntryKind kind)
{
  const GcvEntry *rival = NULL, *entry = find_best (self, kind, 0, &rival);

  return !rival && (!entry || gcv_entry_is_identity (entry));
}

/* R and T belong to neither camera, or else to the second if the first is the origin. */
static void
cast_pose (Casting *self)
{
  const GcvEntry **roles = self->roles;

  if (!roles[GCV_ROLE_T] && !self->rivals[GCV_ROLE_T]
      && first_camera_is_origin (self, GCV_ENTRY_TRANSLATION))
    cast (self, GCV_ROLE_T, 1);
  if (roles[GCV_ROLE_T] && roles[GCV_ROLE_T]->side == 1 && !roles[GCV_ROLE_R]
      && !self->rivals[GCV_ROLE_R] && first_camera_is_origin (self, GCV_ENTRY_ROTATION))
    cast (self, GCV_ROLE_R, 1);
  if (roles[GCV_ROLE_R] && roles[GCV_ROLE_R] == roles[GCV_ROLE_R2])
    roles[GCV_ROLE_R1] = roles[GCV_ROLE_R2] = NULL;
}

static gboolean
has_pair (const Casting *self, GcvRole first)
{
  return self->roles[first] && self->roles[first + 1];
}

static gboolean
has_third_camera (const Casting *self)
{
  GCV_FOR_ENTRIES (entry, self->entries)
  if (entry->kind == GCV_ENTRY_CAMERA_MATRIX && entry->side > 1)
    return TRUE;
  return FALSE;
}

static void
cast_all (Casting *self)
{
  const GcvEntry **roles = self->roles;

  if (has_pair (self, GCV_ROLE_K1))
    follow_given_cameras (self);
  else if (has_third_camera (self))
    return;
  for (gint role = 0; role < GCV_N_ROLES; role++)
    cast (self, role, descriptions[role].side);
  cast_pose (self);

  /* A whole rectification places the cameras better than a pose that may be of something else. */
  if (has_pair (self, GCV_ROLE_R1) && has_pair (self, GCV_ROLE_P1) && !given_key (self, GCV_ROLE_T)
      && (!roles[GCV_ROLE_T] || roles[GCV_ROLE_T]->rank <= GCV_RANK_BY_CONTENT))
    roles[GCV_ROLE_R] = roles[GCV_ROLE_T] = NULL;
}

static gboolean
is_missing (const Casting *self, gint role)
{
  const GcvEntry *translation = self->roles[GCV_ROLE_T];

  if (self->roles[role] || given_key (self, role))
    return FALSE;
  if (role == GCV_ROLE_R && translation)
    return translation->count < 12 && (self->rivals[role] || !has_pair (self, GCV_ROLE_R1));
  if (role == GCV_ROLE_R || role == GCV_ROLE_T)
    return !has_pair (self, GCV_ROLE_R1) || !has_pair (self, GCV_ROLE_P1);
  if (descriptions[role].kind == GCV_ENTRY_XI)
    return count_kind (self, GCV_ENTRY_XI) > 0 || self->roles[GCV_ROLE_XI1]
        || self->roles[GCV_ROLE_XI2];
  return role <= GCV_ROLE_D2;
}

/* One rectifying rotation is of no use without the other. */
static gboolean
is_idle (const Casting *self, gint role)
{
  return (role == GCV_ROLE_R1 || role == GCV_ROLE_R2) && !has_pair (self, GCV_ROLE_R1);
}

/* A guess for the user to check: the likeliest entry that no role has yet. */
static const gchar *
suggest (const Casting *self, gint role, const GcvEntry *taken[GCV_N_ROLES])
{
  gint best = -1;

  GCV_FOR_ENTRIES (entry, self->entries)
  {
    const gint fit = claim (entry) + 20 * (entry->side == descriptions[role].side);
    gboolean is_free = entry->kind == descriptions[role].kind && fit > best;

    for (gint other = 0; other < GCV_N_ROLES; other++)
      is_free &= taken[other] != entry && (self->roles[other] != entry || is_idle (self, other));
    if (is_free) {
      taken[role] = entry;
      best = fit;
    }
  }
  if (taken[role])
    return taken[role]->path;
  return descriptions[role].kind == GCV_ENTRY_DISTORTION ? "KEY-or-none" : "KEY";
}

static gboolean
ask_for_keys (const Casting *self, GError **error)
{
  g_autoptr (GString) missing = g_string_new (NULL);
  g_autoptr (GString) setting = g_string_new (NULL);
  g_autofree gchar *keys = list_keys (self);
  const GcvEntry *taken[GCV_N_ROLES] = { NULL };

  for (gint role = 0; role < GCV_N_ROLES; role++) {
    const gchar *name = descriptions[role].name, *key = given_key (self, role);

    if (is_missing (self, role)) {
      if (self->rivals[role] && self->rivals[role]->node->repeated)
        return gcv_node_fail (
            self->rivals[role]->node, error, "appears twice. Remove the outdated one");
      g_string_append_printf (missing, "%s%s", missing->len > 0 ? ", " : "", name);
      key = suggest (self, role, taken);
    }
    if (key)
      g_string_append_printf (setting, "%s%s=%s", setting->len > 0 ? "," : "", name, key);
  }
  return gcv_node_fail (self->reading->files[0], error,
      "has no key that is plainly %s. Found were %s. %s which is which, with 1 for the left "
      "camera, and set calibration-keys=\"%s\"",
      missing->str, keys,
      count_kind (self, GCV_ENTRY_CAMERA_MATRIX) == 1
          ? "That is only one camera matrix: calibrate the two as a stereo pair, or check"
          : "Check",
      setting->str);
}

/* Those may lead into the cameras' frames or out of them, and no choice of keys combines two. */
static gboolean
has_pose_for_each_camera (const Casting *self)
{
  gboolean moved[2] = { FALSE, FALSE };

  GCV_FOR_ENTRIES (entry, self->entries)
  {
    if ((entry->kind != GCV_ENTRY_TRANSLATION && !entry->foreign) || gcv_entry_is_identity (entry))
      continue;
    if (entry->side == 0 || entry->side == 1)
      moved[entry->side] = TRUE;
    else if (!entry->foreign)
      return FALSE;
  }
  return moved[0] && moved[1];
}

static gboolean
explain (const Casting *self, GError **error)
{
  const GcvNode *const *files = self->reading->files;
  const gint cameras = count_kind (self, GCV_ENTRY_CAMERA_MATRIX);
  const gboolean placed
      = count_kind (self, GCV_ENTRY_TRANSLATION) > 0 || count_kind (self, GCV_ENTRY_PROJECTION) > 1;
  g_autofree gchar *keys = list_keys (self);

  for (gint i = 0; i < 2; i++) {
    if (files[i]->document->pickle)
      return gcv_fail_for_pickle (files[i]->document->pickle, error);
    if (gcv_document_is_cut_off (files[i]->document))
      return gcv_document_fail_cut_off (files[i]->document, error);
  }
  if (cameras > 1 && is_missing (self, GCV_ROLE_T) && has_pose_for_each_camera (self))
    return gcv_node_fail (files[1], error,
        "has a pose for each camera, but none between them; found were %s. Save the R and T that "
        "take a point from the left camera's frame into the right one's",
        keys);
  if (cameras > 0 && placed)
    return ask_for_keys (self, error);
  if (cameras == 1)
    return gcv_node_fail (files[0], error,
        "describes one camera. Calibrate the two as a stereo pair, and save both with R and T");
  return gcv_node_fail (files[1], error,
      "has no %s; found were %s. Give the file that has them as calibration-extra, or save all in "
      "one",
      cameras > 0 ? "extrinsics (R and T)" : "intrinsics (K1, D1, K2 and D2)", keys);
}

gboolean
gcv_assign_roles (
    const GcvReading *reading, GArray *entries, const GcvEntry *roles[GCV_N_ROLES], GError **error)
{
  Casting self = { reading, entries, roles, { NULL } };

  for (gint role = 0; role < GCV_N_ROLES; role++)
    if (!take_given_key (&self, role, error))
      return FALSE;
  cast_all (&self);

  if (has_pair (&self, GCV_ROLE_P1) && !roles[GCV_ROLE_K1]
      && count_kind (&self, GCV_ENTRY_CAMERA_MATRIX) + count_kind (&self, GCV_ENTRY_ROTATION) == 0)
    return TRUE;
  for (gint role = 0; role < GCV_N_ROLES; role++)
    if (is_missing (&self, role))
      return explain (&self, error);
  return TRUE;
}
