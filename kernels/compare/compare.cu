// One launch finds the first difference, and its last block writes the result.
#include "common/device.h"
#include "common/launch.cuh"
#include "compare/rules.h"

namespace gcv::compare {
namespace {

constexpr int threads = 1024, max_blocks = 256;
constexpr int chunk_bytes = sizeof (uint4), chunks_at_once = 2;

template <typename Number>
__device__ guint64
difference_in (const GcvCompareArgs &args, size_t chunk, size_t length)
{
  constexpr int size = chunk_bytes / sizeof (Number);
  const Number *a = static_cast<const Number *> (args.first),
               *b = static_cast<const Number *> (args.second);

  for (size_t i = chunk * size; i < min ((chunk + 1) * size, length); i++)
    if (a[i] < b[i] || b[i] < a[i])
      return 2 * i + (b[i] < a[i]);
  return GCV_NO_DIFFERENCE;
}

// Chunks with equal bits hold no difference, whatever their type.
template <typename Number>
__device__ guint64
first_difference (const GcvCompareArgs &args)
{
  const size_t length = min (args.first_length, args.second_length),
               bytes = length * sizeof (Number);
  const bool aligned = (guintptr (args.first) | guintptr (args.second)) % chunk_bytes == 0;
  const size_t whole_chunks = aligned ? bytes / chunk_bytes : 0, stride = gridDim.x * threads;
  guint64 found = GCV_NO_DIFFERENCE;

  for (size_t start = thread_x (); start * chunk_bytes < bytes && found == GCV_NO_DIFFERENCE;
       start += chunks_at_once * stride) {
    bool equal[chunks_at_once];
#pragma unroll
    for (int i = 0; i < chunks_at_once; i++) {
      const size_t chunk = start + i * stride;
      const uint4 a
          = chunk < whole_chunks ? static_cast<const uint4 *> (args.first)[chunk] : uint4{};
      const uint4 b
          = chunk < whole_chunks ? static_cast<const uint4 *> (args.second)[chunk] : uint4{ 1 };

      equal[i] = ((a.x ^ b.x) | (a.y ^ b.y) | (a.z ^ b.z) | (a.w ^ b.w)) == 0;
    }
#pragma unroll
    for (int i = 0; i < chunks_at_once; i++)
      if (!equal[i] && found == GCV_NO_DIFFERENCE)
        found = difference_in<Number> (args, start + i * stride, length);
  }
  return found;
}

template <typename Number>
__global__ void
__launch_bounds__ (threads) compare_kernel (const __grid_constant__ GcvCompareArgs args)
{
  auto *inverted = reinterpret_cast<unsigned long long *> (&args.state->inverted_difference);
  const guint64 found = first_difference<Number> (args);

  if (found != GCV_NO_DIFFERENCE && ~found > __ldcg (inverted)) {
    atomicMax (inverted, ~found);
    __threadfence ();
  }
  __syncthreads ();
  // The count wraps to zero for the next call.
  if (threadIdx.x == 0 && atomicInc (&args.state->finished_blocks, gridDim.x - 1) == gridDim.x - 1)
    *args.result = gcv_comparison_of (&args, ~atomicExch (inverted, 0));
}

} // namespace
} // namespace gcv::compare

gboolean
gcv_compare_launch (
    const GcvCompareArgs *args, GcvNumberType type, GcvStream stream, GError **error)
{
  using namespace gcv::compare;
#define DESCRIBE(Type) { compare_kernel<Type>, sizeof (Type) },
  const struct {
    void (*kernel) (GcvCompareArgs);
    size_t size;
  } types[] = { GCV_FOR_NUMBER_TYPES (DESCRIBE) };
  const size_t bytes = MIN (args->first_length, args->second_length) * types[type].size;
  const int blocks
      = MIN (gcv::blocks_over (bytes, threads * chunk_bytes * chunks_at_once), max_blocks);

  gcv::enqueue (types[type].kernel, { blocks, threads, stream }, *args);
  return gcv_check_launches (error);
}
