#pragma once
#include <gcv/fast.h>
G_BEGIN_DECLS
#define GCV_MAX_TRACKS 8192
typedef struct {
  guint64 id;
  gfloat x, y;
  gfloat previous_x, previous_y;
  gfloat disparity;
  guint32 age;
  guint32 reserved[2];
} GcvTrack;
typedef struct {
  guint struct_size;
  gint max_tracks;
  gint spacing;
  gint window;
  gint levels;
} GcvTrackerParams;
#define GCV_TRACKER_PARAMS_INIT \
  { \
    sizeof (GcvTrackerParams), 500, -1, 9, 5 \
  }
typedef struct _GcvTracker GcvTracker;
GCV_API GcvTracker *gcv_tracker_new (
    GcvBackend backend, gint width, gint height, const GcvTrackerParams *params, GError **error);
GCV_API gboolean gcv_tracker_configure (
    GcvTracker *tracker, gint width, gint height, const GcvTrackerParams *params, GError **error);
GCV_API gboolean gcv_tracker_track (GcvTracker *tracker, GcvPlane gray, GcvPlane disparity,
    const GcvKeypoint *keypoints, gint n_keypoints, GcvTrack *tracks, guint32 *count,
    GcvStream stream, GError **error);
GCV_API void gcv_tracker_reset (GcvTracker *tracker);
GCV_API void gcv_tracker_free (GcvTracker *tracker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GcvTracker, gcv_tracker_free)
G_END_DECLS
