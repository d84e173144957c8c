// Writes the caller's labels, parents and regions.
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

__device__ unsigned
cut_label (const GcvSegtreeWorkspace &work, unsigned pixel)
{
  const GcvSegtreeState &state = *work.state;
  const unsigned *map = work.parents;
  unsigned label = pixel, count = work.config.width * work.config.height;

  for (unsigned level = 0; level < state.cut_depth; level++) {
    label = map[label];
    map += count;
    count = state.summary.level_regions[level];
  }
  return state.has_cut_map ? work.cut_map[label] : label;
}

__device__ void
add_run (GcvRegionSum &sum, RunSum run, unsigned x, unsigned y)
{
  const unsigned area = run.color_and_area >> 48;
  const unsigned box[] = { GCV_MAX_SIZE - x, GCV_MAX_SIZE - y, x + area - 1, y };

  atomicAdd (&sum.area, area);
  add_to (sum.x, area * x + area * (area - 1) / 2);
  add_to (sum.y, area * y);
  for (int i = 0; i < 3; i++)
    add_to (sum.color[i], run.color_and_area >> 16 * i & 0xffff);
  for (int i = 0; i < 4; i++)
    if (box[i] > sum.box[i])
      atomicMax (&sum.box[i], box[i]);
  if (run.disparity != 0) {
    atomicAdd (&sum.matched, run.disparity >> 24);
    add_to (sum.disparity, run.disparity & 0xffffff);
  }
}

// A warp takes 32 pixels of a row.
__global__ void
__launch_bounds__ (threads) write_labels (
    const __grid_constant__ GcvSegtreeWorkspace work, const __grid_constant__ GcvSegtreeFrame frame)
{
  const GcvSegtreeResults &results = frame.results;
  const int width = work.config.width, x = blockIdx.x * warp_size + lane (),
            y = (blockIdx.y * threads + threadIdx.x) / warp_size;
  if (y >= work.config.height)
    return;

  const unsigned label = x < width ? cut_label (work, y * width + x) : ~0U;
  RunSum run = {};
  if (x < width) {
    GCV_ROW (guint32, results.labels, y)[x] = label;
    if (results.base_labels.data)
      GCV_ROW (guint32, results.base_labels, y)[x] = work.parents[y * width + x];
  }
  if (!results.regions)
    return;

  if (x < width) {
    const GcvColor color = gcv_read_color (&frame.picture, x, y);
    const int disparity
        = frame.disparity.data ? GCV_ROW (const gint16, frame.disparity, y)[x] : GCV_DISPARITY_HOLE;

    run.color_and_area
        = color.c[0] | color.c[1] << 16 | guint64 (color.c[2]) << 32 | guint64 (1) << 48;
    run.disparity
        = disparity == GCV_DISPARITY_HOLE ? 0 : 1 << 24 | (disparity - GCV_DISPARITY_HOLE);
  }
  if (sum_runs (label, run) && x < width)
    add_run (work.region_sums[label], run, x, y);
}

__global__ void
__launch_bounds__ (threads) write_lists (const __grid_constant__ GcvSegtreeWorkspace work,
    const GcvSegtreeResults results, unsigned *n_ignored)
{
  const GcvSegtreeSummary &summary = work.state->summary;
  const unsigned *parents = work.parents + work.config.width * work.config.height;
  unsigned n_parents = 0;

  for (unsigned level = 0; results.parents && level + 1 < summary.n_levels; level++)
    n_parents += summary.level_regions[level];
  if (n_ignored && thread_x () == 0)
    *n_ignored = work.state->ignored_edges;
  for_each (n_parents, [&] (unsigned i) { results.parents[i] = parents[i]; });
  for_each (results.regions ? summary.n_regions : 0,
      [&] (unsigned i) { results.regions[i] = gcv_region_from_sum (&work.region_sums[i]); });
  for_each (sizeof summary / sizeof (unsigned), [&] (unsigned i) {
    reinterpret_cast<unsigned *> (results.summary)[i]
        = reinterpret_cast<const unsigned *> (&summary)[i];
  });
}

} // namespace
} // namespace gcv::segtree

void
gcv_segtree_launch_results (
    const GcvSegtreeWorkspace *work, const GcvSegtreeFrame *frame, GcvStream stream)
{
  using namespace gcv;
  using namespace gcv::segtree;

  write_labels<<<grid_over (work->config.width, work->config.height,
                     dim3 (warp_size, threads / warp_size)),
      threads, 0, stream>>> (*work, *frame);
  write_lists<<<work->blocks, threads, 0, stream>>> (*work, frame->results, frame->graph.n_ignored);
}
