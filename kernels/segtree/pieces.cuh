// What the kernels of reshape.h share. The whole grid calls these together.
#pragma once

#include "segtree/forest.cuh"

namespace gcv::segtree {

inline Launch
over_grid (const GcvSegtreeWorkspace &work, GcvStream stream)
{
  return { work.blocks, threads, stream, 0, true };
}

__device__ inline unsigned
count_pixels (const GcvSegtreeWorkspace &work)
{
  return work.config.width * work.config.height;
}

// The regions of the plain cut, until the last stage replaces it.
__device__ inline unsigned
count_wanted (const GcvSegtreeWorkspace &work)
{
  return work.state->summary.n_regions;
}

// Calls visit(pixel, exists) in whole warps. A pixel that does not exist is the last one.
template <typename Visit>
__device__ void
for_each_pixel_together (const GcvSegtreeWorkspace &work, Visit visit)
{
  const unsigned pixels = count_pixels (work);

  for_each (gcv_round_up (pixels, warp_size),
      [&] (unsigned i) { visit (min (i, pixels - 1), i < pixels); });
}

struct GridSum {
  // Over the blocks before this one, and over all.
  unsigned before, total;
};

// The grid must meet at a barrier between two calls.
__device__ inline GridSum
grid_sum (const GcvSegtreeWorkspace &work, unsigned value)
{
  const unsigned own = block_sum (value);
  GridSum sum = {};

  if (threadIdx.x == 0)
    work.block_roots[blockIdx.x] = own;
  sync_grid ();
  for (unsigned block = threadIdx.x; block < gridDim.x; block += threads) {
    sum.before += block < blockIdx.x ? work.block_roots[block] : 0;
    sum.total += work.block_roots[block];
  }
  return { block_sum (sum.before), block_sum (sum.total) };
}

// Calls visit(i, rank) for each i under `count` that is `chosen`, with how many are before it. Ends
// at a barrier, and returns how many there are.
template <typename Chosen, typename Visit>
__device__ unsigned
rank_in_order (const GcvSegtreeWorkspace &work, unsigned count, Chosen chosen, Visit visit)
{
  constexpr int warps = threads / warp_size;
  const unsigned warp = threadIdx.x / warp_size,
                 stretch = gcv_round_up (gcv_div_up (count, gridDim.x * warps), warp_size);
  const unsigned first = min ((blockIdx.x * warps + warp) * stretch, count),
                 end = min (first + stretch, count);
  __shared__ unsigned in_warp[warps];
  unsigned own = 0;

  for (unsigned i = first + lane (); i < end; i += warp_size)
    own += chosen (i);
  if (const unsigned sum = warp_sum (own); lane () == 0)
    in_warp[warp] = sum;

  const GridSum sum = grid_sum (work, own);
  unsigned rank = sum.before + warp_sum (lane () < warp ? in_warp[lane ()] : 0);
  for (unsigned i = first + lane (); i - lane () < end; i += warp_size) {
    const unsigned lanes = __ballot_sync (all_lanes, i < end && chosen (i));

    if (lanes >> lane () & 1)
      visit (i, rank + __popc (lanes & ((1U << lane ()) - 1)));
    rank += __popc (lanes);
  }
  sync_grid ();
  return sum.total;
}

__device__ inline void
add_to (GcvShapeSum &sum, const GcvShapeSum &part)
{
  for (int i = 0; i < 3; i++)
    add_to (sum.c[i], part.c[i]);
  add_to (sum.x, part.x);
  add_to (sum.y, part.y);
  add_to (sum.area, part.area);
  if (part.heirs > 0)
    add_to (sum.heirs, part.heirs);
}

// Adds each pixel to the sum of label_of(pixel), which starts as zero, and finds the shapes of the
// `count` labels. Ends at no barrier.
template <typename LabelOf>
__device__ void
measure (const GcvSegtreeWorkspace &work, unsigned count, LabelOf label_of)
{
  // A lane sums a few rows of a column in 32 bits, and its warp then joins equal labels' sums.
  constexpr int rows = 8, words = 6;
  __shared__ unsigned staged[threads / warp_size][warp_size][words + 1];
  const GcvReshape &self = work.reshape;
  const int width = work.config.width, height = work.config.height;
  const int across = gcv_round_up (width, warp_size);
  auto &runs = staged[threadIdx.x / warp_size];

  for_each (across * gcv_div_up (height, rows), [&] (unsigned item) {
    const int x = item % across, top = item / across * rows;
    unsigned labels[rows];
    GcvMetricColor colors[rows];

#pragma unroll
    for (int row = 0; row < rows; row++) {
      const bool exists = x < width && top + row < height;

      labels[row] = exists ? label_of ((top + row) * width + x) : GCV_NO_LABEL;
      colors[row] = exists ? self.colors[(top + row) * width + x] : GcvMetricColor{};
    }

    // The warp takes one label at a time, the least that is left.
    for (int run = 0;;) {
      unsigned label = GCV_NO_LABEL, sums[words] = {};

#pragma unroll
      for (int row = 0; row < rows; row++)
        label = min (label, labels[row]);
      label = warp_min (label);
      if (label != GCV_NO_LABEL) {
#pragma unroll
        for (int row = 0; row < rows; row++)
          if (labels[row] == label) {
            labels[row] = GCV_NO_LABEL;
            for (int i = 0; i < 3; i++)
              sums[i] += colors[row].c[i];
            sums[4] += top + row;
            sums[5]++;
          }
        sums[3] = sums[5] * x;
#pragma unroll
        for (int i = 0; i < words; i++)
          if (const unsigned sum = warp_sum (sums[i]); lane () == 0)
            runs[run][i] = sum;
        if (lane () == 0)
          runs[run][words] = label;
        run++;
      }
      if (label != GCV_NO_LABEL && run < warp_size)
        continue;

      // Neighbouring lanes add the words of one sum, as one request to memory.
      static_assert (sizeof (GcvShapeSum) == words * sizeof (guint64));
      __syncwarp ();
      for (int i = lane (); i < words * run; i += warp_size)
        add_to (reinterpret_cast<guint64 *> (&self.sums[runs[i / words][words]])[i % words],
            runs[i / words][i % words]);
      __syncwarp ();
      if (label == GCV_NO_LABEL)
        break;
      run = 0;
    }
  });
  sync_grid ();
  for_each (count, [&] (unsigned i) { self.shapes[i] = gcv_shape_from_sum (&self.sums[i]); });
}

} // namespace gcv::segtree
