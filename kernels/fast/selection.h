/* From every corner found to those that are listed, on the host. */
#pragma once

#include "common/arena.h"
#include "fast/rules.h"

G_BEGIN_DECLS

typedef struct {
  /* Every corner found, and for each its place in the order of strength and its fate. */
  GcvKeypoint *corners;
  guint32 *by_strength;
  guint8 *kept;
  gint *cell_counts;
  /* For each pixel of one level: its corner's place in the list, or -1. */
  gint *places;
} GcvFastSelection;

/* The most corners that a frame can have. */
gsize gcv_fast_most_corners (const GcvFastConfig *config);

void gcv_fast_selection_layout (
    GcvFastSelection *self, const GcvFastConfig *config, GcvArena *arena);
/* Of the @found corners. Writes the keypoints and the counts. */
void gcv_fast_select (const GcvFastSelection *self, const GcvFastConfig *config, guint found,
    const GcvFastResults *results);

G_END_DECLS
