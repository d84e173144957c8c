// Writes the caller's labels, parents and regions.
#include "common/trace.h"
#include "segtree/grid.cuh"

namespace gcv::segtree {
namespace {

// Of a run of at most 32 pixels.
struct RunSum {
  // Red, green, blue and the area, 16 bits each.
  guint64 color_and_area;
  // The matched pixels, above 24 bits of their disparities.
  unsigned disparity;

  __device__ RunSum operator+ (const RunSum &other) const
  {
    return { color_and_area + other.color_and_area, disparity + other.disparity };
  }
};

constexpr int warp_rows = 4;

// Of several rows at once, whose chains of loads then overlap.
__device__ void
cut_labels (const GcvSegtreeWorkspace &work, int x, int first_row, unsigned (&labels)[warp_rows])
{
  const GcvSegtreeState &state = *work.state;
  const unsigned *map = work.parents;
  unsigned count = work.config.width * work.config.height;

  for (int row = 0; row < warp_rows; row++)
    labels[row] = min (first_row + row, work.config.height - 1) * work.config.width + x;
  for (unsigned level = 0; level < state.cut_depth; level++) {
    for (unsigned &label : labels)
      label = map[label];
    map += count;
    count = state.summary.level_regions[level];
  }
  for (unsigned &label : labels)
    label = state.has_cut_map ? work.cut_map[label] : label;
}

// A GcvRegionSum of part of a block's tile, which 32 bits hold.
struct TileSum {
  unsigned label, area, x, y, color[3], matched, disparity, box[4];
};

template <typename Sum>
__device__ void
add_part (Sum &sum, const TileSum &part)
{
  add_to (sum.area, part.area);
  add_to (sum.x, part.x);
  add_to (sum.y, part.y);
  for (int i = 0; i < 3; i++)
    add_to (sum.color[i], part.color[i]);
  for (int i = 0; i < 4; i++)
    atomicMax (&sum.box[i], part.box[i]);
  if (part.matched > 0) {
    add_to (sum.matched, part.matched);
    add_to (sum.disparity, part.disparity);
  }
}

__device__ TileSum
describe_run (RunSum run, unsigned x, unsigned y)
{
  const auto field = [&] (int i) { return unsigned (run.color_and_area >> 16 * i & 0xffff); };
  const unsigned area = field (3);

  return { 0, area, area * x + area * (area - 1) / 2, area * y, { field (0), field (1), field (2) },
    run.disparity >> 24, run.disparity & 0xffffff,
    { GCV_MAX_SIZE - x, GCV_MAX_SIZE - y, x + area - 1, y } };
}

__device__ RunSum
describe_pixel (const GcvSegtreeFrame &frame, int x, int y)
{
  const GcvColor color = gcv_read_color (&frame.picture, x, y);
  const int disparity
      = frame.disparity.data ? GCV_ROW (const gint16, frame.disparity, y)[x] : GCV_DISPARITY_HOLE;

  return { color.c[0] | color.c[1] << 16 | guint64 (color.c[2]) << 32 | guint64 (1) << 48,
    disparity == GCV_DISPARITY_HOLE ? 0U : 1 << 24 | (disparity - GCV_DISPARITY_HOLE) };
}

// A warp takes 32 pixels of a few rows. A region's runs meet in shared memory first, if it gets its
// place there, since many warps would otherwise queue at one address.
__global__ void
__launch_bounds__ (threads) write_labels (
    const __grid_constant__ GcvSegtreeWorkspace work, const __grid_constant__ GcvSegtreeFrame frame)
{
  constexpr unsigned places = 128, vacant = ~0U;
  __shared__ TileSum sums[places];
  const GcvSegtreeResults &results = frame.results;
  const int width = work.config.width, x = blockIdx.x * warp_size + lane ();
  const int first_row = (blockIdx.y * threads + threadIdx.x) / warp_size * warp_rows;
  unsigned labels[warp_rows];

  cut_labels (work, min (x, width - 1), first_row, labels);
  for (int row = 0, y = first_row; row < warp_rows; row++, y++)
    if (x < width && y < work.config.height) {
      GCV_ROW (guint32, results.labels, y)[x] = labels[row];
      if (results.base_labels.data)
        GCV_ROW (guint32, results.base_labels, y)[x] = work.parents[y * width + x];
    }
  if (!results.regions)
    return;

  if (threadIdx.x < places)
    sums[threadIdx.x] = { vacant };
  __syncthreads ();
#pragma unroll
  for (int row = 0; row < warp_rows; row++) {
    const int y = first_row + row;
    const unsigned label = x < width && y < work.config.height ? labels[row] : vacant;
    RunSum run = label == vacant ? RunSum{} : describe_pixel (frame, x, y);

    if (!sum_runs (label, run) || label == vacant)
      continue;
    const unsigned holder = atomicCAS (&sums[label % places].label, vacant, label);
    if (holder == vacant || holder == label)
      add_part (sums[label % places], describe_run (run, x, y));
    else
      add_part (work.region_sums[label], describe_run (run, x, y));
  }
  __syncthreads ();
  if (threadIdx.x < places && sums[threadIdx.x].label != vacant)
    add_part (work.region_sums[sums[threadIdx.x].label], sums[threadIdx.x]);
}

__global__ void
__launch_bounds__ (threads) write_lists (const __grid_constant__ GcvSegtreeWorkspace work,
    const GcvSegtreeResults results, unsigned *n_ignored)
{
  const GcvSegtreeSummary &summary = work.state->summary;
  const unsigned *parents = work.parents + work.config.width * work.config.height;
  const unsigned *ages = work.reshape.history.ages;
  unsigned n_parents = 0;

  for (unsigned level = 0; results.parents && level + 1 < summary.n_levels; level++)
    n_parents += summary.level_regions[level];
  if (n_ignored && thread_x () == 0)
    *n_ignored = work.state->ignored_edges;
  for_each (n_parents, [&] (unsigned i) { results.parents[i] = parents[i]; });
  for_each (results.regions ? summary.n_regions : 0, [&] (unsigned i) {
    results.regions[i] = gcv_region_from_sum (&work.region_sums[i], ages ? ages[i] : 0);
  });
  for_each (sizeof summary / sizeof (unsigned), [&] (unsigned i) {
    reinterpret_cast<unsigned *> (results.summary)[i]
        = reinterpret_cast<const unsigned *> (&summary)[i];
  });
}

} // namespace
} // namespace gcv::segtree

void
gcv_segtree_launch_labels (
    const GcvSegtreeWorkspace *work, const GcvSegtreeFrame *frame, GcvStream stream)
{
  using namespace gcv;
  using namespace gcv::segtree;

  enqueue (write_labels,
      { grid_over (work->config.width, work->config.height,
            dim3 (warp_size, threads / warp_size * warp_rows)),
          threads, stream },
      *work, *frame);
}

void
gcv_segtree_launch_results (
    const GcvSegtreeWorkspace *work, const GcvSegtreeFrame *frame, GcvStream stream)
{
  using namespace gcv;
  using namespace gcv::segtree;
  GCV_TRACE ("segtree results");

  gcv_segtree_launch_labels (work, frame, stream);
  enqueue (write_lists, { work->blocks, threads, stream }, *work, frame->results,
      frame->graph.n_ignored);
}
