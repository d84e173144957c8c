// The plain stages on the device.
#include "sgm/halve_pixel.h"
#include "sgm/stage_pixel.h"
#include "sgm/workspace.h"

namespace gcv::sgm {
namespace {

// A warp to a line. One that leaves at a side comes back in at the other as a new line.
__global__ void
__launch_bounds__ (warp_size) one_path_kernel (const __grid_constant__ GcvSgmStep step)
{
  __shared__ unsigned lines[2][GCV_SGM_MAX_DISPARITIES];
  const GcvSgmConfig &config = step.config;
  const int count = config.params.num_disparities, p1 = config.params.p1;
  const int length = step.dy == 0 ? config.width : config.height;
  int x = step.dy != 0 ? blockIdx.x : step.dx > 0 ? 0 : config.width - 1;
  int y = step.dy == 0 ? blockIdx.x : step.dy > 0 ? 0 : config.height - 1;
  unsigned least = 0;

  for (int i = 0; i < length; i++) {
    const bool goes_on = gcv_sgm_inside (&config, x - step.dx, y - step.dy);
    const unsigned p2 = gcv_sgm_p2_into (&step, x, y), *before = lines[i % 2];
    const size_t pixel = gcv_sgm_volume_index (&config, x, y);
    unsigned own_least = ~0U;

    for (int d = threadIdx.x; d < count; d += warp_size) {
      unsigned cost = step.costs[pixel + d];

      if (goes_on)
        cost += min (min (before[d], least + p2),
                    min (before[max (d - 1, 0)], before[min (d + 1, count - 1)]) + p1)
            - least;
      lines[1 - i % 2][d] = cost;
      step.new_sums[pixel + d] = cost + (step.adds ? step.new_sums[pixel + d] : 0);
      own_least = min (own_least, cost);
    }
    least = warp_min (own_least);
    __syncwarp ();
    x = (x + step.dx + config.width) % config.width;
    y += step.dy;
  }
}

} // namespace
} // namespace gcv::sgm

gboolean
gcv_sgm_launch_one_path (const GcvSgmStep *step, GcvStream stream, GError **error)
{
  const int lines = step->dy == 0 ? step->config.height : step->config.width;

  gcv::enqueue (gcv::sgm::one_path_kernel, { lines, gcv::warp_size, stream }, *step);
  return gcv_check_launches (error);
}

gboolean
gcv_sgm_launch_step_speckle (const GcvSgmStep *step, GcvStream stream, GError **error)
{
  const GcvSgmFrame frame = { {}, {}, step->disparity, step->confidence, {} };
  GcvSgmWorkspace work = {};

  work.config = step->config;
  work.patch_parents = step->patch;
  work.patch_sizes = step->patch_sizes;
  gcv_sgm_launch_speckle (&work, &frame, stream);
  return gcv_check_launches (error);
}
