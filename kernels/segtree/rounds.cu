// Borůvka's rounds, from the pixels to one region or to the cut.
#include "common/device.h"
#include "common/shared_memory.cuh"
#include "common/trace.h"
#include "segtree/forest.cuh"
#include "segtree/graph.cuh"

namespace gcv::segtree {
namespace {

// A round in which only regions under `size_limit` choose; with 0, all do.
__device__ unsigned
full_round (const GcvSegtreeWorkspace &work, const Graph &graph, unsigned size_limit, unsigned *map,
    guint64 &weight)
{
  const auto chooses
      = [&] (unsigned region) { return size_limit == 0 || graph.area (region) < size_limit; };

  return contract (
      work, graph.count, [&] (unsigned region) { return merges (work, region, chooses); }, map,
      weight);
}

// The same choices again, but only the lightest merges, which leave as many regions as wanted.
__device__ void
partial_round (const GcvSegtreeWorkspace &work, const Graph &graph, unsigned *map)
{
  const guint64 last_rank
      = find_last_rank (work, graph.count, graph.count - work.config.params.regions);
  const auto joins = [&] (unsigned region) {
    return gcv_merge_rank (work.choices[region], region) <= last_rank
        && merges (work, region, [] (unsigned) { return true; });
  };
  guint64 unused = 0;

  contract (work, graph.count, joins, map, unused);
}

// From `level` on, until one region is left or no more than `hand_over_at`.
__device__ __forceinline__ void
add_levels (const GcvSegtreeWorkspace &work, const GcvSegtreeFrame &frame, Graph &graph, int level,
    unsigned *map, unsigned hand_over_at)
{
  const GcvSegtreeParams &params = work.config.params;
  GcvSegtreeSummary &summary = work.state->summary;
  const unsigned wanted = params.level < 0 && params.min_size <= 1 ? params.regions : 0;
  guint64 weight = 0;

  for (;; level++) {
    const unsigned next_count = full_round (work, graph, 0, map, weight);

    if (level > 0 && next_count == graph.count)
      break;
    if (is_leader ()) {
      summary.level_regions[level] = next_count;
      summary.n_levels = level + 1;
    }
    if (params.level < 0 ? next_count >= wanted : level <= params.level) {
      record_cut (work, next_count, level + 1, false);
    } else if (params.level < 0 && graph.count > wanted) {
      partial_round (work, graph, work.cut_map);
      record_cut (work, wanted, level, true);
    }
    if (next_count == 1)
      break;

    const unsigned count = graph.count;
    graph.advance (map, next_count, next_count <= hand_over_at);
    map += count;
    if (next_count <= hand_over_at) {
      if (is_leader ())
        work.state->late_regions = next_count;
      break;
    }
  }

  if (sum_runs (0, weight) && weight > 0 && !frame.graph.float_weights)
    add_to (summary.tree_weight, weight);
}

__global__ void
__launch_bounds__ (threads, blocks_per_multiprocessor) build_hierarchy (
    const __grid_constant__ GcvSegtreeWorkspace work, const __grid_constant__ GcvSegtreeFrame frame)
{
  Graph graph (work, frame, false);

  record_cut (work, graph.count, 0, false);
  add_levels (
      work, frame, graph, 0, work.parents, work.config.is_graph ? 0 : GCV_SEGTREE_LATE_REGIONS);
}

// What the late rounds keep in shared memory. Colours are done with before a contraction starts.
struct LateRegions {
  guint64 choices[GCV_SEGTREE_LATE_REGIONS];
  union {
    GcvMetricColor colors[GCV_SEGTREE_LATE_REGIONS];
    unsigned forest[2][GCV_SEGTREE_LATE_REGIONS];
  };
  unsigned roots;
};

__global__ void
__launch_bounds__ (threads) finish_hierarchy (const __grid_constant__ GcvSegtreeWorkspace grid_work,
    const __grid_constant__ GcvSegtreeFrame frame)
{
  extern __shared__ LateRegions late[];
  GcvSegtreeWorkspace work = grid_work;
  const GcvSegtreeSummary &summary = work.state->summary;

  __builtin_assume (gridDim.x == 1);
  if (work.state->late_regions == 0)
    return;
  work.warp_pixels = GCV_SEGTREE_PAIR_SLOTS / 2 / (threads / warp_size);
  work.choices = late->choices;
  work.colors = late->colors;
  work.links = late->forest[0];
  work.root_numbers = late->forest[1];
  work.block_roots = &late->roots;

  const int levels = summary.n_levels;
  unsigned *map = work.parents + work.config.width * work.config.height;
  for (int level = 0; level + 1 < levels; level++)
    map += summary.level_regions[level];

  Graph graph (work, grid_work.colors, levels);
  add_levels (work, frame, graph, levels, map, 0);
}

// Those of a round of small regions that gcv_is_on_the_move() lets through.
__device__ unsigned
cautious_round (const GcvSegtreeWorkspace &work, const Graph &graph, unsigned round, unsigned *map)
{
  const auto is_small = [&] (unsigned region) {
    return graph.area (region) < unsigned (work.config.params.min_size);
  };
  const auto moving = [&] (unsigned region) {
    return gcv_is_on_the_move (region, round) && merges (work, region, is_small);
  };
  guint64 unused = 0;

  // The last contraction may still be reading its links.
  sync_grid ();
  return contract (
      work, graph.count,
      [&] (
          unsigned region) { return moving (region) && !moving (unsigned (work.choices[region])); },
      map, unused);
}

// Leaves each pixel's region in cut_map, and returns how many there are.
__device__ unsigned
cut_from_pixels (const GcvSegtreeWorkspace &work, const GcvSegtreeFrame &frame, bool cautious)
{
  const GcvSegtreeParams &params = work.config.params;
  Graph graph (work, frame, true);
  const unsigned pixels = graph.count, wanted = params.level < 0 ? params.regions : pixels;
  bool has_small = true;
  guint64 unused = 0;

  for_each (pixels, [&] (unsigned pixel) { work.cut_map[pixel] = pixel; });
  for (int round = 0; graph.count > 1 && (has_small || graph.count > wanted); round++) {
    const bool only_small = has_small && round > params.level;
    unsigned next_count
        = full_round (work, graph, only_small ? params.min_size : 0, work.spare_map, unused);

    if (next_count == graph.count) {
      if (!has_small)
        break;
      has_small = false;
    } else if (only_small && cautious) {
      next_count = cautious_round (work, graph, round, work.spare_map);
    } else if (!has_small && next_count < wanted) {
      partial_round (work, graph, work.spare_map);
      next_count = wanted;
    }
    sync_grid ();
    for_each (pixels,
        [&] (unsigned pixel) { work.cut_map[pixel] = work.spare_map[work.cut_map[pixel]]; });
    if (next_count < graph.count)
      graph.advance (work.spare_map, next_count);
  }
  return graph.count;
}

// Follows cut() of the reference.
__global__ void
__launch_bounds__ (threads, blocks_per_multiprocessor) cut_with_min_size (
    const __grid_constant__ GcvSegtreeWorkspace work, const __grid_constant__ GcvSegtreeFrame frame)
{
  const GcvSegtreeParams &params = work.config.params;
  unsigned count = cut_from_pixels (work, frame, false);

  if (params.level < 0 && count < unsigned (params.regions))
    count = cut_from_pixels (work, frame, true);
  record_cut (work, count, 0, true);
}

} // namespace
} // namespace gcv::segtree

gint
gcv_segtree_resident_blocks (GError **error)
{
  using namespace gcv::segtree;
  const int multiprocessors = gcv_device_count_multiprocessors ();

  // A grid-wide barrier needs every block resident. The launch bounds make them fit.
  return gcv_check_launches (error) ? multiprocessors * blocks_per_multiprocessor : 0;
}

void
gcv_segtree_launch_rounds (const GcvSegtreeWorkspace *work, const GcvSegtreeFrame *frame,
    gboolean hierarchy, GcvStream stream)
{
  using namespace gcv::segtree;
  GCV_TRACE ("segtree rounds");

  gcv::enqueue (hierarchy ? build_hierarchy : cut_with_min_size,
      { work->blocks, threads, stream, 0, true }, *work, *frame);
  if (!hierarchy || work->config.is_graph)
    return;
  gcv::allow_shared_memory (finish_hierarchy, sizeof (LateRegions));
  gcv::enqueue (finish_hierarchy, { 1, threads, stream, sizeof (LateRegions) }, *work, *frame);
}
