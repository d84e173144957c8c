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

// Runs consume(step, slot) for each step, after fetch(slot) has filled that slot of a ring of
// DEPTH. Fetches come in step order, DEPTH - 1 steps early.
template <int DEPTH, typename Fetch, typename Consume>
__device__ void
run_prefetched (int steps, Fetch fetch, Consume consume)
{
#pragma unroll 1
  for (int step = 0; step < DEPTH - 1; step++) {
    if (step < steps)
      fetch (step);
    __pipeline_commit ();
  }
#pragma unroll 1
  for (int step = 0; step < steps; step++) {
    __pipeline_wait_prior (DEPTH - 2);
    __syncwarp ();
    if (step + DEPTH - 1 < steps)
      fetch (unsigned (step + DEPTH - 1) % DEPTH);
    __pipeline_commit ();
    consume (step, unsigned (step) % DEPTH);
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
  __device__ TileFetcher (const GcvSgmWorkspace &work, int path) : work_ (work)
  {
#pragma unroll
    for (int round = 0; round < rounds; round++) {
      const int word = (round * warp_size + lane ()) * UNIT;
      const int past_right = word - WORDS * Shape::window;
      if (past_right < 0)
        sources_[round] = work.right_census + word / Shape::window * work.plane_size
            + word % Shape::window - Shape::range;
      else if (past_right < WORDS * tile_width)
        sources_[round] = work.left_census + past_right / tile_width * work.plane_size
            + past_right % tile_width;
      else
        sources_[round] = work.p2 + path / 4 * work.plane_size + past_right % tile_width;
    }
  }

  __device__ void fetch (Shape &tile, int x, int y) const
  {
    const unsigned *origin = work_.planes + (y * work_.plane_pitch + x);
#pragma unroll
    for (int round = 0; round < rounds; round++) {
      const int word = (round * warp_size + lane ()) * UNIT;
      if (word < words)
        __pipeline_memcpy_async (reinterpret_cast<unsigned *> (&tile) + word,
            origin + sources_[round], UNIT * sizeof (unsigned));
    }
  }

private:
  const GcvSgmWorkspace &work_;
  int sources_[rounds];
};

template <int COUNT, int ALIGNMENT> struct alignas (ALIGNMENT * sizeof (unsigned)) Words {
  unsigned at[COUNT];
};

template <int N> struct TileCosts {
  Costs<N> matching[tile_width];
  Pair p2[tile_width];
};

template <int N, int WORDS> class TileMatcher {
  static constexpr int half = N / 2;
  using Window = Words<N + tile_width, N == 2 ? 2 : 4>;
  using Row = Words<tile_width, tile_width>;

public:
  __device__ TileMatcher (const GcvSgmWorkspace &work, int path)
      : config_ (work.config), p2_selector_ (0x4040 + 0x0101 * (path % 4)),
        outside_cost_ (gcv_sgm_outside_cost (work.config.params.census))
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

  // The costs of the tile that starts at column x.
  __device__ TileCosts<N> match (const Tile<N, WORDS> &tile, int x) const
  {
    unsigned distances[tile_width][N] = {};
#pragma unroll
    for (int word = 0; word < WORDS; word++) {
      const Row left = *reinterpret_cast<const Row *> (tile.left[word]);
      const Window right
          = *reinterpret_cast<const Window *> (&tile.right[word][(warp_size - 1 - lane ()) * N]);
#pragma unroll
      for (int j = 0; j < tile_width; j++)
#pragma unroll
        for (int i = 0; i < N; i++)
          distances[j][i] += __popc (left.at[j] ^ right.at[N + j - i]);
    }
    if (x < first_interior_ || x > last_interior_)
      mend_border (distances, x);

    const Row p2 = *reinterpret_cast<const Row *> (tile.p2);
    TileCosts<N> costs;
#pragma unroll
    for (int j = 0; j < tile_width; j++) {
      costs.p2[j] = __byte_perm (p2.at[j], 0, p2_selector_);
#pragma unroll
      for (int r = 0; r < half; r++)
        costs.matching[j].pairs[r]
            = distances[j][r + half] * 0x10000U + distances[j][r] + padding_.pairs[r];
    }
    return costs;
  }

private:
  __device__ void mend_border (unsigned (&distances)[tile_width][N], int x) const
  {
    const int right_x = x - config_.params.min_disparity - lane () * N;
#pragma unroll
    for (int j = 0; j < tile_width; j++)
#pragma unroll
      for (int i = 0; i < N; i++)
        if (unsigned (right_x + (j - i)) >= unsigned (config_.width))
          distances[j][i] = outside_cost_;

    // Pixels past the row's end must not win a right pixel.
    if (x + tile_width > config_.width)
#pragma unroll
      for (int j = 1; j < tile_width; j++)
#pragma unroll
        for (int i = 0; i < N; i++)
          if (x + j >= config_.width)
            distances[j][i] = padding_cost;
  }

  const GcvSgmConfig &config_;
  unsigned p2_selector_, outside_cost_;
  // The tiles whose every match lies in both views.
  int first_interior_, last_interior_;
  Costs<N> padding_;
};

} // namespace gcv::sgm
