// Labels the pixels by the last frame's regions: moves those with the picture, and revises them
// where it has changed.
#include "segtree/pieces.cuh"
#include "segtree/temporal_rules.h"

namespace gcv::segtree {
namespace {

constexpr int tile = GCV_MOTION_TILE, patch = GCV_MOTION_PATCH, side = GCV_MOTION_SIDE;
constexpr int tile_pixels = tile * tile, tile_words = tile / 4;
// Odd, so that the rows of a warp's shifts start in different banks.
constexpr int patch_words = 9;
static_assert (side * side <= tile_pixels && patch + 4 <= 4 * patch_words);

// A thread tries one shift, on four samples at a time, and then moves one pixel.
__global__ void
__launch_bounds__ (tile_pixels) move_tiles (const __grid_constant__ GcvSegtreeWorkspace work)
{
  __shared__ alignas (16) unsigned now[tile][tile_words];
  __shared__ unsigned before[patch][patch_words], best;
  __shared__ int lightening;
  const GcvReshape &self = work.reshape;
  const GcvSegtreeConfig &config = work.config;
  const int tile_x = blockIdx.x * tile, tile_y = blockIdx.y * tile;
  const int left = gcv_motion_window (tile_x, config.width),
            top = gcv_motion_window (tile_y, config.height);
  const int x = left + threadIdx.x % tile, y = top + threadIdx.x / tile;
  const GcvMetricColor color = self.colors[gcv_clamped_pixel (&config, x, y)];

  reinterpret_cast<guint8 *> (now)[threadIdx.x] = gcv_motion_sample (color);
#pragma unroll
  for (int row = threadIdx.x / warp_size; row < patch; row += tile_pixels / warp_size)
    reinterpret_cast<guint8 *> (before[row])[lane ()]
        = gcv_motion_sample (self.history.anchors[gcv_clamped_pixel (
            &config, left + lane () - GCV_MOTION_RANGE, top + row - GCV_MOTION_RANGE)]);
  if (threadIdx.x == 0) {
    best = ~0U;
    lightening = 0;
  }
  __syncthreads ();

  const unsigned own_shift = min (threadIdx.x, side * side - 1), column = own_shift % side;
  unsigned differences = 0;
#pragma unroll
  for (int row = 0; row < tile; row++) {
    const unsigned *words = &before[row + own_shift / side][column / 4];
#pragma unroll
    for (int i = 0; i < tile_words; i++)
      differences
          += __vsadu4 (now[row][i], __funnelshift_r (words[i], words[i + 1], column % 4 * 8));
  }
  if (const unsigned rank = warp_min (gcv_motion_rank (differences, own_shift)); lane () == 0)
    atomicMin (&best, rank);
  __syncthreads ();

  const unsigned shift = best & 0xff;
  const int source
      = gcv_clamped_pixel (&config, x + gcv_motion_dx (shift), y + gcv_motion_dy (shift));
  if (const int sum = warp_sum (color.c[0] - self.history.anchors[source].c[0]); lane () == 0)
    atomicAdd (&lightening, sum);
  __syncthreads ();
  if (x >= tile_x && x < config.width && y >= tile_y && y < config.height)
    gcv_move_pixel (&self, &config, shift, lightening, x, y);
}

__global__ void
__launch_bounds__ (threads, blocks_per_multiprocessor)
    revise (const __grid_constant__ GcvSegtreeWorkspace work)
{
  const GcvReshape &self = work.reshape;
  const GcvSpatialCost cost = gcv_merge_cost (&work.config, count_wanted (work));
  const unsigned width = work.config.width;

  for_each (work.state->pieces, [&] (unsigned piece) {
    self.changes[piece] = 0;
    self.choices[piece] = GCV_NO_CHOICE;
  });
  sync_grid ();
  for_each_pixel_together (work, [&] (unsigned pixel, bool exists) {
    const unsigned piece = self.pieces[pixel];
    guint64 change = exists ? gcv_pixel_change (&self, pixel) : 0;

    if (sum_runs (piece, change))
      add_to (reinterpret_cast<guint64 &> (self.changes[piece]), change);
  });
  sync_grid ();
  for_each (count_pixels (work), [&] (unsigned pixel) {
    const unsigned piece = self.pieces[pixel];
    if (self.changes[piece] <= 0)
      return;

    const guint64 vote = gcv_pixel_vote (&self, &work.config, cost, pixel % width, pixel / width);
    if (vote < __ldcg (&self.choices[piece]))
      atomicMin (reinterpret_cast<unsigned long long *> (&self.choices[piece]), vote);
  });
  sync_grid ();
  for_each (count_pixels (work), [&] (unsigned pixel) { gcv_revise_pixel (&self, pixel); });
}

} // namespace
} // namespace gcv::segtree

void
gcv_reshape_launch_follow (const GcvSegtreeWorkspace *work, GcvStream stream)
{
  using namespace gcv;
  using namespace gcv::segtree;

  enqueue (move_tiles,
      { grid_over (work->config.width, work->config.height, dim3 (tile, tile)), tile_pixels,
          stream },
      *work);
  enqueue (revise, over_grid (*work, stream), *work);
}
