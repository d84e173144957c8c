#pragma once
#include <gcv/types.h>
G_BEGIN_DECLS
#define GCV_FAST_MAX_LEVELS 16
typedef struct {
  guint16 x, y;
  guint16 strength;
  guint16 level;
} GcvKeypoint;
typedef struct {
  guint32 listed, found;
} GcvKeypointCounts;
typedef struct {
  guint struct_size;
  gint bit_depth;
  gint threshold;
  gint arc_length;
  gboolean nonmax;
  gint max_corners;
  gint cell_size;
  gint max_per_cell;
  gint levels;
  gboolean orientation;
  gdouble scale_factor;
  gboolean nonmax_levels;
  guint reserved;
} GcvFastParams;
#define GCV_FAST_PARAMS_INIT \
  { \
    sizeof (GcvFastParams), 8, 20, 9, TRUE, 0, 0, 1, 1, FALSE, 2.0, FALSE, 0 \
  }
typedef struct _GcvFast GcvFast;
GCV_API GcvFast *gcv_fast_new (
    GcvBackend backend, gint width, gint height, const GcvFastParams *params, GError **error);
GCV_API gboolean gcv_fast_configure (
    GcvFast *fast, gint width, gint height, const GcvFastParams *params, GError **error);
GCV_API gsize gcv_fast_get_capacity (const GcvFast *fast);
GCV_API gboolean gcv_fast_detect (GcvFast *fast, GcvPlane gray, GcvKeypoint *keypoints,
    gfloat *angles, GcvKeypointCounts *counts, GcvStream stream, GError **error);
GCV_API void gcv_fast_free (GcvFast *fast);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GcvFast, gcv_fast_free)
G_END_DECLS
