/* Moves one track into the next frame. Like flow/follow.h, it needs a patch to be included first.
 */
#pragma once

#include "flow/follow.h"
#include "track/rules.h"

/* The upper levels need only bring a track within the next one's reach. Their windows are wider, to
 * tell repeated patterns apart. */
#define GCV_TRACK_COARSE_STEPS 4
#define GCV_TRACK_COARSE_WIDENING 6
#define GCV_TRACK_FINE_STEPS 6
#define GCV_TRACK_LAST_STEP (GCV_FLOW_SCALE * 3 / 16)
#define GCV_TRACK_STIFFNESS 0.04F
#define GCV_TRACK_MIN_CORRELATION 0.8F
/* The way back must end this near to where the track came from. */
#define GCV_TRACK_MAX_GAP (GCV_FLOW_SCALE / 2)
/* Errors add up if each frame is compared with the last. So a track keeps its patch while it stays
 * this near to where that was cut, and looks this much like it. */
#define GCV_TRACK_ANCHOR_REACH GCV_FLOW_SCALE
#define GCV_TRACK_ANCHOR_CORRELATION 0.9F

GCV_INLINE gboolean
gcv_is_within (GcvFlowPlace a, GcvFlowPlace b, gint reach)
{
  return gcv_distance (a.x, b.x) <= reach && gcv_distance (a.y, b.y) <= reach;
}

/* Starts from the track's motion. If the result is not alive, nothing else of it counts. */
GCV_PATCH_INLINE GcvTrackState
gcv_try_move (const GcvTrackWorkspace *work, gint index, GcvTrackState track, GcvPatch *patch)
{
  const GcvFlowSearch search
      = { work->params.window, GCV_TRACK_FINE_STEPS, GCV_TRACK_STIFFNESS, GCV_TRACK_LAST_STEP };
  const GcvFlowPlace guess
      = { gcv_clamp (track.place.x + track.motion.x, 0, (work->width - 1) * GCV_FLOW_SCALE),
          gcv_clamp (track.place.y + track.motion.y, 0, (work->height - 1) * GCV_FLOW_SCALE) };
  GcvFlowPoint forth = { track.place, guess, TRUE, 0, 0, 0 };

  const GcvFlowSearch coarse
      = { MIN (search.window + GCV_TRACK_COARSE_WIDENING, GCV_FLOW_MAX_WINDOW),
          GCV_TRACK_COARSE_STEPS, GCV_TRACK_STIFFNESS, 0 };
  gcv_flow_descend (&coarse, &work->before, &work->now, work->params.levels - 1, 1, patch, &forth);
  if (track.has_patch && work->has_patches) {
    gcv_patch_copy (patch->samples, gcv_patch_of (work, work->patches, index), search.window);
  } else {
    gcv_flow_cut (&search, &work->before, 0, track.place, patch);
    track.anchor = track.place;
  }
  gcv_flow_settle (&search, &work->now, 0, patch, &forth);
  track.is_alive = forth.is_alive && forth.correlation >= GCV_TRACK_MIN_CORRELATION;
  if (!track.is_alive)
    return track;

  track.has_patch = gcv_is_within (forth.to, track.anchor, GCV_TRACK_ANCHOR_REACH)
      && forth.correlation >= GCV_TRACK_ANCHOR_CORRELATION;
  if (track.has_patch)
    gcv_patch_copy (gcv_patch_of (work, work->moved_patches, index), patch->samples, search.window);

  GcvFlowPoint back = { forth.to, track.place, TRUE, 0, 0, 0 };
  gcv_flow_descend (&search, &work->now, &work->before, 0, 0, patch, &back);
  track.is_alive = back.is_alive && gcv_is_within (back.to, track.place, GCV_TRACK_MAX_GAP);
  track.motion.x = forth.to.x - track.place.x;
  track.motion.y = forth.to.y - track.place.y;
  track.previous = track.place;
  track.place = forth.to;
  track.age += track.age < G_MAXUINT32;
  return track;
}

/* A camera that shakes turns back, so a track that fails tries again from where it was, unless that
 * is much the same on the top level. */
GCV_PATCH_INLINE GcvTrackState
gcv_move_track (const GcvTrackWorkspace *work, gint index, GcvPatch *patch)
{
  const GcvFlowPlace none = { 0, 0 };
  GcvTrackState track = work->tracks[index];

  for (;; track.motion = none) {
    const GcvTrackState moved = gcv_try_move (work, index, track, patch);

    if (moved.is_alive
        || gcv_is_within (track.motion, none, GCV_FLOW_SCALE << work->params.levels >> 2))
      return moved;
  }
}

#ifndef __CUDACC__
static inline void
gcv_move_some_tracks (const GcvTrackWorkspace *work, gint first, gint end)
{
  GcvPatch patch = { 0 };

  for (gint index = first; index < end; index++) {
    gboolean is_crowded = FALSE;

    for (gint older = 0; older < index; older++)
      is_crowded |= gcv_tracks_crowd (work, work->tracks[index].place, work->tracks[older].place);
    work->moved[index] = is_crowded ? (GcvTrackState){ 0 } : gcv_move_track (work, index, &patch);
  }
}
#endif
