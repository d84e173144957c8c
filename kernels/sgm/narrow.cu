// The narrow search of pyramid_rules.h. A block keeps a whole tile's volume in shared memory. Each
// line of the tile has a few lanes for its path in either direction, and those two meet half way.
#include "common/shared_memory.cuh"
#include "common/trace.h"
#include "sgm/path.cuh"
#include "sgm/pyramid_rules.h"

namespace gcv::sgm {
namespace {

// Shared memory leaves room for few blocks, so one lane for each line would be too few warps.
constexpr int line_lanes = 2;
constexpr int side = GCV_NARROW_TILE, lead = GCV_NARROW_LEAD,
              lane_candidates = GCV_NARROW_CANDIDATES / line_lanes, pairs = lane_candidates / 2;
constexpr int threads = 2 * side * line_lanes;
static_assert (2 * lead == side, "both leads of a row fit the tile's place");

using LaneCosts = Costs<lane_candidates>;

__device__ int
thread ()
{
  return warp_in_block () * warp_size + lane ();
}

// For each pixel and candidate, 16 bits: the penalties so far, above the matching cost.
class Volume {
public:
  static constexpr int cost_bits = 6;

  __device__ LaneCosts load (int x, int y, int part) const
  {
    LaneCosts cells;
#pragma unroll
    for (int i = 0; i < vectors; i++) {
      const uint4 vector = planes_[i][place (x, y, part)];
      memcpy (&cells.pairs[4 * i], &vector, sizeof vector);
    }
    return cells;
  }

  __device__ void store (int x, int y, int part, const LaneCosts &cells)
  {
#pragma unroll
    for (int i = 0; i < vectors; i++) {
      uint4 vector;
      memcpy (&vector, &cells.pairs[4 * i], sizeof vector);
      planes_[i][place (x, y, part)] = vector;
    }
  }

  __device__ unsigned short &cell (int x, int y, int candidate)
  {
    const int pair = candidate % pairs;
    return reinterpret_cast<unsigned short *> (&planes_[pair
        / 4][place (x, y, candidate / lane_candidates)])[pair % 4 * 2 + candidate / pairs % 2];
  }

private:
  static constexpr int vectors = pairs / 4;

  // Eight vectors span the banks. Staggered so, the lanes of a column hit them all as a row's do.
  static __device__ int place (int x, int y, int part)
  {
    return (y * side + (x ^ (y & (8 / line_lanes - 1)))) * line_lanes + part;
  }

  uint4 planes_[vectors][side * side * line_lanes];
};

template <int WORDS> class Line {
public:
  __device__ Line (const GcvSgmWorkspace &work, GcvPlane guide, Volume &volume,
      const GcvSgmCandidates &candidates)
      : work_ (work), config_ (work.config), guide_ (guide), volume_ (volume),
        disparities_ (candidates.disparities), left_ (blockIdx.x * side), top_ (blockIdx.y * side),
        part_ (thread () % line_lanes), line_ (thread () / line_lanes % side),
        backwards_ (thread () / line_lanes / side), path_ (work.config.params.p1)
  {
    const int first_match = left_ - lead - config_.params.min_disparity;

#pragma unroll
    for (int i = 0; i < lane_candidates; i++)
      shifts_[i] = -disparities_[part_ * lane_candidates + i];
    leaves_view_ = first_match < disparities_[GCV_NARROW_CANDIDATES - 1]
        || first_match + side + 2 * lead > config_.width;
  }

  // Costs are measured with the lanes along a row, whatever the paths' direction.
  __device__ void follow_rows ()
  {
    measure_column (line_ < lead ? line_ - lead : line_ + lead);
    seed (position (-lead - 1), line_);
    __syncthreads ();
#pragma unroll 2
    for (int step = -lead; step < 0; step++) {
      const Pair p2 = p2_into (position (step), line_, backwards_);
      path_.step (volume_.load (position (step + lead), line_, part_), p2);
    }
    __syncthreads ();
    measure_column (line_);
    for (int half = 0; half < 2; half++) {
      __syncthreads ();
#pragma unroll 2
      for (int step = half * side / 2; step < (half + 1) * side / 2; step++)
        volume_.store (
            position (step), line_, part_, add_path (position (step), line_, backwards_));
    }
  }

  __device__ void follow_columns ()
  {
    seed (line_, position (-lead - 1));
#pragma unroll 2
    for (int step = -lead; step < 0; step++)
      path_.step (
          measure (line_, position (step)), p2_into (line_, position (step), 2 + backwards_));
    __syncthreads ();
#pragma unroll 2
    for (int step = 0; step < side / 2; step++)
      volume_.store (
          line_, position (step), part_, add_path (line_, position (step), 2 + backwards_));
    __syncthreads ();
    for (int step = side / 2; step < side; step++)
      judge (line_, position (step), add_path (line_, position (step), 2 + backwards_));
  }

private:
  static constexpr Pair cost_mask = ((1 << Volume::cost_bits) - 1) * 0x10001U;

  // Positions count from the tile's first pixel.
  __device__ int position (int step) const
  {
    return backwards_ ? side - 1 - step : step;
  }

  // What is read outside the frame is harmless, since P2 is 0 where a path enters it.
  __device__ int column (int x) const
  {
    return gcv_clamp (left_ + x, 0, config_.width - 1);
  }

  __device__ const unsigned *pixel (int x, int y) const
  {
    return work_.planes
        + (gcv_clamp (top_ + y, 0, config_.height - 1) * work_.plane_pitch + column (x));
  }

  __device__ Pair p2_into (int x, int y, int path) const
  {
    return __byte_perm (pixel (x, y)[work_.p2], 0, 0x4040 + 0x0101 * path);
  }

  __device__ void seed (int x, int y)
  {
    const int guide = gcv_sgm_guide_at (&config_, guide_, left_ + x, top_ + y);
#pragma unroll
    for (int r = 0; r < pairs; r++)
      path_.costs.pairs[r] = make_pair (
          gcv_sgm_seed (-shifts_[r], guide), gcv_sgm_seed (-shifts_[r + pairs], guide));
  }

  __device__ LaneCosts measure (int x, int y) const
  {
    unsigned distances[lane_candidates] = {};
    LaneCosts costs;

#pragma unroll
    for (int word = 0; word < WORDS; word++) {
      const unsigned *words = pixel (x, y) + word * work_.plane_size,
                     *right = words + work_.right_census, left = words[work_.left_census];

      // Or the compiler would add up each address afresh.
      asm("" : "+l"(right));
#pragma unroll
      for (int i = 0; i < lane_candidates; i++)
        distances[i] += __popc (left ^ __ldca (right + shifts_[i]));
    }
    if (leaves_view_)
#pragma unroll
      for (int i = 0; i < lane_candidates; i++)
        if (!gcv_sgm_inside (&config_, column (x) - config_.params.min_disparity + shifts_[i], 0))
          distances[i] = gcv_sgm_outside_cost (config_.params.census);
#pragma unroll
    for (int r = 0; r < pairs; r++)
      costs.pairs[r] = make_pair (distances[r], distances[r + pairs]);
    return costs;
  }

  // Puts the costs of half of column x in this line's column of the volume.
  __device__ void measure_column (int x)
  {
#pragma unroll 2
    for (int step = 0; step < side / 2; step++)
      volume_.store (line_, position (step), part_, measure (x, position (step)));
  }

  // Moves the path on to a pixel, and returns its cells with this path's penalties.
  __device__ LaneCosts add_path (int x, int y, int path)
  {
    LaneCosts cells = volume_.load (x, y, part_), costs;
#pragma unroll
    for (int r = 0; r < pairs; r++)
      costs.pairs[r] = cells.pairs[r] & cost_mask;

    const LaneCosts penalties = path_.step (costs, p2_into (x, y, path));
#pragma unroll
    for (int r = 0; r < pairs; r++)
      cells.pairs[r] += penalties.pairs[r] << Volume::cost_bits;
    return cells;
  }

  // The lesser half of the least pair of this line's lanes. These may be past what min_pair()
  // takes.
  static __device__ unsigned least_of (const LaneCosts &values)
  {
    Pair least = values.pairs[0];
#pragma unroll
    for (int r = 1; r < pairs; r++)
      least = __vminu2 (least, values.pairs[r]);
    return group_min<line_lanes> (min (least & 0xffffU, least >> 16));
  }

  __device__ void judge (int x, int y, const LaneCosts &cells)
  {
    constexpr int count = GCV_NARROW_CANDIDATES;
    // A candidate's sum above its place in the list: the least key is the winner.
    LaneCosts keys;
#pragma unroll
    for (int r = 0; r < pairs; r++) {
      const Pair costs = cells.pairs[r] & cost_mask,
                 penalties = (cells.pairs[r] & ~cost_mask) >> Volume::cost_bits;
      keys.pairs[r] = (penalties + GCV_NARROW_PATHS * costs) * count
          + (both (part_ * lane_candidates + r) + (pairs << 16));
    }
    volume_.store (x, y, part_, keys);

    const unsigned best_key = least_of (keys), best = best_key / count;
    const int place = best_key % count, before = max (place - 1, 0),
              after = min (place + 1, count - 1);
    unsigned below = 0, above = 0;

    __syncwarp ();
    if (part_ == 0) {
      below = volume_.cell (x, y, before) / count;
      above = volume_.cell (x, y, after) / count;
      volume_.cell (x, y, before) = volume_.cell (x, y, place) = volume_.cell (x, y, after)
          = 0xffff;
    }
    __syncwarp ();

    const unsigned rival = least_of (volume_.load (x, y, part_)) / count;
    if (part_ != 0 || !gcv_sgm_inside (&config_, left_ + x, top_ + y))
      return;

    const int winner = disparities_[place];
    const bool has_neighbours
        = after - before == 2 && disparities_[after] - disparities_[before] == 2;
    unsigned *results = work_.planes + ((top_ + y) * work_.plane_pitch + left_ + x);

    results[work_.matches] = gcv_sgm_match_pack (winner,
        has_neighbours ? gcv_sgm_subpixel (&config_.params, below, best, above) : 0,
        gcv_sgm_confidence (&config_.params, best, rival));
    atomicMin (&results[work_.right_winners - winner], best << 16 | winner);
  }

  const GcvSgmWorkspace &work_;
  const GcvSgmConfig &config_;
  const GcvPlane guide_;
  Volume &volume_;
  const guint16 *const disparities_;
  const int left_, top_;
  // Which of a pixel's candidates this lane holds, and the row or column that it follows.
  const int part_, line_;
  const bool backwards_;
  Path<lane_candidates, line_lanes> path_;
  // From a pixel's column to its candidates'.
  int shifts_[lane_candidates];
  // Whether any candidate of any pixel that is measured may lie outside the right view.
  bool leaves_view_;
};

template <int WORDS>
__global__ void
__launch_bounds__ (threads)
    narrow_kernel (const __grid_constant__ GcvSgmWorkspace work, GcvPlane guide)
{
  extern __shared__ uint4 memory[];
  const GcvSgmCandidates &candidates = work.candidates[blockIdx.y * gridDim.x + blockIdx.x];

  follow_last_kernel ();
  if (candidates.has_guide) {
    Line<WORDS> line (work, guide, *reinterpret_cast<Volume *> (memory), candidates);

    line.follow_rows ();
    line.follow_columns ();
    return;
  }
  for (int i = thread (); i < side * side; i += threads) {
    const int x = blockIdx.x * side + i % side, y = blockIdx.y * side + i / side;
    if (gcv_sgm_inside (&work.config, x, y))
      work.planes[work.matches + y * work.plane_pitch + x] = gcv_sgm_match_pack (0, 0, 0);
  }
}

} // namespace
} // namespace gcv::sgm

void
gcv_sgm_launch_narrow (const GcvSgmWorkspace *work, GcvPlane guide, GcvStream stream)
{
  using namespace gcv::sgm;
  GCV_TRACE ("sgm narrow");
  const auto kernel = work->census_words == 1 ? narrow_kernel<1> : narrow_kernel<2>;

  gcv_sgm_launch_candidates (work, guide, stream);
  gcv::allow_shared_memory (kernel, sizeof (Volume));
  gcv::enqueue_early (kernel,
      { gcv::grid_over (work->config.width, work->config.height, dim3 (side, side)),
          dim3 (gcv::warp_size, threads / gcv::warp_size), stream, sizeof (Volume) },
      *work, guide);
}
