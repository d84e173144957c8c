// Merges the pieces of reshape.h into regions, and numbers those. Pieces are few, so they keep
// their numbers through the rounds, each with a link to the root that stands for its region.
#include "segtree/pieces.cuh"

namespace gcv::segtree {
namespace {

__device__ void
raise_to (guint64 &place, guint64 value)
{
  atomicMax (reinterpret_cast<unsigned long long *> (&place), value);
}

// The pairs of neighbouring regions along one warp's stretch of pixels.
class Edges {
public:
  __device__ explicit Edges (const GcvSegtreeWorkspace &work)
      : self_ (work.reshape), first_pixel_ (thread_x () / warp_size * work.warp_pixels),
        list_ (reinterpret_cast<uint2 *> (work.edge_ends) + 2 * first_pixel_)
  {
    const unsigned width = work.config.width, pixels = count_pixels (work);

    for (unsigned start = first_pixel_; start < min (first_pixel_ + work.warp_pixels, pixels);
         start += warp_size) {
      const unsigned pixel = min (start + lane (), pixels - 1), own = self_.pieces[pixel];
      const unsigned left = pixel % width > 0 ? self_.pieces[pixel - 1] : own,
                     above = pixel >= width ? self_.pieces[pixel - width] : own;

      keep (own, left);
      keep (own, above);
    }
  }

  // Drops those that lie within a region by now, and calls visit(a, b) for the others.
  template <typename Visit> __device__ void shrink (Visit visit)
  {
    const unsigned before = count_;

    count_ = 0;
    __syncwarp ();
    for (unsigned start = 0; start < before; start += warp_size) {
      const uint2 ends = start + lane () < before ? list_[start + lane ()] : uint2{};
      const unsigned a = self_.links[ends.x], b = self_.links[ends.y];

      // The list is rewritten in place.
      __syncwarp ();
      if (keep (a, b))
        visit (a, b);
    }
  }

private:
  __device__ bool keep (unsigned a, unsigned b)
  {
    const unsigned lanes_before = (1U << lane ()) - 1;
    const unsigned twins
        = __match_any_sync (all_lanes, a == b ? 0ULL : gcv_choice (min (a, b), max (a, b)));
    const bool keeps = a != b && (twins & lanes_before) == 0;
    const unsigned kept = __ballot_sync (all_lanes, keeps);

    if (keeps)
      list_[count_ + __popc (kept & lanes_before)] = { a, b };
    count_ += __popc (kept);
    return keeps;
  }

  const GcvReshape &self_;
  const unsigned first_pixel_;
  uint2 *const list_;
  unsigned count_ = 0;
};

__device__ void
find_heirs (const GcvReshape &self, unsigned parts, unsigned old_regions)
{
  for_each (old_regions, [&] (unsigned old) { self.heirs[old] = 0; });
  sync_grid ();
  for_each (parts, [&] (unsigned part) {
    if (self.numbers[part] < old_regions)
      raise_to (self.heirs[self.numbers[part]], gcv_choice (self.sums[part].area, part));
  });
  sync_grid ();
  for_each (old_regions, [&] (unsigned old) {
    if (const guint64 heir = self.heirs[old]; heir > 0)
      self.sums[unsigned (heir)].heirs = self.shapes[unsigned (heir)].has_heir = 1;
  });
}

// Returns how many regions have chosen one to join.
__device__ unsigned
choose (const GcvSegtreeWorkspace &work, Edges &edges, bool only_small)
{
  const GcvReshape &self = work.reshape;
  const GcvSpatialCost cost = gcv_merge_cost (&work.config, count_wanted (work));
  const unsigned min_size = work.config.params.min_size;
  unsigned choosers = 0;

  edges.shrink ([&] (unsigned a, unsigned b) {
    const GcvShape first = self.shapes[a], second = self.shapes[b];
    const bool first_joins = gcv_may_join (first, a, second, b);
    const GcvShape from = first_joins ? first : second, to = first_joins ? second : first;
    const guint64 choice
        = gcv_choice (gcv_merge_weight (from, to, cost, min_size), first_joins ? b : a);
    guint64 *place = &self.choices[first_joins ? a : b];

    if ((!only_small || from.area < min_size) && choice < __ldcg (place))
      choosers
          += atomicMin (reinterpret_cast<unsigned long long *> (place), choice) == GCV_NO_CHOICE;
  });
  return grid_sum (work, choosers).total;
}

__device__ void
apply_merges (const GcvSegtreeWorkspace &work, unsigned pieces, guint64 last_rank)
{
  const GcvReshape &self = work.reshape;
  const auto joins
      = [&] (unsigned piece) { return gcv_merge_rank (self.choices[piece], piece) <= last_rank; };

  for_each (pieces, [&] (unsigned piece) {
    if (joins (piece))
      self.links[piece] = unsigned (self.choices[piece]);
  });
  sync_grid ();
  for_each (pieces, [&] (unsigned piece) {
    link_to_root (self.links, piece);
    if (joins (piece))
      add_to (self.sums[__ldcg (&self.links[piece])], self.sums[piece]);
  });
  sync_grid ();
  for_each (pieces, [&] (unsigned piece) {
    if (self.links[piece] == piece)
      self.shapes[piece] = gcv_shape_from_sum (&self.sums[piece]);
  });
}

// Follows merge_pieces() of the reference.
__device__ unsigned
merge_pieces (const GcvSegtreeWorkspace &work, unsigned pieces)
{
  // Above any rank of a merge, and below that of no choice.
  constexpr guint64 all_merges = (guint64 (1) << 56) - 1;
  const GcvReshape &self = work.reshape;
  const unsigned wanted = count_wanted (work);
  unsigned count = pieces;

  for_each (pieces, [&] (unsigned piece) { self.links[piece] = piece; });
  if (count <= wanted && work.config.params.min_size <= 1)
    return count;

  Edges edges (work);
  while (count > wanted || work.config.params.min_size > 1) {
    for_each (pieces, [&] (unsigned piece) { self.choices[piece] = GCV_NO_CHOICE; });
    for_each (sizeof work.state->histograms / sizeof (unsigned),
        [&] (unsigned i) { work.state->histograms[i / 256][i % 256] = 0; });
    sync_grid ();

    const unsigned offered = choose (work, edges, count <= wanted),
                   quota = gcv_merge_quota (offered, count, wanted);
    if (quota == 0)
      break;
    apply_merges (
        work, pieces, quota == offered ? all_merges : find_last_rank (work, pieces, quota));
    count -= quota;
  }
  return count;
}

// Follows number_regions() of the reference.
__device__ void
number_regions (
    const GcvSegtreeWorkspace &work, unsigned pieces, unsigned count, unsigned old_regions)
{
  const GcvReshape &self = work.reshape;
  guint64 *claims = self.choices;

  for_each (pieces, [&] (unsigned piece) { claims[piece] = 0; });
  for_each (count, [&] (unsigned number) { self.inherited[number] = false; });
  sync_grid ();
  for_each (min (old_regions, count), [&] (unsigned old) {
    if (const guint64 heir = self.heirs[old]; heir > 0)
      raise_to (claims[self.links[unsigned (heir)]], gcv_choice (heir >> 32, old));
  });
  sync_grid ();
  for_each (pieces, [&] (unsigned piece) {
    if (claims[piece] > 0)
      self.inherited[self.numbers[piece] = unsigned (claims[piece])] = true;
  });
  sync_grid ();
  rank_in_order (
      work, count, [&] (unsigned number) { return !self.inherited[number]; },
      [&] (unsigned number, unsigned rank) { self.free_numbers[rank] = number; });
  rank_in_order (
      work, pieces,
      [&] (unsigned piece) { return self.links[piece] == piece && claims[piece] == 0; },
      [&] (unsigned piece, unsigned rank) { self.numbers[piece] = self.free_numbers[rank]; });
  for_each (count_pixels (work),
      [&] (unsigned pixel) { self.labels[pixel] = self.numbers[self.links[self.pieces[pixel]]]; });
}

__global__ void
__launch_bounds__ (threads, blocks_per_multiprocessor)
    merge (const __grid_constant__ GcvSegtreeWorkspace work)
{
  const GcvReshape &self = work.reshape;
  const unsigned pieces = work.state->pieces,
                 old_regions = self.has_history ? *self.history.count : 0;

  if (self.has_history)
    find_heirs (self, pieces, old_regions);

  const unsigned count = merge_pieces (work, pieces);
  number_regions (work, pieces, count, old_regions);
  if (is_leader ())
    work.state->regions = count;
}

} // namespace
} // namespace gcv::segtree

void
gcv_reshape_launch_merge (const GcvSegtreeWorkspace *work, GcvStream stream)
{
  using namespace gcv::segtree;

  gcv::enqueue (merge, over_grid (*work, stream), *work);
}
