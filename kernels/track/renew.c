/* The steps of workspace.h after the tracks have moved. They are too little work for threads. */
#include <string.h>

#include "track/rules.h"

static gint
list_survivors (const GcvTrackWorkspace *work)
{
  gint count = 0;

  for (gint index = 0; index < gcv_count_tracks (work); index++) {
    const GcvTrackState *track = &work->moved[index];

    if (!track->is_alive)
      continue;
    for (gint row = 1 - work->params.spacing; row < work->params.spacing; row++)
      gcv_mark_disc_row (work, track->place, row);
    if (track->has_patch)
      gcv_patch_copy (gcv_patch_of (work, work->patches, count),
          gcv_patch_of (work, work->moved_patches, index), work->params.window);
    gcv_list_track (work, count++, track);
  }
  return count;
}

static gint
find_candidates (const GcvTrackWorkspace *work)
{
  gint count = 0;

  for (gint index = 0; index < work->n_keypoints; index++) {
    const guint64 bid = gcv_bid (work, index);

    if (bid > 0 && bid > *gcv_cell_of (work, work->keypoints[index]))
      *gcv_cell_of (work, work->keypoints[index]) = bid;
  }
  for (gint cell = 0; cell < work->cells_across * work->cells_down; cell++)
    if (work->cells[cell] > 0 && gcv_is_candidate (work, work->cells[cell]))
      work->candidates[count++] = work->cells[cell];
  return count;
}

/* Restores a heap whose greatest bid is first. qsort() would allocate, and sort more than is
 * wanted. */
static void
sift_down (guint64 *heap, gint count, gint parent)
{
  const guint64 bid = heap[parent];

  for (gint child; (child = 2 * parent + 1) < count; parent = child) {
    child += child + 1 < count && heap[child + 1] > heap[child];
    if (heap[child] < bid)
      break;
    heap[parent] = heap[child];
  }
  heap[parent] = bid;
}

static GcvFlowPlace
motion_near (const GcvTrackState *tracks, gint count, GcvFlowPlace place)
{
  GcvFlowPlace motion = { 0, 0 };

  for (gint i = 0, least = G_MAXINT; i < count; i++)
    if (gcv_square_distance (tracks[i].place, place) < least) {
      least = gcv_square_distance (tracks[i].place, place);
      motion = tracks[i].motion;
    }
  return motion;
}

void
gcv_renew_tracks (const GcvTrackWorkspace *work)
{
  memset (work->counts, 0, gcv_track_cleared_size (work));

  const gint survivors = list_survivors (work);
  gint count = survivors, candidates = count < work->params.max_tracks ? find_candidates (work) : 0;

  for (gint parent = candidates / 2 - 1; parent >= 0; parent--)
    sift_down (work->candidates, candidates, parent);
  for (; candidates > 0 && count < work->params.max_tracks; count++) {
    GcvTrackState track = gcv_start_track (work, work->candidates[0], count - survivors);

    track.motion = motion_near (work->tracks, survivors, track.place);
    gcv_list_track (work, count, &track);
    work->candidates[0] = work->candidates[--candidates];
    sift_down (work->candidates, candidates, 0);
  }
  *work->count = *work->result_count = count;
}
