// Finds the pieces of reshape.h, by union-find.
#include "segtree/pieces.cuh"

namespace gcv::segtree {
namespace {

__global__ void
read_pixels (
    const __grid_constant__ GcvSegtreeWorkspace work, const __grid_constant__ GcvPicture picture)
{
  const GcvSegtreeConfig &config = work.config;
  const GcvSegtreeSummary &summary = work.state->summary;
  const int x = thread_x (), y = thread_y (), pixel = y * config.width + x;
  if (x >= config.width || y >= config.height)
    return;

  const unsigned *map = work.parents;
  unsigned label = pixel, count = count_pixels (work);
  for (unsigned level = 0; level < summary.n_levels
       && gcv_is_fine_level (&config.params, level, summary.level_regions[level]);
       level++) {
    label = map[label];
    map += count;
    count = summary.level_regions[level];
  }
  work.reshape.labels[pixel] = label;
  work.reshape.colors[pixel] = gcv_metric_color (
      config.tables, GCV_SEGTREE_METRIC_REGION, gcv_read_color (&picture, x, y));
}

// Halves the path. Any ancestor is a right link, so threads may overwrite each other's.
__device__ unsigned
find_root (unsigned *links, unsigned node)
{
  for (unsigned parent = __ldcg (&links[node]); parent != node;) {
    const unsigned next = __ldcg (&links[parent]);

    if (next != parent)
      __stcg (&links[node], next);
    node = parent;
    parent = next;
  }
  return node;
}

// The lower root stays one, so a piece's root is its first pixel.
__device__ void
unite (unsigned *links, unsigned a, unsigned b)
{
  while ((a = find_root (links, a)) != (b = find_root (links, b)))
    if (atomicCAS (&links[max (a, b)], max (a, b), min (a, b)) == max (a, b))
      break;
}

__global__ void
__launch_bounds__ (threads, blocks_per_multiprocessor)
    find_pieces (const __grid_constant__ GcvSegtreeWorkspace work, GcvPieces kind)
{
  const GcvReshape &self = work.reshape;
  if (kind == GCV_PIECES_MORE_PARTS
      && work.state->pieces >= min (*self.history.count, count_wanted (work)))
    return;

  const unsigned width = work.config.width, pixels = count_pixels (work);
  const GcvDivision division = gcv_division (&self, &work.config, kind, count_wanted (work));
  const auto joins_left = [&] (unsigned pixel) {
    return gcv_shares_a_piece (&self, division, pixel, pixel - 1, pixel % width);
  };
  const auto joins_up = [&] (unsigned pixel) {
    return gcv_shares_a_piece (&self, division, pixel, pixel - width, pixel / width);
  };

  // Each run of a warp's pixels starts as one set.
  for_each_pixel_together (work, [&] (unsigned pixel, bool exists) {
    const unsigned starts = __ballot_sync (all_lanes, !joins_left (pixel)) | 1;

    if (exists)
      self.links[pixel] = pixel - __clz (starts << (warp_size - 1 - lane ()));
  });
  sync_grid ();
  for_each (pixels, [&] (unsigned pixel) {
    const bool left = joins_left (pixel);

    if (left && lane () == 0)
      unite (self.links, pixel, pixel - 1);
    if (joins_up (pixel) && !(left && joins_up (pixel - 1)))
      unite (self.links, pixel, pixel - width);
  });
  sync_grid ();

  // Roots stay roots, so they can be counted while the others' links still move.
  for_each (pixels, [&] (unsigned pixel) { link_to_root (self.links, pixel); });
  const unsigned count = rank_in_order (
      work, pixels, [&] (unsigned pixel) { return self.links[pixel] == pixel; },
      [&] (unsigned pixel, unsigned piece) {
        work.root_numbers[pixel] = piece;
        self.numbers[piece] = self.labels[pixel];
        self.sums[piece] = {};
      });

  measure (work, count,
      [&] (unsigned pixel) { return self.pieces[pixel] = work.root_numbers[self.links[pixel]]; });
  if (is_leader ())
    work.state->pieces = count;
}

} // namespace
} // namespace gcv::segtree

void
gcv_reshape_launch_read (
    const GcvSegtreeWorkspace *work, const GcvPicture *picture, GcvStream stream)
{
  using namespace gcv;

  enqueue (segtree::read_pixels,
      { grid_over (work->config.width, work->config.height), pixel_block, stream }, *work,
      *picture);
}

void
gcv_reshape_launch_pieces (const GcvSegtreeWorkspace *work, GcvPieces kind, GcvStream stream)
{
  using namespace gcv::segtree;

  gcv::enqueue (find_pieces, over_grid (*work, stream), *work, kind);
}
