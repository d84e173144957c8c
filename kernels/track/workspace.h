/* A tracker's memory, and the steps of a frame. Every backend takes the same steps:
 *
 * 1. Each track moves, and marks the disc around it in which no new one may start.
 * 2. Each keypoint outside those discs bids for its cell of a grid. The strongest wins.
 * 3. A winner that has no stronger one too near becomes a candidate.
 * 4. The tracks that are left, and then the strongest candidates, take their places in the list. */
#pragma once

#include <gcv/tracker.h>

#include "common/isa.h"
#include "flow/flow.h"

G_BEGIN_DECLS

typedef struct {
  guint64 id;
  GcvFlowPlace place, previous;
  /* The guess for the next frame. */
  GcvFlowPlace motion;
  /* Where its stored patch was cut, if it has one. */
  GcvFlowPlace anchor;
  gboolean has_patch, is_alive;
  guint32 age;
} GcvTrackState;

typedef struct {
  guint32 survivors, candidates;
} GcvTrackCounts;

typedef struct {
  gint width, height;
  /* With the spacing resolved. */
  GcvTrackerParams params;
  GcvPyramid before, now;

  /* The list between frames, and the same after step 1, each with a patch for each track. */
  guint32 *count;
  GcvTrackState *tracks, *moved;
  gint16 *patches, *moved_patches;
  /* Whether the list, and its patches, are still valid. */
  gboolean has_tracks, has_patches;
  guint64 first_id;

  /* Cleared together, up to the candidates. A bit for each pixel in a disc, and each cell's best
   * bid. */
  GcvTrackCounts *counts;
  guint32 *discs;
  guint64 *cells, *candidates;
  gint row_words, cell_size, cells_across, cells_down;

  /* The caller's. */
  GcvPlane disparity;
  const GcvKeypoint *keypoints;
  gint n_keypoints;
  GcvTrack *results;
  guint32 *result_count;
} GcvTrackWorkspace;

/* Of all that is cleared together, from @counts on. */
static inline gsize
gcv_track_cleared_size (const GcvTrackWorkspace *work)
{
  return (guint8 *) work->candidates - (guint8 *) work->counts;
}

gboolean gcv_track_launch (const GcvTrackWorkspace *work, GcvStream stream, GError **error);

/* Step 1 for some tracks, but for the discs. */
void gcv_move_tracks_reference (gconstpointer work, gint first, gint end);
GCV_DECLARE_VECTOR (void, gcv_move_tracks, (gconstpointer work, gint first, gint end));
/* All that follows, on the host. */
void gcv_renew_tracks (const GcvTrackWorkspace *work);

G_END_DECLS
