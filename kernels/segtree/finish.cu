// The last steps of reshape.h: relaxes the borders, and keeps the regions for the next frame.
#include "segtree/pieces.cuh"
#include "segtree/temporal_rules.h"

namespace gcv::segtree {
namespace {

// Follows relax_phase() of the reference.
__device__ void
relax_phase (const GcvSegtreeWorkspace &work, GcvSpatialCost cost, int phase, bool only_asks)
{
  const GcvReshape &self = work.reshape;
  const GcvSegtreeConfig &config = work.config;
  const int left = phase % 2, top = phase / 2 % 2;
  const unsigned across = (config.width - left + 1) / 2, down = (config.height - top + 1) / 2;

  for_each (across * down, [&] (unsigned i) {
    const int x = left + i % across * 2, y = top + i / across * 2, pixel = y * config.width + x;
    if (self.has_history && !self.stirred[pixel])
      return;

    const unsigned own = self.labels[pixel],
                   best
        = gcv_relax_pixel (&config, self.labels, self.colors, self.shapes, cost, x, y);
    if (best == own)
      return;
    if (only_asks)
      add_to (self.losses[own], 1);
    else if (self.shapes[own].area >= self.losses[own] + config.params.min_size)
      self.labels[pixel] = best;
  });
  sync_grid ();
}

__global__ void
__launch_bounds__ (threads, blocks_per_multiprocessor)
    finish (const __grid_constant__ GcvSegtreeWorkspace work)
{
  const GcvReshape &self = work.reshape;
  const GcvSegtreeParams &params = work.config.params;
  const unsigned wanted = count_wanted (work),
                 count = work.state->regions > 0 ? work.state->regions : wanted;
  const GcvSpatialCost cost = gcv_spatial_cost (&work.config, wanted, params.compactness);
  const int passes = params.compactness > 0 ? GCV_RELAX_PASSES : 0;

  // The history takes one more measurement.
  for (int pass = 0; pass < passes + (params.temporal != 0); pass++) {
    for_each (count, [&] (unsigned region) {
      self.sums[region] = {};
      self.losses[region] = 0;
    });
    sync_grid ();
    measure (work, count, [&] (unsigned pixel) { return self.labels[pixel]; });
    sync_grid ();
    for (int phase = 0; pass < passes && phase < GCV_RELAX_PHASES; phase++)
      for (int only_asks = params.min_size > 1; only_asks >= 0; only_asks--)
        relax_phase (work, cost, phase, only_asks);
  }

  if (params.temporal) {
    for_each (count_pixels (work), [&] (unsigned pixel) { gcv_remember_pixel (&self, pixel); });
    for_each (count, [&] (unsigned region) { gcv_remember_region (&self, region); });
    if (is_leader ())
      *self.history.count = count;
  }
  record_cut (work, count, 0, true);
}

} // namespace
} // namespace gcv::segtree

void
gcv_reshape_launch_finish (const GcvSegtreeWorkspace *work, GcvStream stream)
{
  using namespace gcv::segtree;

  gcv::enqueue (finish, over_grid (*work, stream), *work);
}
