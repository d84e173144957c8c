#pragma once

#include "common/device.h"
#include "common/launch.cuh"
#include "lattice/workspace.h"

namespace gcv::lattice {

template <typename Real> struct alignas (2 * sizeof (Real)) Corner {
  // Its slot in the hash table, until the vertices are numbered.
  unsigned vertex;
  Real weight;
};

__device__ inline size_t
item_index ()
{
  return size_t (blockIdx.x) * blockDim.x + threadIdx.x;
}

inline bool
clear_between (void *first, const void *end, GcvStream stream, GError **error)
{
  return gcv_stream_zero (
      stream, first, static_cast<const char *> (end) - static_cast<char *> (first), error);
}

} // namespace gcv::lattice
