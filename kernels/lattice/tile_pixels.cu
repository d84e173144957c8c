// The stages of tiles.h that have a block for each tile: splatting and slicing.
#include <type_traits>

#include "common/launch.cuh"
#include "common/trace.h"
#include "lattice/fixed_point.cuh"
#include "lattice/guided_rules.h"
#include "lattice/simplex.cuh"
#include "lattice/tiles.h"
#include "lattice/values.cuh"

namespace gcv::lattice {
namespace {

constexpr int tile_width = GCV_TILE_WIDTH, tile_height = GCV_TILE_HEIGHT,
              tile_pixels = tile_width * tile_height;
constexpr int number_bits = GCV_TILE_NUMBER_BITS, table_size = 1 << number_bits;
constexpr float weight_one = GCV_TILE_WEIGHT_ONE;

// Entries are corners of pixels, by row, column and corner.
template <int N, int C> struct Tile {
  static constexpr int entries = tile_pixels * N;
  static_assert (entries < table_size, "the table must keep an empty slot");

  union {
    // A hash table, with 0 in an empty slot.
    Name names[table_size];
    int sums[C][entries];
  };
  Values<C> values[tile_pixels];
  float weights[entries];
  // Each entry's slot, and each slot's record counted from the tile's first.
  unsigned short slots[entries], numbers[table_size];
  // The bits of each channel's greatest magnitude.
  unsigned bounds[C];
  unsigned count, first_record;

  // The power of two that takes the sum of a whole tile to 2^30 at most, or its inverse.
  __device__ float scale (int channel, int sign) const
  {
    return fixed_point_scale (bounds[channel], 22, sign);
  }
};

// The vertices of one pixel. Those that it is the first to enter are its to make records of.
template <int N, int C> class Vertices {
public:
  // Neighbours along the row mostly share a corner, and only the first of such a run enters it.
  __device__ Vertices (Tile<N, C> &tile, const Name (&names)[N])
  {
    const int lane = threadIdx.x % warp_size;
    unsigned starts[N];
    Name seen[N];

#pragma unroll
    for (int i = 0; i < N; i++) {
      names_[i] = seen[i] = names[i];
      // Names are sums of random constants, so their bits are mixed well enough for one tile.
      slots_[i] = names[i] >> (64 - number_bits);
      starts[i]
          = __ballot_sync (all_lanes, __shfl_up_sync (all_lanes, names[i], 1) != names[i]) | 1;
      if (starts[i] >> lane & 1)
        seen[i] = atomicCAS (&tile.names[slots_[i]], 0, names[i]);
    }
#pragma unroll
    for (int i = 0; i < N; i++) {
      while (seen[i] != 0 && seen[i] != names[i]) {
        slots_[i] = (slots_[i] + 1) % table_size;
        seen[i] = atomicCAS (&tile.names[slots_[i]], 0, names[i]);
      }
      owned_ |= unsigned (seen[i] == 0) << i;
      tile.slots[threadIdx.x * N + i]
          = __shfl_sync (all_lanes, slots_[i], 31 - __clz (starts[i] & all_lanes >> (31 - lane)));
    }

    first_number_ = owned_ != 0 ? atomicAdd (&tile.count, __popc (owned_)) : 0;
    for_each_owned ([&] (int i, unsigned number) { tile.numbers[slots_[i]] = number; });
  }

  __device__ void name_records (GcvTileRecord *records) const
  {
    for_each_owned ([&] (int i, unsigned number) { records[number].name = names_[i]; });
  }

private:
  template <typename Visit> __device__ void for_each_owned (Visit visit) const
  {
    unsigned number = first_number_;
#pragma unroll
    for (int i = 0; i < N; i++)
      if (owned_ >> i & 1)
        visit (i, number++);
  }

  Name names_[N];
  unsigned slots_[N], owned_ = 0, first_number_;
};

template <int N, int C>
__device__ Vertices<N, C>
place_pixel (Tile<N, C> &tile, const GcvTileWorkspace &work, const Scales<float> &scales,
    const GcvFeatureRule &rule, const GcvGuidedValues &source)
{
  // A pixel outside repeats one inside, with values of zero.
  const int column = blockIdx.x * tile_width + threadIdx.x % tile_width,
            row = blockIdx.y * tile_height + threadIdx.x / tile_width;
  const int x = min (column, work.width - 1), y = min (row, work.height - 1);
  float features[N - 1];
  Values<C> values;

  gcv_pixel_features (&rule, N < 6 ? 1 : 3, N % 2, x, y, features);
  if (C == 2 && source.array)
    values = reinterpret_cast<const Values<C> *> (source.array)[y * work.width + x];
  else
    gcv_load_pixel_values (&source, C, x, y, values.at);
  tile.values[threadIdx.x] = x == column && y == row ? values : Values<C>{};

#pragma unroll
  for (int c = 0; c < C; c++) {
    const unsigned bound = ~warp_min (~__float_as_uint (fabsf (values.at[c])));
    if (threadIdx.x % warp_size == 0)
      atomicMax (&tile.bounds[c], bound);
  }

  const Corners<float, N> corners = find_simplex<float, N> (features, scales, work.axis_names);
#pragma unroll
  for (int i = 0; i < N; i++)
    tile.weights[threadIdx.x * N + i] = corners.weights[i];
  return { tile, corners.names };
}

// A thread follows one corner down a column. Neighbours mostly share it, so their values are summed
// in registers. The lanes of a warp then seldom meet at one vertex.
template <int N, int C>
__device__ void
splat_column (Tile<N, C> &tile, unsigned *corners)
{
  const auto entry = [] (int row) { return row * tile_width * N + threadIdx.x; };
  float sums[C] = {}, scales[C];
  unsigned numbers[tile_height];

#pragma unroll
  for (int c = 0; c < C; c++)
    scales[c] = tile.scale (c, 1);
#pragma unroll
  for (int row = 0; row < tile_height; row++)
    numbers[row] = tile.numbers[tile.slots[entry (row)]];
#pragma unroll
  for (int row = 0; row < tile_height; row++) {
    const Values<C> values = tile.values[row * tile_width + threadIdx.x / N];
    const float weight = __saturatef (tile.weights[entry (row)]);

    corners[entry (row)] = __float2uint_rn (weight * weight_one) << number_bits | numbers[row];
#pragma unroll
    for (int c = 0; c < C; c++)
      sums[c] += weight * values.at[c];
    if (row == tile_height - 1 || numbers[row] != numbers[min (row + 1, tile_height - 1)]) {
#pragma unroll
      for (int c = 0; c < C; c++) {
        atomicAdd (&tile.sums[c][numbers[row]], __float2int_rn (sums[c] * scales[c]));
        sums[c] = 0;
      }
    }
  }
}

__device__ inline size_t
tile_number ()
{
  return blockIdx.y * gridDim.x + blockIdx.x;
}

template <int N, int C>
__global__ void
__launch_bounds__ (tile_pixels)
    splat_tiles (const __grid_constant__ GcvTileWorkspace work, const Scales<float> scales,
        const __grid_constant__ GcvFeatureRule rule, const __grid_constant__ GcvGuidedValues source)
{
  __shared__ Tile<N, C> tile;
  unsigned first_record = 0;

#pragma unroll
  for (int first = 0; first < table_size; first += tile_pixels)
    tile.names[first + threadIdx.x] = 0;
  if (threadIdx.x < C)
    tile.bounds[threadIdx.x] = 0;
  if (threadIdx.x == 0)
    tile.count = 0;
  __syncthreads ();
  const Vertices<N, C> vertices = place_pixel (tile, work, scales, rule, source);
  __syncthreads ();

  // This thread has no column, so nothing waits for its answer yet.
  const bool claims = threadIdx.x == tile_pixels - 1;
  const unsigned count = tile.count;
  if (claims)
    first_record = atomicAdd (&work.counts->records, count);
  for (unsigned number = threadIdx.x; number < count; number += tile_pixels)
#pragma unroll
    for (int c = 0; c < C; c++)
      tile.sums[c][number] = 0;
  __syncthreads ();
  if (threadIdx.x < tile_width * N)
    splat_column (tile, work.corners + tile_number () * tile.entries);
  if (claims) {
    tile.first_record = first_record;
    reinterpret_cast<uint2 *> (work.spans)[tile_number ()] = { first_record, count };
  }
  __syncthreads ();

  if (threadIdx.x < C)
    atomicMax (&work.bounds[threadIdx.x], tile.bounds[threadIdx.x]);
  first_record = tile.first_record;
  if (first_record + count > work.record_capacity)
    return;
  vertices.name_records (work.records + first_record);
  for (unsigned number = threadIdx.x; number < count; number += tile_pixels) {
    Values<C> sums;
#pragma unroll
    for (int c = 0; c < C; c++)
      sums.at[c] = tile.sums[c][number] * tile.scale (c, -1);
    reinterpret_cast<Values<C> *> (work.record_sums)[first_record + number] = sums;
  }
}

template <int N, int C>
__global__ void
__launch_bounds__ (tile_pixels) slice_tiles (
    const __grid_constant__ GcvTileWorkspace work, const __grid_constant__ GcvGuidedValues sink)
{
  __shared__ Values<C> vertices[tile_pixels * N], results[tile_pixels];
  follow_last_kernel ();
  const auto *blurred = reinterpret_cast<const Values<C> *> (work.blurred[(N - 1) % 2]);
  const uint2 span = reinterpret_cast<const uint2 *> (work.spans)[tile_number ()];
  const GcvTileCounts counts = *work.counts;
  unsigned corners[N];

#pragma unroll
  for (int i = 0; i < N; i++)
    corners[i] = work.corners[(tile_number () * tile_pixels + threadIdx.x) * N + i];
  if (tile_number () == 0 && threadIdx.x == 0)
    *work.outcome = counts;
  if (!gcv_tiles_fit (&work, counts))
    return;
  for (unsigned number = threadIdx.x; number < span.y; number += tile_pixels)
    vertices[number] = blurred[work.records[span.x + number].vertex];
  __syncthreads ();

  const int x = blockIdx.x * tile_width + threadIdx.x % tile_width,
            y = blockIdx.y * tile_height + threadIdx.x / tile_width;
  Values<C> result = {};
#pragma unroll
  for (int i = 0; i < N; i++) {
    const Values<C> vertex = vertices[corners[i] % table_size];
#pragma unroll
    for (int c = 0; c < C; c++)
      result.at[c] += float (corners[i] >> number_bits) * vertex.at[c];
  }
  results[threadIdx.x] = result;
  __syncthreads ();

  if (x >= work.width || y >= work.height)
    return;
  if (C == 2 && sink.array)
    reinterpret_cast<Values<C> *> (sink.array)[y * work.width + x] = result;
  else
    gcv_store_pixel_values (&sink, { results[threadIdx.x].at, C, tile_width }, x, y);
}

template <typename Launch>
void
with_shape (const GcvLatticeConfig &config, Launch launch)
{
  const auto with_channels = [&] (auto n) {
    if constexpr (n.value % 2 == 0)
      if (config.params.batch_channels == 4)
        return launch (n, std::integral_constant<int, 4> ());
    launch (n, std::integral_constant<int, 2> ());
  };

  switch (config.n_axes) {
    case 4:
      return with_channels (std::integral_constant<int, 4> ());
    case 5:
      return with_channels (std::integral_constant<int, 5> ());
    case 6:
      return with_channels (std::integral_constant<int, 6> ());
    default:
      return with_channels (std::integral_constant<int, 7> ());
  }
}

} // namespace
} // namespace gcv::lattice

void
gcv_tiles_launch_splat (const GcvTileWorkspace *work, const GcvGuide *guide,
    const GcvGuidedValues *values, GcvStream stream)
{
  using namespace gcv::lattice;
  GCV_TRACE ("tiles splat");

  with_shape (work->config, [&] (auto n, auto channels) {
    gcv::enqueue (splat_tiles<n.value, channels.value>,
        { dim3 (work->tiles_across, work->tiles_down), tile_pixels, stream }, *work,
        Scales<float> (work->config), gcv_feature_rule (guide), *values);
  });
}

void
gcv_tiles_launch_slice (
    const GcvTileWorkspace *work, const GcvGuidedValues *values, GcvStream stream)
{
  using namespace gcv::lattice;
  GCV_TRACE ("tiles slice");

  with_shape (work->config, [&] (auto n, auto channels) {
    gcv::enqueue_early (slice_tiles<n.value, channels.value>,
        { dim3 (work->tiles_across, work->tiles_down), tile_pixels, stream }, *work, *values);
  });
}
