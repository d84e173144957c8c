// Stores the penalties of the vertical and diagonal paths, and of the first half of each
// horizontal path. One launch runs them all.
#include "common/trace.h"
#include "sgm/tile.cuh"

namespace gcv::sgm {
namespace {

template <int N> constexpr int ring_depth = N <= 4 ? 8 : 4;

// Streams past the caches, which the census words make better use of.
template <typename Value>
__device__ void
stream_out (guint8 *to, const Value &value)
{
  using Vector = std::conditional_t<sizeof value == 16, uint4,
      std::conditional_t<sizeof value == 8, uint2,
          std::conditional_t<sizeof value == 4, unsigned, unsigned short>>>;
  Vector vector;

  memcpy (&vector, &value, sizeof vector);
  __stcs (reinterpret_cast<Vector *> (to), vector);
}

// Writes COUNT pixels at a time of a straight path.
template <int N, int COUNT = tile_width> class TileWriter {
  static constexpr int groups = COUNT / group_pixels<N>;

public:
  __device__ TileWriter (const GcvSgmWorkspace &work, int volume, int x, int y)
      : stores_ (lane () * N < work.pixel_bytes), group_bytes_ (group_pixels<N> * work.pixel_bytes),
        next_ (work.volumes + volume * work.volume_bytes + y * work.row_bytes
            + (x * work.pixel_bytes + lane () * int (sizeof (Group<N>))))
  {
  }

  __device__ void put (int j, const Costs<N> &penalties)
  {
    groups_[j / group_pixels<N>].pixels[j % group_pixels<N>] = penalties.narrow ();
  }

  // Then moves on by `stride` bytes.
  __device__ void write (int stride)
  {
#pragma unroll
    for (int group = 0; group < groups; group++)
      if (stores_)
        stream_out (next_ + group * group_bytes_, groups_[group]);
    next_ += stride;
  }

private:
  const bool stores_;
  const int group_bytes_;
  guint8 *next_;
  Group<N> groups_[groups];
};

// Half of row y, from its end to the middle.
template <int N, int WORDS, int PATH>
__device__ void
follow_row (const GcvSgmWorkspace &work, Tile<N, WORDS> *ring, int y)
{
  constexpr int stride = PATH == 0 ? tile_width : -tile_width;
  int x = PATH == 0 ? 0 : (work.tiles - 1) * tile_width;
  TileFetcher<N, WORDS, tile_width> fetcher (work, PATH, x, y);
  const TileMatcher<N, WORDS> matcher (work, PATH);
  TileWriter<N> writer (work, 0, x, y);
  Path<N> path (work.config.params.p1);

  run_pipelined<ring_depth<N>> (
      PATH == 0 ? work.left_tiles : work.tiles - work.left_tiles,
      [&] (bool wanted, int slot) { fetcher.fetch (wanted, ring[slot], stride); },
      [&] (int slot) { return matcher.measure (ring[slot]); },
      [&] (TileDistances<N> &distances) { return matcher.finish (distances, x); },
      [&] (int, int, const TileCosts<N> &costs) {
#pragma unroll
        for (int i = 0; i < tile_width; i++) {
          const int j = PATH == 0 ? i : tile_width - 1 - i;
          writer.put (j, path.step (costs.matching[j], costs.p2[j]));
        }
        writer.write (stride * work.pixel_bytes);
        x += stride;
      });
  midpoint<N> (work, PATH, y) = path.costs;
}

// COUNT columns of the tile at x, from its FIRST on, through every row.
template <int N, int WORDS, int FIRST, int COUNT>
__device__ void
follow_columns (const GcvSgmWorkspace &work, Tile<N, WORDS> *ring, int path_number, int x)
{
  const int dy = gcv_sgm_path_dy (path_number), y = dy > 0 ? 0 : work.config.height - 1;
  const int word_stride = dy * work.plane_pitch, byte_stride = dy * int (work.row_bytes);
  TileFetcher<N, WORDS, tile_width> fetcher (work, path_number, x, y);
  const TileMatcher<N, WORDS> matcher (work, path_number);
  // Or the warps at the border would be the last to finish.
  const TileBorder<N> border = matcher.border_at (x);
  TileWriter<N, COUNT> writer (work, path_number - 1, x + FIRST, y);
  const Path<N> fresh (work.config.params.p1);
  Path<N> paths[tile_width] = { fresh, fresh, fresh, fresh };

  run_pipelined<ring_depth<N>> (
      work.config.height,
      [&] (bool wanted, int slot) { fetcher.fetch (wanted, ring[slot], word_stride); },
      [&] (int slot) { return matcher.measure (ring[slot]); },
      [&] (TileDistances<N> &distances) {
        return matcher.finish (
            distances, x, [&] (TileCosts<N> &costs) { matcher.mend (costs, border); });
      },
      [&] (int, int, const TileCosts<N> &costs) {
#pragma unroll
        for (int j = 0; j < COUNT; j++)
          writer.put (j, paths[j].step (costs.matching[FIRST + j], costs.p2[FIRST + j]));
        writer.write (byte_stride);
      });
}

// Lines that leave at one side come back in at the other as new lines, so all warps have the same
// work.
template <int N, int WORDS>
__device__ void
follow_diagonals (const GcvSgmWorkspace &work, Tile<N, WORDS> *ring, int path_number, int x)
{
  const int dx = gcv_sgm_path_dx (path_number), dy = gcv_sgm_path_dy (path_number);
  const int row_end = work.tiles * tile_width, y = dy > 0 ? 0 : work.config.height - 1;
  TileFetcher<N, WORDS, 1> fetcher (work, path_number, x, y);
  const TileMatcher<N, WORDS> matcher (work, path_number);
  const bool stores = lane () * N < work.pixel_bytes;
  const Path<N> fresh (work.config.params.p1);
  Path<N> paths[tile_width] = { fresh, fresh, fresh, fresh };
  guint8 *row
      = work.volumes + (path_number - 1) * work.volume_bytes + y * work.row_bytes + lane () * N;
  int fetch_x = x;

  const auto next_x = [&] (int from) {
    const int to = from + dx;
    return to == row_end ? -tile_width : to < -tile_width ? row_end - 1 : to;
  };

  run_pipelined<ring_depth<N>> (
      work.config.height,
      [&] (bool wanted, int slot) {
        fetcher.fetch (wanted, ring[slot], dy * work.plane_pitch + next_x (fetch_x) - fetch_x);
        fetch_x = next_x (fetch_x);
      },
      [&] (int slot) { return matcher.measure (ring[slot]); },
      [&] (TileDistances<N> &distances) { return matcher.finish (distances, x); },
      [&] (int, int, const TileCosts<N> &costs) {
#pragma unroll
        for (int j = 0; j < tile_width; j++) {
          const Costs<N> penalties = paths[j].step (costs.matching[j], costs.p2[j]);
          if (stores && unsigned (x + j) < unsigned (row_end))
            stream_out (row + (x + j) * work.pixel_bytes, penalties.narrow ());
        }
        x = next_x (x);
        row += dy * int (work.row_bytes);
      });
}

template <int N, int WORDS>
__device__ void
follow_vertical (const GcvSgmWorkspace &work, Tile<N, WORDS> *ring, int warp)
{
  constexpr int half = tile_width / 2;
  const int tile = warp / work.column_warps, path_number = 2 + tile / work.tiles,
            x = tile % work.tiles * tile_width;

  if constexpr (half < group_pixels<N>)
    follow_columns<N, WORDS, 0, tile_width> (work, ring, path_number, x);
  else if (work.column_warps == 1)
    follow_columns<N, WORDS, 0, tile_width> (work, ring, path_number, x);
  else if (warp % 2 == 0)
    follow_columns<N, WORDS, 0, half> (work, ring, path_number, x);
  else
    follow_columns<N, WORDS, half, half> (work, ring, path_number, x);
}

__host__ __device__ int
vertical_warps (const GcvSgmWorkspace &work)
{
  return 2 * work.tiles * work.column_warps;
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
  const int horizontal = vertical - vertical_warps (work);

  if (vertical < 0)
    follow_diagonals<N, WORDS> (work, ring, 4 + diagonal / (work.tiles + 1),
        (diagonal % (work.tiles + 1) - 1) * tile_width);
  else if (horizontal < 0)
    follow_vertical<N, WORDS> (work, ring, vertical);
  else if (horizontal < work.config.height)
    follow_row<N, WORDS, 0> (work, ring, horizontal);
  else
    follow_row<N, WORDS, 1> (work, ring, horizontal - work.config.height);
}

} // namespace
} // namespace gcv::sgm

void
gcv_sgm_launch_paths (const GcvSgmWorkspace *work, GcvStream stream)
{
  using namespace gcv::sgm;
  GCV_TRACE ("sgm paths");
  const int warps = diagonal_warps (*work) + vertical_warps (*work) + 2 * work->config.height;

  with_tile_shape (*work, [&] (auto n, auto words) {
    gcv::enqueue (paths_kernel<n.value, words.value>, { warps, gcv::warp_size, stream }, *work);
  });
}
