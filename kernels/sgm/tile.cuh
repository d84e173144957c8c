// Fetches what a warp needs for a tile of four pixels into shared memory, some tiles ahead of its
// use, and turns that into matching costs.
#pragma once

#include <cuda_pipeline_primitives.h>

#include "sgm/path.cuh"

namespace gcv::sgm {

constexpr int tile_width = GCV_SGM_TILE;

// Calls `launch` with the workspace's lane_disparities and census_words as constants.
template <typename Launch>
void
with_tile_shape (const GcvSgmWorkspace &work, Launch launch)
{
  const auto with_words = [&] (auto n) {
    if (work.census_words == 1)
      launch (n, std::integral_constant<int, 1> ());
    else
      launch (n, std::integral_constant<int, 2> ());
  };
  switch (work.lane_disparities) {
    case 2:
      return with_words (std::integral_constant<int, 2> ());
    case 4:
      return with_words (std::integral_constant<int, 4> ());
    case 8:
      return with_words (std::integral_constant<int, 8> ());
    default:
      return with_words (std::integral_constant<int, 16> ());
  }
}

// Without a branch, which would keep the compiler from interleaving it with other work.
template <int BYTES>
__device__ void
copy_async_if (bool wanted, void *to, const void *from)
{
#if __CUDA_ARCH__ >= 800
  const unsigned address = __cvta_generic_to_shared (to);
  if constexpr (BYTES == 16)
    asm volatile(
        "{ .reg .pred p; setp.ne.b32 p, %0, 0; @p cp.async.cg.shared.global [%1], [%2], 16; }" ::
            "r"(int (wanted)),
        "r"(address), "l"(from)
        : "memory");
  else
    asm volatile(
        "{ .reg .pred p; setp.ne.b32 p, %0, 0; @p cp.async.ca.shared.global [%1], [%2], 4; }" ::"r"(
            int (wanted)),
        "r"(address), "l"(from)
        : "memory");
#else
  if (wanted)
    __pipeline_memcpy_async (to, from, BYTES);
#endif
}

// For each step: fetch(wanted, slot) fills a slot of a ring of DEPTH, DEPTH - 1 steps early;
// measure(slot) reads it one step early, beside the last step's dependent chain; and
// finish(measured) and consume(step, slot, finished) do the rest. Past the last step, fetches are
// not wanted and stale slots are measured in vain.
template <int DEPTH, typename Fetch, typename Measure, typename Finish, typename Consume>
__device__ void
run_pipelined (int steps, Fetch fetch, Measure measure, Finish finish, Consume consume)
{
  static_assert (DEPTH >= 3, "a step in flight, one measured and one consumed");
#pragma unroll 1
  for (int step = 0; step < DEPTH - 1; step++) {
    fetch (step < steps, step);
    __pipeline_commit ();
  }
  __pipeline_wait_prior (DEPTH - 2);
  __syncwarp ();
  auto measured = measure (0);

#pragma unroll 1
  for (int step = 0; step < steps; step++) {
    const auto finished = finish (measured);

    __pipeline_wait_prior (DEPTH - 3);
    __syncwarp ();
    fetch (step + DEPTH - 1 < steps, unsigned (step + DEPTH - 1) % DEPTH);
    __pipeline_commit ();
    measured = measure (unsigned (step + 1) % DEPTH);
    consume (step, unsigned (step) % DEPTH, finished);
  }
}

template <int N, int WORDS> struct alignas (16) Tile {
  static constexpr int range = warp_size * N;
  static constexpr int window = range + tile_width;

  // From `range` columns before the tile to its end.
  unsigned right[WORDS][window];
  unsigned left[WORDS][tile_width];
  unsigned p2[tile_width];
};

// Copies tiles UNIT words at a time: 4 where their columns are multiples of 4, else 1.
template <int N, int WORDS, int UNIT> class TileFetcher {
  using Shape = Tile<N, WORDS>;
  static constexpr int words = sizeof (Shape) / sizeof (unsigned);
  static constexpr int rounds = (words / UNIT + warp_size - 1) / warp_size;

public:
  // Starts at the tile of pixel (x, y).
  __device__ TileFetcher (const GcvSgmWorkspace &work, int path, int x, int y)
  {
#pragma unroll
    for (int round = 0; round < rounds; round++) {
      const int word = (round * warp_size + lane ()) * UNIT;
      const int past_right = word - WORDS * Shape::window;
      int source = work.p2 + path / 4 * work.plane_size + past_right % tile_width;

      if (past_right < 0)
        source = work.right_census + word / Shape::window * work.plane_size + word % Shape::window
            - Shape::range;
      else if (past_right < WORDS * tile_width)
        source = work.left_census + past_right / tile_width * work.plane_size
            + past_right % tile_width;
      sources_[round] = work.planes + (source + y * work.plane_pitch + x);
    }
  }

  // Then moves on by `stride` words.
  __device__ void fetch (bool wanted, Shape &tile, int stride)
  {
#pragma unroll
    for (int round = 0; round < rounds; round++) {
      const int word = (round * warp_size + lane ()) * UNIT;

      copy_async_if<UNIT * sizeof (unsigned)> (
          wanted && word < words, reinterpret_cast<unsigned *> (&tile) + word, sources_[round]);
      sources_[round] += stride;
    }
  }

private:
  const unsigned *sources_[rounds];
};

template <int COUNT, int ALIGNMENT> struct alignas (ALIGNMENT * sizeof (unsigned)) Words {
  unsigned at[COUNT];
};

template <int N> struct TileDistances {
  unsigned at[tile_width][N];
  Words<tile_width, tile_width> p2;
};

template <int N> struct TileCosts {
  Costs<N> matching[tile_width];
  Pair p2[tile_width];
};

// Masks for the halves of a pair whose matches lie in the right view. That of pair r at a tile's
// pixel j depends on j - r alone.
template <int N> struct TileBorder {
  Pair inside[tile_width + N / 2 - 1];
};

template <int N, int WORDS> class TileMatcher {
  static constexpr int half = N / 2;
  using Window = Words<N + tile_width, N == 2 ? 2 : 4>;
  using Row = Words<tile_width, tile_width>;

public:
  __device__ TileMatcher (const GcvSgmWorkspace &work, int path)
      : config_ (work.config), p2_selector_ (0x4040 + 0x0101 * (path % 4)),
        outside_cost_ (both (gcv_sgm_outside_cost (work.config.params.census)))
  {
    const GcvSgmParams &params = config_.params;
    first_interior_ = params.min_disparity + params.num_disparities - 1;
    last_interior_ = config_.width - tile_width + min (params.min_disparity, 0);
#pragma unroll
    for (int r = 0; r < half; r++) {
      const int d = lane () * N + r;
      padding_.pairs[r] = (d >= params.num_disparities ? padding_cost : 0)
          + (d + half >= params.num_disparities ? padding_cost << 16 : 0);
    }
  }

  __device__ TileDistances<N> measure (const Tile<N, WORDS> &tile) const
  {
    TileDistances<N> distances = { {}, *reinterpret_cast<const Row *> (tile.p2) };
#pragma unroll
    for (int word = 0; word < WORDS; word++) {
      const Row left = *reinterpret_cast<const Row *> (tile.left[word]);
      const Window right
          = *reinterpret_cast<const Window *> (&tile.right[word][(warp_size - 1 - lane ()) * N]);
#pragma unroll
      for (int j = 0; j < tile_width; j++)
#pragma unroll
        for (int i = 0; i < N; i++)
          distances.at[j][i] += __popc (left.at[j] ^ right.at[N + j - i]);
    }
    return distances;
  }

  // The costs of the tile that starts at column x. Near a side of the view, it calls at_border().
  template <typename AtBorder>
  __device__ TileCosts<N> finish (
      const TileDistances<N> &distances, int x, AtBorder at_border) const
  {
    TileCosts<N> costs;
#pragma unroll
    for (int j = 0; j < tile_width; j++) {
      costs.p2[j] = __byte_perm (distances.p2.at[j], 0, p2_selector_);
#pragma unroll
      for (int r = 0; r < half; r++)
        costs.matching[j].pairs[r] = make_pair (distances.at[j][r], distances.at[j][r + half]);
    }
    if (x < first_interior_ || x > last_interior_)
      at_border (costs);
#pragma unroll
    for (Costs<N> &pixel : costs.matching)
#pragma unroll
      for (int r = 0; r < half; r++)
        pixel.pairs[r] += padding_.pairs[r];
    return costs;
  }

  __device__ TileCosts<N> finish (const TileDistances<N> &distances, int x) const
  {
    return finish (distances, x, [&] (TileCosts<N> &costs) {
      mend (costs, border_at (x));
      // Pixels past the row's end must not win a right pixel.
#pragma unroll
      for (int j = 1; j < tile_width; j++)
#pragma unroll
        for (Pair &pair : costs.matching[j].pairs)
          pair = x + j >= config_.width ? both (padding_cost) : pair;
    });
  }

  __device__ TileBorder<N> border_at (int x) const
  {
    const int first = x - config_.params.min_disparity - lane () * N - (half - 1);
    const auto mask = [&] (int right_x, Pair bits) {
      return unsigned (right_x) < unsigned (config_.width) ? bits : 0;
    };
    TileBorder<N> border;
#pragma unroll
    for (int i = 0; i < tile_width + half - 1; i++)
      border.inside[i] = mask (first + i, 0xffffU) | mask (first + i - half, 0xffff0000U);
    return border;
  }

  __device__ void mend (TileCosts<N> &costs, const TileBorder<N> &border) const
  {
#pragma unroll
    for (int j = 0; j < tile_width; j++)
#pragma unroll
      for (int r = 0; r < half; r++) {
        const Pair inside = border.inside[j - r + half - 1];
        costs.matching[j].pairs[r]
            = (costs.matching[j].pairs[r] & inside) | (outside_cost_ & ~inside);
      }
  }

private:
  const GcvSgmConfig &config_;
  unsigned p2_selector_, outside_cost_;
  // The tiles whose every match lies in both views.
  int first_interior_, last_interior_;
  Costs<N> padding_;
};

} // namespace gcv::sgm
