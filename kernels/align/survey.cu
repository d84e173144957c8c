// A thread block surveys a cell. In the search, each thread has a column of the right view: it
// reads the band there once, and tries the block at every row of it.
#include "align/survey.h"

namespace {

constexpr int threads = 256;
constexpr int columns_per_thread = GCV_SURVEY_MAX_WIDTH / threads;
static_assert (GCV_SURVEY_BLOCK == sizeof (uint2));

// Eight bytes from any column of a row that starts on a word.
__device__ uint2
read_bytes (const guint8 *row, int x)
{
  const unsigned *words = reinterpret_cast<const unsigned *> (row) + x / 4;
  const unsigned shift = x % 4 * 8;

  return { __funnelshift_r (words[0], words[1], shift),
    __funnelshift_r (words[1], words[2], shift) };
}

__device__ unsigned
row_cost (uint2 a, uint2 b)
{
  return __vsadu4 (a.x, b.x) + __vsadu4 (a.y, b.y);
}

// Every thread gets the least @value. @least starts as the greatest number.
__device__ unsigned
block_min (unsigned *least, unsigned value)
{
  value = gcv::warp_min (value);
  if (threadIdx.x % gcv::warp_size == 0)
    atomicMin (least, value);
  __syncthreads ();
  return *least;
}

__device__ void
block_add (guint32 *total, guint32 value)
{
  value = gcv::warp_sum (value);
  if (threadIdx.x % gcv::warp_size == 0)
    atomicAdd (total, value);
}

__device__ unsigned
search_column (const GcvSurveyArgs &args, GcvFlowPlace block, const uint2 *sought, int x)
{
  uint2 band[GCV_SURVEY_BAND];
  unsigned best = UINT_MAX;

#pragma unroll
  for (int row = 0; row < GCV_SURVEY_BAND; row++)
    band[row] = read_bytes (gcv_band_row (&args, block, row), x);
#pragma unroll
  for (int row = 0; row <= 2 * GCV_SURVEY_REACH; row++) {
    unsigned cost = 0;

#pragma unroll
    for (int i = 0; i < GCV_SURVEY_BLOCK; i++)
      cost += row_cost (sought[i], band[row + i]);
    best = min (best, gcv_match_key (cost, x, row));
  }
  return best;
}

__global__ void
__launch_bounds__ (threads) survey_cell (const __grid_constant__ GcvSurveyArgs args)
{
  __shared__ GcvCellSums sums[2];
  __shared__ unsigned least_corner, least_match, least_rival;
  const GcvCellBounds cell = gcv_cell_bounds (&args, blockIdx.x);

  if (threadIdx.x == 0) {
    sums[0] = sums[1] = {};
    least_corner = least_match = least_rival = UINT_MAX;
  }
  __syncthreads ();

  for (int side = 0; side < 2; side++) {
    GcvCellSums own = {};

    for (int i = threadIdx.x; i < cell.width * cell.height; i += threads)
      gcv_cell_sums_add (&own, &args, side, cell.x + i % cell.width, cell.y + i / cell.width);
    block_add (&sums[side].coarse, own.coarse);
    block_add (&sums[side].fine, own.fine);
    block_add (&sums[side].checksum, own.checksum);
  }

  unsigned corner = UINT_MAX;
  for (int i = threadIdx.x; i < gcv_cell_count_candidates (cell); i += threads)
    corner = min (corner, gcv_candidate_key (&args, cell, i));
  corner = block_min (&least_corner, corner);

  const GcvFlowPlace block = gcv_cell_candidate (cell, corner % (1 << GCV_CANDIDATE_BITS));
  const unsigned flat = GCV_SURVEY_FLAT * 0x01010101U;
  uint2 sought[GCV_SURVEY_BLOCK];
  unsigned flat_cost = 0;
#pragma unroll
  for (int row = 0; row < GCV_SURVEY_BLOCK; row++) {
    sought[row] = read_bytes (GCV_ROW (const guint8, args.details->plane, block.y + row), block.x);
    flat_cost += row_cost (sought[row], { flat, flat });
  }

  unsigned keys[columns_per_thread], best = UINT_MAX, rival = UINT_MAX;
#pragma unroll
  for (int i = 0; i < columns_per_thread; i++) {
    const int x = i * threads + threadIdx.x;

    keys[i] = x + GCV_SURVEY_BLOCK <= args.coarse->width ? search_column (args, block, sought, x)
                                                         : UINT_MAX;
    best = min (best, keys[i]);
  }
  best = block_min (&least_match, best);
  for (const unsigned key : keys)
    rival = min (rival, gcv_match_is_rival (key, best) ? key : UINT_MAX);
  rival = block_min (&least_rival, rival);

  // In three warps, so that their reads overlap.
  const int warp = threadIdx.x / gcv::warp_size;
  if (threadIdx.x % gcv::warp_size == 0 && warp < 2)
    gcv_survey_conclude_view (&args, blockIdx.x, warp, sums[warp]);
  else if (threadIdx.x == 2 * gcv::warp_size)
    gcv_survey_conclude (&args, blockIdx.x, block, flat_cost, best, rival);
}

} // namespace

GCV_ITEM_SIGNATURE (gcv_survey_launch, GcvSurveyArgs)
{
  gcv::enqueue (survey_cell, { count, threads, stream }, *args);
  return gcv_check_launches (error);
}
