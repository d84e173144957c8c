// The table in which the grid hands its edges over to one block. A slot is 0, or two regions above
// the complement of the least weight between them.
#pragma once

#include "segtree/grid.cuh"

namespace gcv::segtree {

static_assert (
    GCV_SEGTREE_LATE_REGIONS <= 1 << 16 && 3 * GCV_SEGTREE_LATE_REGIONS < GCV_SEGTREE_PAIR_SLOTS);

__device__ inline void
enter_pair (GcvSegtreeState &state, uint2 ends, unsigned weight)
{
  const unsigned key = min (ends.x, ends.y) << 16 | max (ends.x, ends.y);
  const unsigned long long entry = guint64 (key) << 32 | ~weight;
  auto *slots = reinterpret_cast<unsigned long long *> (state.pairs);

  for (unsigned slot = key * 0x9e3779b1U >> (32 - GCV_SEGTREE_PAIR_BITS);;
       slot = (slot + 1) % GCV_SEGTREE_PAIR_SLOTS) {
    unsigned long long seen = peek (slots[slot]);

    if (seen == 0 && (seen = atomicCAS (&slots[slot], 0, entry)) == 0)
      return;
    if (seen >> 32 != key)
      continue;
    if (entry > seen)
      atomicMax (&slots[slot], entry);
    return;
  }
}

// An empty slot gives an edge from a region to itself.
__device__ inline uint2
pair_ends (guint64 entry)
{
  return { unsigned (entry >> 48), unsigned (entry >> 32) & 0xffffU };
}

__device__ inline unsigned
pair_weight (guint64 entry)
{
  return ~unsigned (entry);
}

} // namespace gcv::segtree
