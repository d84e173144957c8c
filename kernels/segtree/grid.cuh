// Helpers for the segmenter's kernels.
#pragma once

#include <cooperative_groups.h>
#include <cub/warp/warp_reduce.cuh>

#include "common/launch.cuh"
#include "segtree/workspace.h"

namespace gcv::segtree {

constexpr int threads = GCV_SEGTREE_THREADS, blocks_per_multiprocessor = 2;

__device__ inline void
sync_grid ()
{
  if (gridDim.x == 1)
    __syncthreads ();
  else
    cooperative_groups::this_grid ().sync ();
}

// Reads what other threads are changing, in global or in shared memory.
template <typename Value>
__device__ Value
peek (const Value &place)
{
  return *const_cast<const volatile Value *> (&place);
}

__device__ inline int
lane ()
{
  return threadIdx.x % warp_size;
}

__device__ inline bool
is_leader ()
{
  return thread_x () == 0;
}

__device__ inline void
record_cut (const GcvSegtreeWorkspace &work, unsigned regions, unsigned depth, bool has_map)
{
  if (!is_leader ())
    return;
  work.state->summary.n_regions = regions;
  work.state->cut_depth = depth;
  work.state->has_cut_map = has_map;
}

// Calls visit(i) for each i under `count`, spread over the grid.
template <typename Visit>
__device__ void
for_each (unsigned count, Visit visit)
{
  for (unsigned i = thread_x (); i < count; i += gridDim.x * threads)
    visit (i);
}

// A thread's loads wait long for memory, so it keeps those of this many items under way at once.
constexpr int in_flight = 4;

// Calls store(i, load(i)) for each i from `first` to before `end`, in steps of `stride`.
template <typename Load, typename Store>
__device__ void
transform (unsigned first, unsigned end, unsigned stride, Load load, Store store)
{
  for (; first < end; first += in_flight * stride) {
    decltype (load (first)) values[in_flight];
#pragma unroll
    for (int i = 0; i < in_flight; i++)
      values[i] = load (first + i * stride < end ? first + i * stride : first);
#pragma unroll
    for (int i = 0; i < in_flight; i++)
      if (first + i * stride < end)
        store (first + i * stride, values[i]);
  }
}

// Sets to[i] to load(i) for each i under `count`, spread over the grid.
template <typename Value, typename Load>
__device__ void
fill (Value *to, unsigned count, Load load)
{
  transform (thread_x (), count, gridDim.x * threads, load,
      [&] (unsigned i, const Value &value) { to[i] = value; });
}

__device__ inline void
add_to (unsigned &sum, unsigned value)
{
  atomicAdd (&sum, value);
}

__device__ inline void
add_to (guint64 &sum, guint64 value)
{
  atomicAdd (reinterpret_cast<unsigned long long *> (&sum), value);
}

// Adds up the values of each run of lanes with one key, so that a region of many pixels is not
// one atomic for each. Returns whether this lane starts a run, and so has its sum.
template <typename Value>
__device__ bool
sum_runs (unsigned key, Value &value)
{
  using Reduce = cub::WarpReduce<Value>;
  __shared__ typename Reduce::TempStorage storage[threads / warp_size];
  const bool starts = __shfl_up_sync (all_lanes, key, 1) != key || lane () == 0;

  value = Reduce (storage[threadIdx.x / warp_size])
              .HeadSegmentedReduce (
                  value, starts, [] (const Value &a, const Value &b) { return a + b; });
  return starts;
}

} // namespace gcv::segtree
