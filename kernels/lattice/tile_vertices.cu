// The stages of tiles.h between splatting and slicing: from records to vertices, and the blur.
#include <cub/block/block_scan.cuh>

#include "common/launch.cuh"
#include "common/trace.h"
#include "lattice/fixed_point.cuh"
#include "lattice/simplex.cuh"
#include "lattice/tiles.h"
#include "lattice/values.cuh"

namespace gcv::lattice {
namespace {

constexpr int numbering_block = 512;

// The table has more slots than there can be records, so every search ends.
class Search {
public:
  __device__ Search (const GcvTileWorkspace &work, Name name, unsigned lanes)
      : work_ (work), name_ (name),
        slot_ ((mix (name) >> 32) * unsigned (work.config.n_slots) >> 32),
        tag_ (unsigned (mix (name)) & ~work.number_mask), lanes_ (lanes)
  {
  }

  // Returns the first record with the name, which may be this one.
  __device__ unsigned enter (unsigned record)
  {
    const unsigned word
        = search ([&] (unsigned *slot) { return atomicCAS (slot, 0, tag_ | (record + 1)); });
    return word == 0 ? record : record_in (word);
  }

  __device__ unsigned find_vertex ()
  {
    const unsigned word = search ([] (const unsigned *slot) { return *slot; });
    return word == 0 ? 0 : work_.records[record_in (word)].vertex;
  }

private:
  __device__ unsigned record_in (unsigned word) const { return (word & work_.number_mask) - 1; }

  // Returns the word of the slot with the name, or 0. Tags are compared in a loop of their own, so
  // that the lanes of a warp wait for their records together.
  template <typename Probe> __device__ unsigned search (Probe probe)
  {
    for (;;) {
      unsigned word;
      do {
        word = probe (&work_.slots[slot_]);
        slot_ = slot_ + 1 == work_.config.n_slots ? 0 : slot_ + 1;
      } while (word != 0 && (word & ~work_.number_mask) != tag_);
      __syncwarp (lanes_);
      const bool ends = word == 0 || work_.records[record_in (word)].name == name_;
      lanes_ = __ballot_sync (lanes_, !ends);
      if (ends)
        return word;
    }
  }

  const GcvTileWorkspace &work_;
  const Name name_;
  unsigned slot_;
  const unsigned tag_;
  // Those of the warp that still search.
  unsigned lanes_;
};

__device__ size_t
link_index (const GcvTileWorkspace &work, int axis, unsigned vertex)
{
  return axis * (size_t (work.config.capacity) + 1) + vertex;
}

__global__ void
__launch_bounds__ (numbering_block) enter_records (const __grid_constant__ GcvTileWorkspace work)
{
  using Scan = cub::BlockScan<unsigned, numbering_block, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ typename Scan::TempStorage storage;
  follow_last_kernel ();
  const unsigned record = thread_x (), count = work.counts->records;
  if (count > work.record_capacity || blockIdx.x * numbering_block >= count)
    return;

  const Name name = record < count ? work.records[record].name : 0;
  const unsigned lanes = __ballot_sync (all_lanes, record < count);
  const unsigned owner = record < count ? Search (work, name, lanes).enter (record) : 0;
  const bool owns = record < count && owner == record;
  auto claim = [&] (unsigned vertices) {
    return threadIdx.x == 0 ? atomicAdd (&work.counts->vertices, vertices) : 0;
  };
  unsigned vertex;

  Scan (storage).InclusiveSum (owns, vertex, claim);
  if (record < count)
    *reinterpret_cast<uint2 *> (&work.records[record].owner) = { owner, vertex };
  if (!owns || vertex > work.config.capacity)
    return;
  work.vertex_names[vertex] = name;
  for (int c = 0; c < work.config.params.batch_channels; c++)
    work.sums[size_t (vertex) * work.config.params.batch_channels + c] = 0;
  for (int axis = 0; axis < work.config.n_axes; axis++)
    work.below[link_index (work, axis, vertex)] = 0;
}

// Keeps the sum of all pixels under 2^62.
__device__ float
sum_scale (const GcvTileWorkspace &work, int channel, int sign)
{
  return fixed_point_scale (work.bounds[channel], 30 + __clz (work.config.n_points), sign);
}

// A thread for each channel of each record.
template <int C>
__global__ void
gather_sums (const __grid_constant__ GcvTileWorkspace work)
{
  const size_t item = size_t (blockIdx.x) * blockDim.x + threadIdx.x, record = item / C;

  follow_last_kernel ();
  if (record >= work.counts->records || !gcv_tiles_fit (&work, *work.counts))
    return;

  const unsigned owner = work.records[record].owner, vertex = work.records[owner].vertex;
  if (item % C == 0 && owner != record)
    work.records[record].vertex = vertex;
  atomicAdd (reinterpret_cast<unsigned long long *> (work.sums) + size_t (vertex) * C + item % C,
      __float2ll_rn (work.record_sums[item] * sum_scale (work, item % C, 1)));
}

// One search serves both ends of a link. The axes of a vertex run together, while its neighbours'
// records are in the cache.
__global__ void
link_vertices (const __grid_constant__ GcvTileWorkspace work)
{
  follow_last_kernel ();
  const unsigned vertex = thread_x () + 1, axis = threadIdx.y;
  const bool exists = vertex <= work.counts->vertices && gcv_tiles_fit (&work, *work.counts);
  const unsigned lanes = __ballot_sync (all_lanes, exists);
  if (!exists)
    return;

  const unsigned above
      = Search (work, work.vertex_names[vertex] + work.axis_names[axis], lanes).find_vertex ();
  work.above[link_index (work, axis, vertex)] = above;
  if (above != 0)
    work.below[link_index (work, axis, above)] = vertex;
}

// Vertex 0 is never written, and stays zero.
template <typename From, int C>
__global__ void
blur (const __grid_constant__ GcvTileWorkspace work, int axis, const From *values)
{
  follow_last_kernel ();
  const unsigned vertex = thread_x () + 1;
  if (vertex > work.counts->vertices || !gcv_tiles_fit (&work, *work.counts))
    return;

  const auto *from = reinterpret_cast<const Values<C, From> *> (values);
  const Values<C, From> own = from[vertex],
                        below = from[work.below[link_index (work, axis, vertex)]],
                        above = from[work.above[link_index (work, axis, vertex)]];
  Values<C> result;
#pragma unroll
  for (int c = 0; c < C; c++) {
    result.at[c] = float (own.at[c]) + (float (below.at[c]) + float (above.at[c])) / 2;
    if (std::is_integral_v<From>)
      result.at[c] *= sum_scale (work, c, -1) * (float (work.config.gain) / GCV_TILE_WEIGHT_ONE);
  }
  reinterpret_cast<Values<C> *> (work.blurred[axis % 2])[vertex] = result;
}

template <int C>
void
launch_blur (const GcvTileWorkspace &work, GcvStream stream)
{
  const GcvLatticeConfig &config = work.config;
  const int vertex_blocks = blocks_over (config.capacity);
  const dim3 link_block (warp_size, config.n_axes);

  enqueue_early (enter_records,
      { blocks_over (work.record_capacity, numbering_block), numbering_block, stream }, work);
  enqueue_early (gather_sums<C>,
      { blocks_over (gint64 (work.record_capacity) * C), item_block, stream }, work);
  enqueue_early (
      link_vertices, { blocks_over (config.capacity, link_block.x), link_block, stream }, work);
  enqueue_early (blur<gint64, C>, { vertex_blocks, item_block, stream }, work, 0, work.sums);
  for (int axis = 1; axis < config.n_axes; axis++)
    enqueue_early (blur<float, C>, { vertex_blocks, item_block, stream }, work, axis,
        work.blurred[1 - axis % 2]);
}

} // namespace
} // namespace gcv::lattice

void
gcv_tiles_launch_blur (const GcvTileWorkspace *work, GcvStream stream)
{
  using namespace gcv::lattice;
  GCV_TRACE ("tiles blur");

  (work->config.params.batch_channels == 4 ? launch_blur<4> : launch_blur<2>) (*work, stream);
}
