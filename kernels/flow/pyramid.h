/* An 8-bit grey picture and its halvings, for following points. */
#pragma once

#include "common/arena.h"
#include "common/inline.h"

G_BEGIN_DECLS

#define GCV_MAX_PYRAMID_LEVELS 8
/* How many pyramids one call can build. */
#define GCV_MAX_PYRAMIDS 2

typedef struct {
  GcvPlane plane;
  gint width, height;
} GcvLevel;

/* A pixel lies at the middle of the four below it. */
typedef struct {
  GcvLevel levels[GCV_MAX_PYRAMID_LEVELS];
  gint n_levels;
} GcvPyramid;

/* Outside the level, the edge pixels are repeated. */
GCV_INLINE gint
gcv_level_at (const GcvLevel *level, gint x, gint y)
{
  return GCV_ROW (const guint8, level->plane,
      gcv_clamp (y, 0, level->height - 1))[gcv_clamp (x, 0, level->width - 1)];
}

/* Takes memory for all levels but the first, whose plane the caller sets. */
void gcv_pyramid_lay_out (
    GcvPyramid *self, GcvArena *arena, gint width, gint height, gint n_levels);

/* Fills the upper levels of @count pyramids of one size. */
gboolean gcv_pyramids_build (
    GcvBackend backend, const GcvPyramid *pyramids, gint count, GcvStream stream, GError **error);

/* The same for one, whose first level is copied from @source. */
gboolean gcv_pyramid_build_from (
    GcvBackend backend, const GcvPyramid *self, GcvPlane source, GcvStream stream, GError **error);

gboolean gcv_pyramids_launch (
    const GcvPyramid *pyramids, gint count, GcvPlane source, GcvStream stream, GError **error);

G_END_DECLS
