// Drops the corners that a neighbouring level has stronger.
#include "common/trace.h"
#include "fast/rows.cuh"

namespace gcv::fast {
namespace {

// Whether a detected corner of at least this strength lies from `first` up to `end`. The box is
// under 32 pixels wide.
__device__ bool
has_corner (const GcvFastMask &mask, int2 first, int2 end, int strength)
{
  const int word = first.x / 32, next = min (word + 1, mask.row_words - 1);
  bool found = false;

  for (int y = first.y; y < end.y; y++) {
    const unsigned *row = mask.detected + y * mask.row_words;
    const Word corners = { nullptr,
      __funnelshift_r (row[word], row[next], first.x) & ((1U << (end.x - first.x)) - 1),
      mask.strengths + y * mask.row_words * 32 + first.x };

    corners.for_each ([&] (int, int other) { found |= other >= strength; });
  }
  return found;
}

__device__ bool
is_beaten (const GcvFastWorkspace &work, int number, int x, int y, int strength)
{
  const GcvFastLevel &own = work.config.levels[number];

  if (number + 1 < work.config.n_levels) {
    const GcvFastLevel &coarse = work.config.levels[number + 1];
    const int2 at
        = { gcv_nearest (x, own.width, coarse.width), gcv_nearest (y, own.height, coarse.height) };

    if (has_corner (work.masks[number + 1], { max (at.x - 1, 0), max (at.y - 1, 0) },
            { min (at.x + 2, coarse.width), min (at.y + 2, coarse.height) }, strength + 1))
      return true;
  }
  if (number == 0)
    return false;

  const GcvFastLevel &fine = work.config.levels[number - 1];
  const auto in_fine = [&] (int offset) {
    return int2{ gcv_fast_to_level (x + offset, fine.width, own.width),
      gcv_fast_to_level (y + offset, fine.height, own.height) };
  };
  return has_corner (work.masks[number - 1], in_fine (-1), in_fine (2), strength);
}

__global__ void
compare_levels (const __grid_constant__ GcvFastWorkspace work)
{
  const Row row (work);
  const GcvFastMask &mask = work.masks[row.level];
  int dropped = 0;

  for (int word = threadIdx.x; word < row.words; word += warp_size) {
    const int index = row.y * mask.row_words + word;
    const Word corners = { mask.mask + index, mask.detected[index], mask.strengths + 32 * index };
    unsigned beaten = 0;

    corners.for_each ([&] (int bit, int strength) {
      beaten |= unsigned (is_beaten (work, row.level, 32 * word + bit, row.y, strength)) << bit;
    });
    *corners.place = corners.bits & ~beaten;
    dropped += __popc (beaten);
  }
  dropped = warp_sum (dropped);
  if (threadIdx.x == 0 && dropped > 0) {
    work.row_corners[row.number] -= dropped;
    atomicSub (&work.counters->found, dropped);
  }
}

} // namespace
} // namespace gcv::fast

void
gcv_fast_launch_compare_levels (const GcvFastWorkspace *work, GcvStream stream)
{
  using namespace gcv::fast;
  GCV_TRACE ("fast compare levels");

  gcv::enqueue (compare_levels, { row_blocks (*work), row_block, stream }, *work);
}
