// Finds the corners of every level, a tile to a block. A cheap test on four pixels at a time queues
// the few that could be corners, so that scoring them keeps whole warps busy.
#include "common/launch.cuh"
#include "common/trace.h"
#include "fast/workspace.h"

namespace gcv::fast {
namespace {

constexpr int threads = 256;
constexpr int tile_width = GCV_FAST_TILE_WIDTH, tile_height = GCV_FAST_TILE_HEIGHT,
              tile_words = tile_width / 32;
// Suppression needs the scores of one more pixel all round, and those need their circles.
constexpr int margin = GCV_FAST_RADIUS + 1, group = 4;
constexpr int patch_width = tile_width + 2 * margin, patch_height = tile_height + 2 * margin;
constexpr int patch_groups = patch_width / group;
static_assert (margin == group, "groups are aligned in the frame as in the patch");

template <typename Sample> struct alignas (group * sizeof (Sample)) Group {
  Sample at[group];
};

// Pixels are named by their index in `samples`.
template <typename Sample> struct Patch {
  Group<Sample> groups[patch_height * patch_groups];
  // Strength + 1 for corners, else 0.
  alignas (4) guint8 scores[patch_height * patch_width];
  guint16 queue[(tile_height + 2) * (tile_width + 2)];
  int queued;
  unsigned mask[tile_height * tile_words];

  __device__ const Sample *samples () const { return groups[0].at; }
};

template <typename Sample>
__device__ Group<Sample>
load_group (const GcvFastLevel &level, int x, int y)
{
  Group<Sample> samples = {};
  if (x < 0 || unsigned (y) >= unsigned (level.height))
    return samples;

  const Sample *first = GCV_ROW (const Sample, level.gray, y) + x;
  if (x + group <= level.width && reinterpret_cast<guintptr> (first) % sizeof samples == 0)
    return *reinterpret_cast<const Group<Sample> *> (first);
#pragma unroll
  for (int i = 0; i < group; i++)
    if (x + i < level.width)
      samples.at[i] = first[i];
  return samples;
}

// Any arc holds one of each opposite pair, so both compass pairs must show a contrast. Returns
// 0x80 in the byte of each pixel of the group that passes.
__device__ unsigned
screen_group (const Group<guint8> *centre, unsigned threshold)
{
  const unsigned *words = reinterpret_cast<const unsigned *> (centre);
  const unsigned bias = (0x7fU - threshold % 0x80U) * 0x01010101U;
  const auto differs = [&] (unsigned others) {
    const unsigned distances = __vabsdiffu4 (*words, others),
                   carries = (distances & 0x7f7f7f7fU) + bias;
    return threshold < 0x80 ? carries | distances : carries & distances;
  };
  return (differs (words[-GCV_FAST_RADIUS * patch_groups])
             | differs (words[GCV_FAST_RADIUS * patch_groups]))
      & (differs (__byte_perm (words[-1], words[0], 0x4321))
          | differs (__byte_perm (words[0], words[1], 0x6543)))
      & 0x80808080U;
}

__device__ unsigned
screen_group (const Group<guint16> *centre, unsigned threshold)
{
  unsigned passes = 0;
#pragma unroll
  for (int i = 0; i < group; i++) {
    const guint16 *sample = reinterpret_cast<const guint16 *> (centre) + i;
    const auto differs
        = [&] (int offset) { return __sad (*sample, sample[offset], 0) > threshold; };
    if ((differs (-GCV_FAST_RADIUS * patch_width) | differs (GCV_FAST_RADIUS * patch_width))
        & (differs (-GCV_FAST_RADIUS) | differs (GCV_FAST_RADIUS)))
      passes |= 0x80U << 8 * i;
  }
  return passes;
}

// The low halves find the brightest arc, and the high halves, inverted, the darkest.
template <typename Sample>
__device__ int
contrast_at (const Sample *centre, int arc_length)
{
  constexpr int n = GCV_FAST_RING;
  unsigned ring[n], threes[n], arcs[n], best = 0;
#pragma unroll
  for (int i = 0; i < n; i++)
    ring[i]
        = 0xffff0000U - centre[gcv_fast_ring_dy (i) * patch_width + gcv_fast_ring_dx (i)] * 0xffffU;
#pragma unroll
  for (int i = 0; i < n; i++)
    threes[i] = __vimin3_u16x2 (ring[i], ring[(i + 1) % n], ring[(i + 2) % n]);
#pragma unroll
  for (int i = 0; i < n; i++)
    arcs[i] = __vimin3_u16x2 (threes[i], threes[(i + 3) % n], threes[(i + 6) % n]);
#pragma unroll
  for (int length = 10; length <= 12; length++)
    if (length == arc_length)
#pragma unroll
      for (int i = 0; i < n; i++)
        arcs[i] = __vminu2 (arcs[i], threes[(i + length - 3) % n]);
#pragma unroll
  for (int i = 0; i < n; i += 2)
    best = __vimax3_u16x2 (best, arcs[i], arcs[i + 1]);
  return max (int (best & 0xffffU) - *centre, *centre - int (~best >> 16));
}

__device__ bool
beats_neighbours (const guint8 *score)
{
  int strongest = 1;
#pragma unroll
  for (int i = 0; i < 9; i++)
    if (i != 4)
      strongest = max (strongest, score[(i / 3 - 1) * patch_width + i % 3 - 1]);
  return *score > strongest;
}

// (left, top) is the patch's corner in the level.
template <typename Sample>
__device__ void
queue_candidates (
    Patch<Sample> &patch, const GcvFastParams &params, const GcvFastLevel &level, int left, int top)
{
  const int first_x = max (GCV_FAST_RADIUS, GCV_FAST_RADIUS - left),
            end_x = min (patch_width, level.width - left) - GCV_FAST_RADIUS;
  const int first_y = max (GCV_FAST_RADIUS, GCV_FAST_RADIUS - top),
            end_y = min (patch_height, level.height - top) - GCV_FAST_RADIUS;

  for (int i = first_y * patch_groups + threadIdx.x; i < end_y * patch_groups; i += threads) {
    unsigned passes = screen_group (&patch.groups[i], params.threshold << (params.bit_depth - 8));
    const int x = i % patch_groups * group;
    // The shifts clamp at 32.
    passes &= __funnelshift_lc (0, ~0U, 8 * max (first_x - x, 0))
        & __funnelshift_rc (~0U, 0, 8 * max (x + group - end_x, 0));
    if (passes == 0)
      continue;
    for (int place = atomicAdd (&patch.queued, __popc (passes)); passes != 0; passes &= passes - 1)
      patch.queue[place++] = i * group + __ffs (passes) / 8 - 1;
  }
}

template <typename Sample>
__global__ void
__launch_bounds__ (threads) detect_kernel (const __grid_constant__ GcvFastWorkspace work)
{
  __shared__ Patch<Sample> patch;
  const GcvFastParams &params = work.config.params;
  int number = 0;

  follow_last_kernel ();
  while (number + 1 < work.config.n_levels && int (blockIdx.x) >= work.masks[number + 1].first_tile)
    number++;

  const GcvFastLevel level = work.config.levels[number];
  const GcvFastMask out = work.masks[number];
  const int tile = blockIdx.x - out.first_tile, tiles_across = out.row_words / tile_words;
  const int tile_x = tile % tiles_across * tile_width, tile_y = tile / tiles_across * tile_height;

  constexpr int all_groups = patch_height * patch_groups,
                rounds = (all_groups + threads - 1) / threads;
  Group<Sample> loaded[rounds];
#pragma unroll
  for (int round = 0; round < rounds; round++) {
    const int i = min (round * threads + int (threadIdx.x), all_groups - 1);
    loaded[round] = load_group<Sample> (
        level, tile_x - margin + i % patch_groups * group, tile_y - margin + i / patch_groups);
  }
#pragma unroll
  for (int round = 0; round < rounds; round++)
    if (const int i = round * threads + threadIdx.x; i < all_groups) {
      patch.groups[i] = loaded[round];
      reinterpret_cast<unsigned *> (patch.scores)[i] = 0;
    }
  if (threadIdx.x < tile_height * tile_words)
    patch.mask[threadIdx.x] = 0;
  if (threadIdx.x == 0)
    patch.queued = 0;
  __syncthreads ();

  queue_candidates (patch, params, level, tile_x - margin, tile_y - margin);
  __syncthreads ();

  for (int i = threadIdx.x; i < patch.queued; i += threads) {
    const int pixel = patch.queue[i];
    const int strength
        = gcv_fast_strength (&params, contrast_at (patch.samples () + pixel, params.arc_length));
    if (strength >= params.threshold)
      patch.scores[pixel] = strength + 1;
  }
  __syncthreads ();

  for (int i = threadIdx.x; i < patch.queued; i += threads) {
    const int pixel = patch.queue[i];
    const unsigned x = pixel % patch_width - margin, y = pixel / patch_width - margin;
    if (patch.scores[pixel] == 0 || x >= tile_width || y >= tile_height
        || (params.nonmax && !beats_neighbours (&patch.scores[pixel])))
      continue;
    atomicOr (&patch.mask[y * tile_words + x / 32], 1U << x % 32);
    out.strengths[(tile_y + y) * out.row_words * 32 + tile_x + x] = patch.scores[pixel] - 1;
  }
  __syncthreads ();

  // One warp, a row to a lane.
  static_assert (tile_words == 4 && tile_height <= warp_size);
  if (threadIdx.x >= warp_size)
    return;
  const int y = tile_y + threadIdx.x;
  int corners = 0;
  if (threadIdx.x < tile_height && y < level.height) {
    const unsigned *row = &patch.mask[threadIdx.x * tile_words];
    *reinterpret_cast<uint4 *> (&out.detected[y * out.row_words + tile_x / 32])
        = make_uint4 (row[0], row[1], row[2], row[3]);
    corners = __popc (row[0]) + __popc (row[1]) + __popc (row[2]) + __popc (row[3]);
    if (corners > 0)
      atomicAdd (&work.row_corners[out.first_row + y], corners);
  }
  corners = warp_sum (corners);
  if (threadIdx.x == 0 && corners > 0)
    atomicAdd (&work.counters->found, corners);
}

} // namespace
} // namespace gcv::fast

void
gcv_fast_launch_detect (const GcvFastWorkspace *work, GcvStream stream)
{
  using namespace gcv::fast;
  GCV_TRACE ("fast detect");
  const auto kernel
      = work->config.params.bit_depth > 8 ? detect_kernel<guint16> : detect_kernel<guint8>;

  gcv::enqueue_early (kernel, { work->tiles, threads, stream }, *work);
}
