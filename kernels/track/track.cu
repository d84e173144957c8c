// The steps of workspace.h, a kernel each. A warp takes a track, and a thread a keypoint or a cell.
#include "flow/patch.cuh"
// It needs the patch.
#include "track/move.h"

namespace gcv::track {
namespace {

constexpr int block_warps = 4;
constexpr dim3 warps_block (warp_size, block_warps);

__device__ int
warp_index ()
{
  return blockIdx.x * block_warps + threadIdx.y;
}

// Of the indices under `count`. The whole warp calls it.
template <typename Holds>
__device__ int
count_if (int count, Holds holds)
{
  int own = 0;
#pragma unroll 4
  for (int i = threadIdx.x; i < count; i += warp_size)
    own += holds (i);
  return warp_sum (own);
}

__global__ void
__launch_bounds__ (warp_size *block_warps)
    move_tracks (const __grid_constant__ GcvTrackWorkspace work)
{
  __shared__ GcvPatch patches[block_warps];
  const int index = warp_index ();
  GcvTrackState track = {};

  follow_last_kernel ();
  if (index < gcv_count_tracks (&work) && count_if (index, [&] (int older) {
        return gcv_tracks_crowd (&work, work.tracks[index].place, work.tracks[older].place);
      }) == 0)
    track = gcv_move_track (&work, index, &patches[threadIdx.y]);
  if (threadIdx.x == 0 && index < work.params.max_tracks)
    work.moved[index] = track;
  if (!track.is_alive)
    return;
  if (threadIdx.x == 0)
    atomicAdd (&work.counts->survivors, 1);
  for (int row = 1 - work.params.spacing + threadIdx.x; row < work.params.spacing; row += warp_size)
    gcv_mark_disc_row (&work, track.place, row);
}

__global__ void
bid_for_cells (const __grid_constant__ GcvTrackWorkspace work)
{
  follow_last_kernel ();
  if (const guint64 bid = thread_x () < work.n_keypoints ? gcv_bid (&work, thread_x ()) : 0;
      bid > 0)
    atomicMax (
        reinterpret_cast<unsigned long long *> (gcv_cell_of (&work, work.keypoints[thread_x ()])),
        bid);
}

__global__ void
find_candidates (const __grid_constant__ GcvTrackWorkspace work)
{
  follow_last_kernel ();
  if (const guint64 bid
      = thread_x () < work.cells_across * work.cells_down ? work.cells[thread_x ()] : 0;
      bid > 0 && gcv_is_candidate (&work, bid))
    work.candidates[atomicAdd (&work.counts->candidates, 1)] = bid;
}

__device__ void
list_survivor (const GcvTrackWorkspace &work, int index)
{
  const GcvTrackState track = work.moved[index];
  const int place = count_if (index, [&] (int older) { return work.moved[older].is_alive; });

  if (track.is_alive && track.has_patch)
    gcv_patch_copy (gcv_patch_of (&work, work.patches, place),
        gcv_patch_of (&work, work.moved_patches, index), work.params.window);
  if (track.is_alive && threadIdx.x == 0)
    gcv_list_track (&work, place, &track);
}

__device__ GcvFlowPlace
motion_near (const GcvTrackWorkspace &work, GcvFlowPlace place)
{
  unsigned least = ~0U, nearest = ~0U;
#pragma unroll 4
  for (int i = threadIdx.x; i < work.params.max_tracks; i += warp_size)
    if (const unsigned distance = gcv_square_distance (work.moved[i].place, place);
        work.moved[i].is_alive & (distance < least)) {
      least = distance;
      nearest = i;
    }
  nearest = warp_min (least == warp_min (least) ? nearest : ~0U);
  return nearest == ~0U ? GcvFlowPlace{} : work.moved[nearest].motion;
}

// A candidate's rank is how many bid more. Most soon find more of those than there is room for.
__device__ void
list_candidate (const GcvTrackWorkspace &work, GcvTrackCounts counts, guint64 bid)
{
  constexpr int stretch = 1024;
  const int room = work.params.max_tracks - counts.survivors;
  int rank = 0;

  for (unsigned first = 0; first < counts.candidates && rank < room; first += stretch)
    rank += count_if (min (counts.candidates - first, stretch),
        [&] (int i) { return work.candidates[first + i] > bid; });
  if (rank >= room)
    return;

  GcvTrackState track = gcv_start_track (&work, bid, rank);
  track.motion = motion_near (work, track.place);
  if (threadIdx.x == 0)
    gcv_list_track (&work, counts.survivors + rank, &track);
}

// The first row of blocks lists the survivors, and the second the candidates.
__global__ void
__launch_bounds__ (warp_size *block_warps)
    list_tracks (const __grid_constant__ GcvTrackWorkspace work)
{
  follow_last_kernel ();
  const GcvTrackCounts counts = *work.counts;

  if (blockIdx.y == 0 && warp_index () < work.params.max_tracks)
    list_survivor (work, warp_index ());
  for (unsigned i = warp_index (); blockIdx.y == 1 && i < counts.candidates;
       i += gridDim.x * block_warps)
    list_candidate (work, counts, work.candidates[i]);
  if (blockIdx.y == 1 && warp_index () == 0 && threadIdx.x == 0)
    *work.count = *work.result_count
        = min (counts.survivors + counts.candidates, work.params.max_tracks);
}

} // namespace
} // namespace gcv::track

gboolean
gcv_track_launch (const GcvTrackWorkspace *work, GcvStream stream, GError **error)
{
  using namespace gcv;
  using namespace gcv::track;
  // Enough for the candidates of a tracker with very few tracks too.
  constexpr int min_list_blocks = 64;
  const int track_blocks = blocks_over (work->params.max_tracks, block_warps);

  enqueue_early (move_tracks, { track_blocks, warps_block, stream }, *work);
  enqueue_early (bid_for_cells, { blocks_over (work->n_keypoints), item_block, stream }, *work);
  enqueue_early (find_candidates,
      { blocks_over (work->cells_across * work->cells_down), item_block, stream }, *work);
  enqueue_early (
      list_tracks, { dim3 (MAX (track_blocks, min_list_blocks), 2), warps_block, stream }, *work);
  return gcv_check_launches (error);
}
