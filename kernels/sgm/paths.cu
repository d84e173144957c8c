// Stores the penalties of the vertical and diagonal paths, and of the first half of each
// horizontal path. One launch runs them all, a warp to a block.
#include "sgm/tile.cuh"

namespace gcv::sgm {
namespace {

template <int N> constexpr int ring_depth = N <= 4 ? 8 : 4;

// Streams past the caches, which the census words make better use of.
template <int N>
__device__ void
store_penalties (guint8 *to, const Costs<N> &penalties)
{
  const auto bytes = penalties.narrow ();
  if constexpr (N <= 4)
    __stcs (reinterpret_cast<
                std::remove_const_t<std::remove_reference_t<decltype (bytes.words[0])>> *> (to),
        bytes.words[0]);
  else if constexpr (N == 8)
    __stcs (reinterpret_cast<uint2 *> (to), make_uint2 (bytes.words[0], bytes.words[1]));
  else
    __stcs (reinterpret_cast<uint4 *> (to),
        make_uint4 (bytes.words[0], bytes.words[1], bytes.words[2], bytes.words[3]));
}

// Half of row y, from its end to the middle.
template <int N, int WORDS, int PATH>
__device__ void
follow_row (const GcvSgmWorkspace &work, Tile<N, WORDS> *ring, int y)
{
  constexpr int stride = PATH == 0 ? tile_width : -tile_width;
  const TileFetcher<N, WORDS, tile_width> fetcher (work, PATH);
  const TileMatcher<N, WORDS> matcher (work, PATH);
  const bool stores = lane () * N < work.pixel_bytes;
  Path<N> path (work.config.params.p1);
  int x = PATH == 0 ? 0 : (work.tiles - 1) * tile_width, fetch_x = x;
  guint8 *out = work.volumes + y * work.row_bytes + (x * work.pixel_bytes + lane () * N);

  run_prefetched<ring_depth<N>> (
      PATH == 0 ? work.left_tiles : work.tiles - work.left_tiles,
      [&] (int slot) {
        fetcher.fetch (ring[slot], fetch_x, y);
        fetch_x += stride;
      },
      [&] (int, int slot) {
        const TileCosts<N> costs = matcher.match (ring[slot], x);
#pragma unroll
        for (int i = 0; i < tile_width; i++) {
          const int j = PATH == 0 ? i : tile_width - 1 - i;
          const Costs<N> penalties = path.step (costs.matching[j], costs.p2[j]);
          if (stores)
            store_penalties (out + j * work.pixel_bytes, penalties);
        }
        x += stride;
        out += stride * work.pixel_bytes;
      });
  midpoint<N> (work, PATH, y) = path.costs;
}

// Four neighbouring lines through every row. Diagonal lines that leave at one side come back in at
// the other as new lines, so all warps have the same work.
template <int N, int WORDS, bool DIAGONAL>
__device__ void
follow_columns (const GcvSgmWorkspace &work, Tile<N, WORDS> *ring, int path_number, int tile)
{
  const TileFetcher<N, WORDS, DIAGONAL ? 1 : tile_width> fetcher (work, path_number);
  const TileMatcher<N, WORDS> matcher (work, path_number);
  const int dx = gcv_sgm_path_dx (path_number), dy = gcv_sgm_path_dy (path_number);
  const int row_end = work.tiles * tile_width;
  const bool stores = lane () * N < work.pixel_bytes;
  const Path<N> fresh (work.config.params.p1);
  Path<N> paths[tile_width] = { fresh, fresh, fresh, fresh };
  int x = (DIAGONAL ? tile - 1 : tile) * tile_width, fetch_x = x;
  int fetch_y = dy > 0 ? 0 : work.config.height - 1;
  guint8 *row = work.volumes + (path_number - 1) * work.volume_bytes + fetch_y * work.row_bytes
      + lane () * N;
  const ptrdiff_t row_stride = dy * ptrdiff_t (work.row_bytes);

  const auto next_x = [&] (int from) {
    if (!DIAGONAL)
      return from;
    const int to = from + dx;
    return to == row_end ? -tile_width : to < -tile_width ? row_end - 1 : to;
  };

  run_prefetched<ring_depth<N>> (
      work.config.height,
      [&] (int slot) {
        fetcher.fetch (ring[slot], fetch_x, fetch_y);
        fetch_x = next_x (fetch_x);
        fetch_y += dy;
      },
      [&] (int, int slot) {
        const TileCosts<N> costs = matcher.match (ring[slot], x);
#pragma unroll
        for (int j = 0; j < tile_width; j++) {
          const Costs<N> penalties = paths[j].step (costs.matching[j], costs.p2[j]);
          if (stores && (!DIAGONAL || unsigned (x + j) < unsigned (row_end)))
            store_penalties (row + (x + j) * work.pixel_bytes, penalties);
        }
        x = next_x (x);
        row += row_stride;
      });
}

__host__ __device__ int
diagonal_warps (const GcvSgmWorkspace &work)
{
  return (work.config.params.paths - 4) * (work.tiles + 1);
}

// The longest jobs take the first blocks.
template <int N, int WORDS>
__global__ void
__launch_bounds__ (warp_size) paths_kernel (const __grid_constant__ GcvSgmWorkspace work)
{
  __shared__ Tile<N, WORDS> ring[ring_depth<N>];
  const int diagonal = blockIdx.x;
  const int vertical = diagonal - diagonal_warps (work);
  const int horizontal = vertical - 2 * work.tiles;

  if (vertical < 0)
    follow_columns<N, WORDS, true> (
        work, ring, 4 + diagonal / (work.tiles + 1), diagonal % (work.tiles + 1));
  else if (horizontal < 0)
    follow_columns<N, WORDS, false> (work, ring, 2 + vertical / work.tiles, vertical % work.tiles);
  else if (horizontal % 2 == 0)
    follow_row<N, WORDS, 0> (work, ring, horizontal / 2);
  else
    follow_row<N, WORDS, 1> (work, ring, horizontal / 2);
}

} // namespace
} // namespace gcv::sgm

void
gcv_sgm_launch_paths (const GcvSgmWorkspace *work, GcvStream stream)
{
  using namespace gcv::sgm;
  const int warps = diagonal_warps (*work) + 2 * work->tiles + 2 * work->config.height;

  with_tile_shape (*work, [&] (auto n, auto words) {
    paths_kernel<n.value, words.value><<<warps, gcv::warp_size, 0, stream>>> (*work);
  });
}
