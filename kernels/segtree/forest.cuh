// From the regions' choices to the next round's regions. The whole grid calls these together.
#pragma once

#include <cub/block/block_scan.cuh>

#include "segtree/grid.cuh"

namespace gcv::segtree {

// Whether a region joins its choice. Of two that choose each other, the lower is the root.
template <typename Chooses>
__device__ bool
merges (const GcvSegtreeWorkspace &work, unsigned region, Chooses chooses)
{
  // Without branches, so that several regions' loads can overlap.
  const guint64 choice = work.choices[region];
  const unsigned other = choice == GCV_NO_CHOICE ? region : unsigned (choice);
  const bool is_mutual = (unsigned (work.choices[other]) == region) & chooses (other);

  return (other != region) & chooses (region) & ((other < region) | !is_mutual);
}

// Every thread gets the sum.
__device__ inline unsigned
block_sum (unsigned value)
{
  __shared__ unsigned sums[threads / warp_size];
  __syncthreads ();
  value = warp_sum (value);
  if (lane () == 0)
    sums[threadIdx.x / warp_size] = value;
  __syncthreads ();
  return warp_sum (lane () < threads / warp_size ? sums[lane ()] : 0);
}

// For a lane's next N regions, from `first` to before `end`. Gives the links that they had.
//
// Each thread keeps its regions' links at the furthest ancestors that it knows, and so gains from
// the progress of all the others: long chains take about as many steps as pointer jumping.
template <int N>
__device__ void
link_to_roots (unsigned *links, unsigned first, unsigned end, unsigned (&before)[N])
{
  unsigned known[N];

#pragma unroll
  for (int i = 0; i < N; i++)
    known[i] = before[i] = first + i * warp_size < end ? links[first + i * warp_size] : ~0U;
  for (bool moved = true; moved;) {
    unsigned next[N];

    moved = false;
#pragma unroll
    for (int i = 0; i < N; i++)
      next[i] = known[i] == ~0U || known[i] == first + i * warp_size ? known[i]
                                                                     : peek (links[known[i]]);
#pragma unroll
    for (int i = 0; i < N; i++) {
      if (next[i] != known[i])
        *const_cast<volatile unsigned *> (&links[first + i * warp_size]) = next[i];
      moved |= next[i] != known[i];
      known[i] = next[i] != known[i] ? next[i] : ~0U;
    }
  }
}

__device__ inline void
link_to_root (unsigned *links, unsigned region)
{
  unsigned before[1];

  link_to_roots (links, region, region + 1, before);
}

// Pointer jumping for a grid of one block, whose barriers are cheap. It keeps reads and writes of
// shared memory apart, so that racecheck can tell a real race from link_to_roots()'s harmless ones.
__device__ inline void
link_to_roots_in_step (unsigned *links, unsigned count)
{
  for (bool moved = true; moved;) {
    moved = false;
    for (unsigned region = threadIdx.x; region - threadIdx.x < count; region += threads) {
      const unsigned link = links[min (region, count - 1)], next = links[links[links[link]]];

      if (!__syncthreads_or (next != link))
        continue;
      if (region < count)
        links[region] = next;
      __syncthreads ();
      moved = true;
    }
  }
}

// Merges each region for which joins(region) holds into its choice, writes all their new numbers
// to `map`, and returns how many regions are left. Adds this thread's merges to `weight`.
template <typename Joins>
__device__ unsigned
contract (
    const GcvSegtreeWorkspace &work, unsigned count, Joins joins, unsigned *map, guint64 &weight)
{
  // Roots are numbered in order, so each warp takes one stretch of regions.
  constexpr int warps = threads / warp_size;
  __shared__ unsigned warp_roots[warps];
  const unsigned warp = threadIdx.x / warp_size,
                 stretch = gcv_round_up (gcv_div_up (count, gridDim.x * warps), warp_size);
  const unsigned first = min ((blockIdx.x * warps + warp) * stretch, count),
                 end = min (first + stretch, count);
  unsigned roots = 0;

  transform (
      first + lane (), end, warp_size,
      [&] (unsigned region) {
        return joins (region) ? work.choices[region] : gcv_choice (0, region);
      },
      [&] (unsigned region, guint64 choice) {
        work.links[region] = unsigned (choice);
        weight += choice >> 32;
        roots += unsigned (choice) == region;
      });
  const unsigned own_roots = warp_sum (roots), roots_in_block = block_sum (roots);
  if (lane () == 0)
    warp_roots[warp] = own_roots;
  if (threadIdx.x == 0)
    work.block_roots[blockIdx.x] = roots_in_block;
  sync_grid ();
  if (gridDim.x == 1)
    link_to_roots_in_step (work.links, count);

  unsigned before = 0, total = 0;
  for (unsigned block = threadIdx.x; block < gridDim.x; block += threads) {
    before += block < blockIdx.x ? work.block_roots[block] : 0;
    total += work.block_roots[block];
  }
  unsigned number = block_sum (before) + warp_sum (lane () < warp ? warp_roots[lane ()] : 0);
  total = block_sum (total);

  for (unsigned start = first; start < end; start += in_flight * warp_size) {
    unsigned links[in_flight];

    link_to_roots (work.links, start + lane (), end, links);
#pragma unroll
    for (int i = 0; i < in_flight; i++) {
      const unsigned region = start + i * warp_size + lane (),
                     root_lanes = __ballot_sync (all_lanes, links[i] == region);

      if (links[i] == region)
        work.root_numbers[region] = number + __popc (root_lanes & ((1U << lane ()) - 1));
      number += __popc (root_lanes);
    }
  }
  sync_grid ();

  fill (map, count, [&] (unsigned region) { return work.root_numbers[work.links[region]]; });
  return total;
}

// The rank of the `wanted`th lightest merge, found a byte at a time.
__device__ inline guint64
find_last_rank (const GcvSegtreeWorkspace &work, unsigned count, unsigned wanted)
{
  using Scan = cub::BlockScan<unsigned, threads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ typename Scan::TempStorage storage;
  __shared__ unsigned local[256], found_digit, found_before;
  guint64 prefix = 0;

  // A picture's weights leave the top byte empty.
  for (int shift = GCV_MERGE_RANK_BITS - (work.config.is_graph ? 8 : 16); shift >= 0; shift -= 8) {
    unsigned *histogram = work.state->histograms[shift / 8];
    const bool has_digit = threadIdx.x < 256;

    if (has_digit)
      local[threadIdx.x] = 0;
    __syncthreads ();
    for_each (count, [&] (unsigned region) {
      const guint64 rank = gcv_merge_rank (work.choices[region], region) >> shift;
      if (rank >> 8 == prefix && merges (work, region, [] (unsigned) { return true; }))
        atomicAdd (&local[rank & 0xff], 1);
    });
    __syncthreads ();

    unsigned here = has_digit ? local[threadIdx.x] : 0;
    if (gridDim.x > 1) {
      if (here > 0)
        atomicAdd (&histogram[threadIdx.x], here);
      sync_grid ();
      here = has_digit ? histogram[threadIdx.x] : 0;
    }

    unsigned before;
    Scan (storage).ExclusiveSum (here, before);
    if (before < wanted && wanted <= before + here) {
      found_digit = threadIdx.x;
      found_before = before;
    }
    __syncthreads ();
    prefix = prefix << 8 | found_digit;
    wanted -= found_before;
  }
  return prefix;
}

} // namespace gcv::segtree
