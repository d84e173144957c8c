// Splats a batch of channels onto the vertices, blurs along each axis, and slices. Neighbouring
// threads always take neighbouring channels.
#include "lattice/corner.cuh"

namespace gcv::lattice {
namespace {

// Of a double, biased, so that 0 is the least.
constexpr int exponent_bias = 1022, not_finite = 0x7ff;
constexpr int run_length = 32, run_unroll = 8;

__device__ int
exponent_of (double value)
{
  return __double2hiint (value) >> 20 & not_finite;
}

__device__ int
exponent_of (float value)
{
  const int exponent = __float_as_int (value) >> 23 & 0xff;
  return exponent == 0xff ? not_finite : exponent + exponent_bias - 126;
}

// The power of two that scales a channel as far up as a sum of all its points leaves room for.
__device__ int
fixed_point_shift (const GcvLatticeWorkspace &work, int channel)
{
  return 61 - (32 - __clz (work.config.n_points)) - (work.exponents[channel] - exponent_bias);
}

// Blocks have a row of threads per item, and a column per channel.
__device__ size_t
row_index ()
{
  return size_t (blockIdx.x) * blockDim.y + threadIdx.y;
}

template <typename Real>
__global__ void
find_exponents (const __grid_constant__ GcvLatticeWorkspace work, const GcvLatticeBatch batch)
{
  __shared__ int exponents[item_block];
  const Real *input = static_cast<const Real *> (batch.input) + threadIdx.x;
  int exponent = 0;

  if (threadIdx.y == 0)
    exponents[threadIdx.x] = 0;
  __syncthreads ();
#pragma unroll 4
  for (size_t point = row_index (); point < size_t (work.config.n_points);
       point += gridDim.x * blockDim.y)
    exponent = max (exponent, exponent_of (input[point * batch.stride]));
  atomicMax (&exponents[threadIdx.x], exponent);
  __syncthreads ();
  if (threadIdx.y == 0)
    atomicMax (&work.exponents[threadIdx.x], exponents[threadIdx.x]);
}

// A thread follows one corner through a run of points. Neighbours in a picture mostly share it, so
// their values are summed in a register, and reach the vertex in one atomic addition.
template <typename Real>
__global__ void
splat (const __grid_constant__ GcvLatticeWorkspace work, const GcvLatticeBatch batch)
{
  const unsigned n = work.config.n_axes, channel = threadIdx.x, row = row_index ();
  const unsigned first = row / n * run_length;
  if (first >= unsigned (work.config.n_points))
    return;

  const int length = min (work.config.n_points - first, run_length),
            shift = fixed_point_shift (work, channel);
  const Corner<Real> *corners
      = static_cast<const Corner<Real> *> (work.corners) + size_t (first) * n + row % n;
  const Real *input
      = static_cast<const Real *> (batch.input) + size_t (first) * batch.stride + channel;
  // In two factors, because the whole may be past the type's range.
  const Real scale = ldexp (Real (1), shift / 2),
             rest_of_scale = ldexp (Real (1), shift - shift / 2);
  unsigned vertex = 0;
  Real sum = 0;

  const auto flush = [&] {
    if (sum != 0)
      atomicAdd (reinterpret_cast<unsigned long long *> (work.sums)
              + size_t (vertex) * batch.n_channels + channel,
          llrint (sum * rest_of_scale));
  };

  for (int start = 0; start < length; start += run_unroll) {
    unsigned vertices[run_unroll];
    Real shares[run_unroll];
#pragma unroll
    for (int i = 0; i < run_unroll; i++) {
      const int point = min (start + i, length - 1);
      const Corner<Real> corner = corners[point * n];
      const Real value = input[size_t (point) * batch.stride];
      vertices[i] = corner.vertex;
      shares[i] = start + i < length ? corner.weight * (value * scale) : 0;
    }
#pragma unroll
    for (int i = 0; i < run_unroll; i++) {
      if (vertices[i] != vertex) {
        flush ();
        vertex = vertices[i];
        sum = 0;
      }
      sum += shares[i];
    }
  }
  flush ();
}

// Values stay at their fixed-point scale until they are sliced.
template <typename From, typename Real>
__global__ void
blur (const uint2 *neighbours, unsigned n_vertices, const From *from, Real *to)
{
  const size_t vertex = row_index (), channels = blockDim.x;

  follow_last_kernel ();
  if (vertex > n_vertices)
    return;

  const uint2 sides = neighbours[vertex];
  from += threadIdx.x;
  to[vertex * channels + threadIdx.x] = Real (from[vertex * channels])
      + (Real (from[sides.x * channels]) + Real (from[sides.y * channels])) / 2;
}

template <typename Real>
__global__ void
slice (const __grid_constant__ GcvLatticeWorkspace work, const GcvLatticeBatch batch,
    const Real *values, Real gain)
{
  const size_t point = row_index ();
  if (point >= size_t (work.config.n_points))
    return;

  const Corner<Real> *corners
      = static_cast<const Corner<Real> *> (work.corners) + point * work.config.n_axes;
  Real sum = 0;
#pragma unroll 6
  for (int i = 0; i < work.config.n_axes; i++)
    sum += corners[i].weight * values[size_t (corners[i].vertex) * batch.n_channels + threadIdx.x];

  const Real result = work.exponents[threadIdx.x] == not_finite
      ? Real (NAN)
      : ldexp (sum * gain, -fixed_point_shift (work, threadIdx.x));
  Real &output = static_cast<Real *> (batch.output)[point * batch.stride + threadIdx.x];
  output = batch.flags & GCV_LATTICE_ADD ? output + result : result;
}

dim3
block_for (int channels)
{
  return dim3 (channels, item_block / channels);
}

template <typename Real>
void
launch_blur (const GcvLatticeWorkspace &work, int channels, GcvLatticeFlags flags, GcvStream stream)
{
  const GcvLatticeConfig &config = work.config;
  const Launch launch = { blocks_over (config.n_vertices + 1, block_for (channels).y),
    block_for (channels), stream };

  for (int pass = 0; pass < config.n_axes; pass++) {
    const uint2 *neighbours = reinterpret_cast<const uint2 *> (work.neighbours)
        + gcv_lattice_blur_axis (&config, flags, pass) * (size_t (config.capacity) + 1);
    Real *to = static_cast<Real *> (work.blurred[pass % 2]);

    if (pass == 0)
      enqueue_early (blur<gint64, Real>, launch, neighbours, config.n_vertices, work.sums, to);
    else
      enqueue_early (blur<Real, Real>, launch, neighbours, config.n_vertices,
          static_cast<const Real *> (work.blurred[1 - pass % 2]), to);
  }
}

template <typename Real>
void
launch_filter (const GcvLatticeWorkspace &work, const GcvLatticeBatch &batch, GcvStream stream)
{
  const GcvLatticeConfig &config = work.config;
  const dim3 block = block_for (batch.n_channels);
  const int point_blocks = blocks_over (config.n_points, block.y);

  enqueue (find_exponents<Real>, { MIN (point_blocks, 1024), block, stream }, work, batch);
  enqueue (splat<Real>,
      { blocks_over (gint64 (gcv_div_up (config.n_points, run_length)) * config.n_axes, block.y),
          block, stream },
      work, batch);
  launch_blur<Real> (work, batch.n_channels, batch.flags, stream);
  enqueue (slice<Real>, { point_blocks, block, stream }, work, batch,
      static_cast<const Real *> (gcv_lattice_blurred (&work)), Real (config.gain));
}

} // namespace
} // namespace gcv::lattice

gboolean
gcv_lattice_clear_sums (
    const GcvLatticeWorkspace *work, gint n_channels, GcvStream stream, GError **error)
{
  return gcv::lattice::clear_between (work->exponents,
      work->sums + (size_t (work->config.n_vertices) + 1) * n_channels, stream, error);
}

void
gcv_lattice_launch_blur (
    const GcvLatticeWorkspace *work, gint n_channels, GcvLatticeFlags flags, GcvStream stream)
{
  using namespace gcv::lattice;

  (work->config.params.use_double ? launch_blur<double> : launch_blur<float>) (*work, n_channels,
      flags, stream);
}

gboolean
gcv_lattice_launch_filter (
    const GcvLatticeWorkspace *work, const GcvLatticeBatch *batch, GcvStream stream, GError **error)
{
  using namespace gcv::lattice;

  if (!gcv_lattice_clear_sums (work, batch->n_channels, stream, error))
    return FALSE;
  if (work->config.params.use_double)
    launch_filter<double> (*work, *batch, stream);
  else
    launch_filter<float> (*work, *batch, stream);
  return gcv_check_launches (error);
}
