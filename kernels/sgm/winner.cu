// Runs each horizontal path on from the middle of its row, adds the stored paths to it, and finds
// the winners of both views. The sums never reach global memory.
#include "common/shared_memory.cuh"
#include "common/trace.h"
#include "sgm/tile.cuh"

namespace gcv::sgm {
namespace {

template <int N> constexpr int ring_depth = N <= 4 ? 4 : 3;

// A disparity's sum << 16 | its number: the least key is the winner.
constexpr unsigned no_key = ~0U;

// Collects the sums of some pixels, and then judges them together with the lanes spread over
// pixels. That spares each pixel its own warp-wide search for the rival and the neighbours.
template <int N> struct alignas (16) Batch {
  static constexpr int half = N / 2;
  static constexpr int size = warp_size / half;
  static constexpr unsigned excluded = 0x7000;
  using Sums = Words < half, half<4 ? half : 4>;

  // The 16 bytes after the sums also stagger the pixels across the banks.
  struct alignas (16) Pixel {
    Sums sums[warp_size];
    unsigned best_key;

    __device__ unsigned short &sum (int d)
    {
      return reinterpret_cast<unsigned short *> (
          sums)[(d & -N) + 2 * (d & (half - 1)) + (d & half) / half];
    }
  } pixels[size];

  __device__ void put (int slot, const Costs<N> &sums, unsigned best_key)
  {
    Sums words;
#pragma unroll
    for (int r = 0; r < half; r++)
      words.at[r] = sums.pairs[r];
    pixels[slot].sums[lane ()] = words;
    if (lane () == 0)
      pixels[slot].best_key = best_key;
  }

  // Returns the match of slot lane() in the lanes that pass `filled`.
  __device__ unsigned judge (const GcvSgmParams &params, bool filled)
  {
    Pixel &pixel = pixels[lane () % size];
    unsigned best = 0, below = GCV_SGM_NO_SUM, above = GCV_SGM_NO_SUM;
    int winner = 0;

    __syncwarp ();
    if (filled) {
      winner = pixel.best_key & 0xffffU;
      best = pixel.best_key >> 16;
      pixel.sum (winner) = excluded;
      if (winner > 0) {
        below = pixel.sum (winner - 1);
        pixel.sum (winner - 1) = excluded;
      }
      if (winner < params.num_disparities - 1) {
        above = pixel.sum (winner + 1);
        pixel.sum (winner + 1) = excluded;
      }
    }
    __syncwarp ();

    constexpr int vectors = warp_size / 4;
    const uint4 *part = reinterpret_cast<const uint4 *> (pixel.sums) + lane () / size * vectors;
    Pair least = both (excluded);
#pragma unroll
    for (int i = 0; i < vectors; i++) {
      const uint4 sums = part[i];
      least = min_pair (least, min_pair (min_pair (sums.x, sums.y), min_pair (sums.z, sums.w)));
    }
#pragma unroll
    for (int distance = size; distance < warp_size; distance *= 2)
      least = min_pair (least, __shfl_xor_sync (all_lanes, least, distance));

    unsigned rival = fold_pair (least) >> 16;
    if (rival >= params.paths * padding_cost)
      rival = GCV_SGM_NO_SUM;
    return gcv_sgm_match_pack (winner, gcv_sgm_subpixel (&params, below, best, above),
        gcv_sgm_confidence (&params, best, rival));
  }
};

// The least key so far of each right pixel in the range. As the path moves on a pixel, each right
// pixel moves on a disparity, and one leaves the range.
template <int N, bool FORWARD> class RightWinners {
  static constexpr int entry_lane = FORWARD ? 0 : warp_size - 1,
                       exit_lane = warp_size - 1 - entry_lane;
  static constexpr int entry = FORWARD ? 0 : N - 1, exit = N - 1 - entry;
  static constexpr int direction = FORWARD ? 1 : -1;

public:
  __device__ RightWinners ()
  {
#pragma unroll
    for (unsigned &key : keys_)
      key = no_key;
  }

  // The keys of a tile's pixel j.
  __device__ void offer (int j, const unsigned (&keys)[N])
  {
    const unsigned arriving = FORWARD ? __shfl_up_sync (all_lanes, keys_[exit], 1)
                                      : __shfl_down_sync (all_lanes, keys_[exit], 1);
#pragma unroll
    for (int i = exit; i != entry; i -= direction)
      keys_[i] = min (keys_[i - direction], keys[i]);
    keys_[entry] = lane () == entry_lane ? keys[entry] : min (arriving, keys[entry]);
    leaving_[j] = keys_[exit];
  }

  // `column` is the tile's place in the right_winners plane. Atomic because right pixels near the
  // middle get offers from both halves of the row.
  __device__ void finish_tile (unsigned *column) const
  {
    if (lane () == exit_lane)
#pragma unroll
      for (int j = 0; j < tile_width; j++)
        atomicMin (column + j - (exit_lane * N + exit), leaving_[j]);
  }

  __device__ void finish (unsigned *last_column) const
  {
#pragma unroll
    for (int i = 0; i < N; i++)
      atomicMin (last_column - (lane () * N + i), keys_[i]);
  }

private:
  unsigned keys_[N], leaving_[tile_width];
};

// The stored penalties of a tile, each row of a group or a pixel widened to the whole warp.
template <int N, int PATHS> struct alignas (16) Penalties {
  static constexpr int straight = 3, group = group_pixels<N>;

  Group<N> groups[straight][tile_width / group][warp_size];
  typename Costs<N>::Bytes diagonals[(PATHS - 4) * tile_width * warp_size + (PATHS == 4)];

  __device__ void add_to (Costs<N> (&sums)[tile_width]) const
  {
#pragma unroll
    for (int i = 0; i < straight * tile_width / group; i++) {
      const Group<N> stored = groups[i % straight][i / straight][lane ()];
#pragma unroll
      for (int j = 0; j < group; j++)
        sums[i / straight * group + j].add (stored.pixels[j]);
    }
#pragma unroll
    for (int i = 0; i < (PATHS - 4) * tile_width; i++)
      sums[i % tile_width].add (diagonals[i * warp_size + lane ()]);
  }
};

template <int N, int PATHS> class PenaltyFetcher {
  static constexpr int unit = 16, tile_bytes = tile_width * warp_size * N;
  static constexpr int rounds = (tile_bytes + warp_size * unit - 1) / (warp_size * unit);

public:
  __device__ PenaltyFetcher (const GcvSgmWorkspace &work, int x, int y)
      : work_ (work), tile_ (work.volumes + y * work.row_bytes + x * work.pixel_bytes)
  {
  }

  // Then moves on by `stride` pixels.
  __device__ void fetch (bool wanted, Penalties<N, PATHS> &to, int stride)
  {
#pragma unroll
    for (int volume = 0; volume < PATHS - 1; volume++)
#pragma unroll
      for (int round = 0; round < rounds; round++) {
        const int pixels = volume < to.straight ? to.group : 1;
        const unsigned offset = (round * warp_size + lane ()) * unit,
                       wide_row = pixels * warp_size * N, row = pixels * work_.pixel_bytes;

        copy_async_if<unit> (wanted && offset < tile_bytes && offset % wide_row < row,
            reinterpret_cast<guint8 *> (&to) + volume * tile_bytes + offset,
            tile_ + (volume * work_.volume_bytes + (offset / wide_row * row + offset % wide_row)));
      }
    tile_ += stride * work_.pixel_bytes;
  }

private:
  const GcvSgmWorkspace &work_;
  const guint8 *tile_;
};

// What one warp keeps in shared memory.
template <int N, int WORDS, int PATHS> struct Shared {
  Batch<N> batch;
  Tile<N, WORDS> tiles[ring_depth<N>];
  Penalties<N, PATHS> penalties[ring_depth<N>];
};

template <int N>
__device__ void
make_keys (const Costs<N> &sums, unsigned (&keys)[N])
{
#pragma unroll
  for (int r = 0; r < N / 2; r++) {
    keys[r] = sums.pairs[r] * 0x10000U + (lane () * N + r);
    keys[r + N / 2] = __byte_perm (sums.pairs[r], lane () * N + r + N / 2, 0x3254);
  }
}

template <int N>
__device__ unsigned
least_key (const unsigned (&keys)[N])
{
  unsigned least = keys[0];
#pragma unroll
  for (int i = 1; i < N; i++)
    least = min (least, keys[i]);
  return warp_min (least);
}

template <int N, int WORDS, int PATHS, bool FORWARD>
__device__ void
finish_row (const GcvSgmWorkspace &work, Shared<N, WORDS, PATHS> &shared, int y)
{
  constexpr int path_number = FORWARD ? 0 : 1, stride = FORWARD ? tile_width : -tile_width;
  constexpr int batch_tiles = Batch<N>::size / tile_width;
  const GcvSgmParams &params = work.config.params;
  const int steps = FORWARD ? work.tiles - work.left_tiles : work.left_tiles;
  if (steps == 0)
    return;

  int x = (FORWARD ? work.left_tiles : work.left_tiles - 1) * tile_width;
  TileFetcher<N, WORDS, tile_width> fetcher (work, path_number, x, y);
  PenaltyFetcher<N, PATHS> penalty_fetcher (work, x, y);
  const TileMatcher<N, WORDS> matcher (work, path_number);
  unsigned *right_row = work.planes + (work.right_winners + y * work.plane_pitch);
  unsigned *match_row = work.planes + (work.matches + y * work.plane_pitch);
  RightWinners<N, FORWARD> right_winners;
  Path<N> path (params.p1);

  path.costs = midpoint<N> (work, path_number, y);
  run_pipelined<ring_depth<N>> (
      steps,
      [&] (bool wanted, int slot) {
        fetcher.fetch (wanted, shared.tiles[slot], stride);
        penalty_fetcher.fetch (wanted, shared.penalties[slot], stride);
      },
      [&] (int slot) { return matcher.measure (shared.tiles[slot]); },
      [&] (TileDistances<N> &distances) { return matcher.finish (distances, x); },
      [&] (int step, int slot, const TileCosts<N> &costs) {
        const int batch_tile = unsigned (step) % batch_tiles;
        Costs<N> sums[tile_width];
#pragma unroll
        for (int i = 0; i < tile_width; i++) {
          const int j = FORWARD ? i : tile_width - 1 - i;
          sums[j] = path.step (costs.matching[j], costs.p2[j]);
#pragma unroll
          for (int r = 0; r < N / 2; r++)
            sums[j].pairs[r] += PATHS * costs.matching[j].pairs[r];
        }
        shared.penalties[slot].add_to (sums);
#pragma unroll
        for (int i = 0; i < tile_width; i++) {
          const int j = FORWARD ? i : tile_width - 1 - i;
          unsigned keys[N];
          make_keys (sums[j], keys);
          shared.batch.put (batch_tile * tile_width + j, sums[j], least_key (keys));
          right_winners.offer (j, keys);
        }
        right_winners.finish_tile (right_row + x);

        if (batch_tile == batch_tiles - 1 || step == steps - 1) {
          const int tiles_ago = batch_tile - lane () / tile_width;
          const int pixel_x = x - tiles_ago * stride + lane () % tile_width;
          const bool filled = tiles_ago >= 0 && pixel_x < work.config.width;
          const unsigned match = shared.batch.judge (params, filled);
          if (filled)
            match_row[pixel_x] = match;
        }
        x += stride;
      });
  right_winners.finish (right_row + (FORWARD ? x - 1 : 0));
}

constexpr int usual_shared_limit = 48 << 10;

// Blocks of two warps are faster than blocks of one, where shared memory allows them.
template <typename WarpShared>
constexpr int block_warps = 2 * sizeof (WarpShared) <= usual_shared_limit ? 2 : 1;

template <int N, int WORDS, int PATHS, int WARPS>
__global__ void
__launch_bounds__ (WARPS *warp_size) winner_kernel (const __grid_constant__ GcvSgmWorkspace work)
{
  extern __shared__ uint4 memory[];
  auto &shared = reinterpret_cast<Shared<N, WORDS, PATHS> *> (memory)[warp_in_block ()];
  const int half_row = blockIdx.x * WARPS + warp_in_block ();

  if (half_row < work.config.height)
    finish_row<N, WORDS, PATHS, true> (work, shared, half_row);
  else
    finish_row<N, WORDS, PATHS, false> (work, shared, half_row - work.config.height);
}

template <int N, int WORDS, int PATHS>
void
launch (const GcvSgmWorkspace &work, GcvStream stream)
{
  constexpr int warps = block_warps<Shared<N, WORDS, PATHS>>;
  constexpr int size = warps * sizeof (Shared<N, WORDS, PATHS>);
  const auto kernel = winner_kernel<N, WORDS, PATHS, warps>;

  if (size > usual_shared_limit)
    gcv::allow_shared_memory (kernel, size);
  enqueue (kernel, { 2 * work.config.height / warps, dim3 (warp_size, warps), stream, size }, work);
}

} // namespace
} // namespace gcv::sgm

void
gcv_sgm_launch_winner (const GcvSgmWorkspace *work, GcvStream stream)
{
  using namespace gcv::sgm;
  GCV_TRACE ("sgm winner");
  const int paths = work->config.params.paths;

  with_tile_shape (*work, [&] (auto n, auto words) {
    (paths == 4 ? launch<n.value, words.value, 4> : launch<n.value, words.value, 8>) (*work,
        stream);
  });
}
