/* The keys of a file with no schema, and what each holds, told from its numbers and its path. */
#pragma once

#include "calibration/document.h"
#include "calibration/words.h"

#define GCV_MAX_ENTRY_VALUES 16

typedef enum {
  GCV_ENTRY_OTHER,
  GCV_ENTRY_CAMERA_MATRIX,
  GCV_ENTRY_DISTORTION,
  GCV_ENTRY_ROTATION,
  /* A vector, or a whole pose. */
  GCV_ENTRY_TRANSLATION,
  GCV_ENTRY_PROJECTION,
  GCV_ENTRY_XI,
} GcvEntryKind;

/* Of several entries that could be the same part of a calibration, the highest is. */
typedef enum {
  /* Such as new_camera_matrix, or the pose of one of many boards. */
  GCV_RANK_DERIVED,
  GCV_RANK_BY_CONTENT,
  /* It is probably damaged, and reading it will say how. */
  GCV_RANK_BY_NAME,
  GCV_RANK_BY_BOTH,
  /* The name is just the usual letter. */
  GCV_RANK_BY_SYMBOL,
} GcvEntryRank;

typedef struct {
  const GcvNode *node;
  /* 0 or 1. */
  gint file;
  gchar *path;
  /* Those of the path, and the same without the mark of a camera. */
  gchar *words;
  GString *stem;
  /* A count of 0 with children stands for scalars such as fx and k1. */
  gdouble values[GCV_MAX_ENTRY_VALUES];
  gint count;

  GcvEntryKind kind;
  GcvEntryRank rank;
  /* 0 for the first camera and 1 for the second; more for another; or GCV_NO_SIDE. */
  gint side;
  gint number;
  /* Set for a rotation or translation whose name leads from the second camera to the first. */
  gboolean backward;
  /* Set for a translation against something else than a camera, whose kind is "other". */
  gboolean foreign;
} GcvEntry;

/* An array of GcvEntry, in the order of the files. The second file may be the first again. */
GArray *gcv_entries_collect (const GcvNode *first, const GcvNode *second);

#define GCV_FOR_ENTRIES(entry, entries) \
  for (GcvEntry *entry = (GcvEntry *) (gpointer) (entries)->data, \
                *end_ = entry ? entry + (entries)->len : NULL; \
       entry != end_; entry++)

gboolean gcv_entry_says (const GcvEntry *entry, const gchar *parts);
gboolean gcv_entries_agree (const GcvEntry *entry, const GcvEntry *other);
/* Whether its name says that a distortion lacks the tangential terms. */
gboolean gcv_entry_is_radial (const GcvEntry *entry);
/* Whether a rotation, translation or pose moves nothing. */
gboolean gcv_entry_is_identity (const GcvEntry *entry);
