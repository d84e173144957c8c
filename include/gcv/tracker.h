/* Follows corners from frame to frame. */
#pragma once

#include <gcv/fast.h>

G_BEGIN_DECLS

/**
 * GCV_MAX_TRACKS:
 *
 * The most tracks in a frame.
 */
#define GCV_MAX_TRACKS 8192

/**
 * GcvTrack:
 * @id: no other track of the tracker ever has it. Later tracks have greater ones.
 * @x: the column; pixel centres lie at whole numbers
 * @y: the row
 * @previous_x: the column in the frame before, or @x for a new track
 * @previous_y: the row in the frame before, or @y for a new track
 * @disparity: in pixels; NaN for a hole, or without disparities
 * @age: how many frames before this one it was seen in
 */
typedef struct {
  guint64 id;
  gfloat x, y;
  gfloat previous_x, previous_y;
  gfloat disparity;
  guint32 age;
  /*< private >*/
  guint32 reserved[2];
} GcvTrack;

/**
 * GcvTrackerParams:
 * @struct_size: set by %GCV_TRACKER_PARAMS_INIT, so that fields can be appended
 * @max_tracks: 1 to %GCV_MAX_TRACKS
 * @spacing: the least distance from a new track to the others, in pixels; -1 for what spreads
 *   @max_tracks over the frame
 * @window: the side of the square that is compared: odd, from 5 to 31
 * @levels: of the pyramid, 1 to 8. Each doubles the motion that can be followed.
 */
typedef struct {
  guint struct_size;
  gint max_tracks;
  gint spacing;
  gint window;
  gint levels;
} GcvTrackerParams;

/**
 * GCV_TRACKER_PARAMS_INIT:
 *
 * The defaults. Start every #GcvTrackerParams from it.
 */
#define GCV_TRACKER_PARAMS_INIT \
  { \
    sizeof (GcvTrackerParams), 500, -1, 9, 5 \
  }

typedef struct _GcvTracker GcvTracker;

/**
 * gcv_tracker_new: (skip)
 *
 * Makes a tracker, on the same terms as gcv_sgm_new().
 */
GCV_API GcvTracker *gcv_tracker_new (
    GcvBackend backend, gint width, gint height, const GcvTrackerParams *params, GError **error);

/**
 * gcv_tracker_configure: (skip)
 *
 * Changes the tracker, on the same terms as gcv_sgm_configure(). Tracks go on unless the size
 * changes. A lower `max_tracks` keeps the oldest. Any change but that of `levels` allocates.
 */
GCV_API gboolean gcv_tracker_configure (
    GcvTracker *tracker, gint width, gint height, const GcvTrackerParams *params, GError **error);

/**
 * gcv_tracker_track: (skip)
 * @gray: the next frame, in 8-bit grey
 * @disparity: its disparity, from gcv_sgm_match(); the data may be %NULL
 * @keypoints: where new tracks may start, from gcv_fast_detect(). Any outside the frame are
 * ignored.
 * @tracks: receives up to `max_tracks`, in the order of their ids
 * @count: receives how many there are
 *
 * With CUDA this only queues work on @stream. The two results may then be in device memory or in
 * pinned host memory. Calls on one tracker must not overlap.
 */
GCV_API gboolean gcv_tracker_track (GcvTracker *tracker, GcvPlane gray, GcvPlane disparity,
    const GcvKeypoint *keypoints, gint n_keypoints, GcvTrack *tracks, guint32 *count,
    GcvStream stream, GError **error);

/**
 * gcv_tracker_reset: (skip)
 *
 * Ends all tracks. Their ids are not used again.
 */
GCV_API void gcv_tracker_reset (GcvTracker *tracker);

/**
 * gcv_tracker_free: (skip)
 * @tracker: (nullable): the engine
 *
 * Frees it, on the same terms as gcv_sgm_free().
 */
GCV_API void gcv_tracker_free (GcvTracker *tracker);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GcvTracker, gcv_tracker_free)

G_END_DECLS
