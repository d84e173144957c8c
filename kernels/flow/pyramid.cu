// Halves a level several times in one launch, since each halving takes less time than a launch. A
// block takes a tile of the first level with the margin that the others need, which shrinks from
// each to the next.
#include "common/device.h"
#include "common/launch.cuh"
#include "flow/pyramid_pixel.h"

namespace gcv::flow {
namespace {

constexpr int halvings = 4, tile_side = 64;
constexpr dim3 block (32, 16);

__host__ __device__ constexpr int
margin_at (int step)
{
  return (1 << (halvings - step)) - 1;
}

__host__ __device__ constexpr int
side_at (int step)
{
  return (tile_side >> step) + 2 * margin_at (step);
}

struct Pyramids {
  GcvPyramid at[GCV_MAX_PYRAMIDS];
  // If it has data, the first level is copied from it.
  GcvPlane source;
};

// Fills a step's tile with value(x, y), for the level's own coordinates. Outside the level, its
// edge pixels repeat.
template <int STEP, typename Value>
__device__ void
fill_tile (guint8 *tile, const GcvLevel &level, bool writes, Value value)
{
  constexpr int side = side_at (STEP), margin = margin_at (STEP), own = tile_side >> STEP,
                threads = block.x * block.y, rounds = (side * side + threads - 1) / threads;
  const int thread = threadIdx.y * block.x + threadIdx.x, left = blockIdx.x * own - margin,
            top = blockIdx.y * own - margin;
  guint8 values[rounds];

#pragma unroll
  for (int round = 0; round < rounds; round++) {
    const int i = min (round * threads + thread, side * side - 1);
    values[round] = value (gcv_clamp (left + i % side, 0, level.width - 1),
        gcv_clamp (top + i / side, 0, level.height - 1));
  }
#pragma unroll
  for (int round = 0; round < rounds; round++) {
    const int i = round * threads + thread, x = left + i % side, y = top + i / side;

    if (i < side * side)
      tile[i] = values[round];
    if (writes && unsigned (i % side - margin) < own && unsigned (i / side - margin) < own
        && x < level.width && y < level.height)
      GCV_ROW (guint8, level.plane, y)[x] = values[round];
  }
  __syncthreads ();
}

template <int STEP>
__device__ void
halve_from (const GcvPyramid &pyramid, int first, const guint8 *below, guint8 *tile)
{
  if constexpr (STEP <= halvings) {
    constexpr int side = side_at (STEP - 1), own = tile_side >> (STEP - 1);
    const int origin = (blockIdx.y * own - margin_at (STEP - 1)) * side + blockIdx.x * own
        - margin_at (STEP - 1);

    if (first + STEP >= pyramid.n_levels)
      return;
    fill_tile<STEP> (tile, pyramid.levels[first + STEP], true, [&] (int x, int y) {
      const guint8 *corner = &below[(2 * y - 1) * side + 2 * x - 1 - origin];
      const auto row = [&] (int i) {
        return gcv_halving_filter (
            corner[i * side], corner[i * side + 1], corner[i * side + 2], corner[i * side + 3]);
      };

      return gcv_halving_round (gcv_halving_filter (row (0), row (1), row (2), row (3)));
    });
    halve_from<STEP + 1> (pyramid, first, tile, tile + side_at (STEP) * side_at (STEP));
  }
}

__global__ void
__launch_bounds__ (block.x *block.y)
    halve_kernel (const __grid_constant__ Pyramids pyramids, int first)
{
  // Each tile is under a quarter of the one before.
  __shared__ guint8 tiles[side_at (0) * side_at (0) * 4 / 3];
  const GcvPyramid &pyramid = pyramids.at[blockIdx.z];
  const bool copies = first == 0 && pyramids.source.data;
  const GcvPlane from = copies ? pyramids.source : pyramid.levels[first].plane;

  follow_last_kernel ();
  fill_tile<0> (tiles, pyramid.levels[first], copies,
      [&] (int x, int y) { return GCV_ROW (const guint8, from, y)[x]; });
  halve_from<1> (pyramid, first, tiles, tiles + side_at (0) * side_at (0));
}

} // namespace
} // namespace gcv::flow

gboolean
gcv_pyramids_launch (
    const GcvPyramid *pyramids, gint count, GcvPlane source, GcvStream stream, GError **error)
{
  using namespace gcv;
  using namespace gcv::flow;
  Pyramids all = { {}, source };

  for (int i = 0; i < count; i++)
    all.at[i] = pyramids[i];
  for (int first = 0; first + 1 < pyramids->n_levels || (first == 0 && source.data);
       first += halvings) {
    dim3 grid = grid_over (
        pyramids->levels[first].width, pyramids->levels[first].height, dim3 (tile_side, tile_side));

    grid.z = count;
    enqueue_early (halve_kernel, { grid, block, stream }, all, first);
  }
  return gcv_check_launches (error);
}
