// Finds each point's simplex, enters its corners in the hash table, and links the vertices.
#include <cub/block/block_scan.cuh>
#include <utility>

#include "lattice/corner.cuh"
#include "lattice/simplex.cuh"

namespace gcv::lattice {
namespace {

constexpr int max_probes = 512, numbering_block = 1024;

__device__ unsigned
home_slot (const GcvLatticeWorkspace &work, Name name)
{
  return unsigned (mix (name) >> 32) & unsigned (work.config.n_slots - 1);
}

__device__ unsigned
insert (const GcvLatticeWorkspace &work, Name name)
{
  Name *names = reinterpret_cast<Name *> (work.slot_names);
  unsigned slot = home_slot (work, name);

  for (int probes = 1;; probes++) {
    // A slot is written once, so only an empty one needs a second look.
    Name seen = __ldcg (&names[slot]);
    if (seen == 0)
      seen = atomicCAS (&names[slot], 0, name);
    if (seen == 0 || seen == name)
      return slot;

    // A table within its capacity has no such run. This one will be grown and built again.
    if (probes == max_probes)
      atomicMax (&work.outcome->n_vertices, work.config.capacity + 1);
    if (probes % 8 == 0 && __ldcv (&work.outcome->n_vertices) > work.config.capacity)
      return slot;
    slot = (slot + 1) & unsigned (work.config.n_slots - 1);
  }
}

__device__ unsigned
find_vertex (const GcvLatticeWorkspace &work, Name name)
{
  for (unsigned slot = home_slot (work, name);;
       slot = (slot + 1) & unsigned (work.config.n_slots - 1)) {
    const Name seen = work.slot_names[slot];
    if (seen == name || seen == 0)
      return seen == 0 ? 0 : work.slot_vertices[slot];
  }
}

// N is the number of axes.
template <typename Real, int N>
__global__ void
__launch_bounds__ (item_block) insert_points (const __grid_constant__ GcvLatticeWorkspace work,
    const Scales<Real> scales, const Real *features)
{
  const size_t point = item_index ();
  if (point >= size_t (work.config.n_points))
    return;

  Real own[N - 1];
  bool valid = true;
#pragma unroll
  for (int i = 0; i < N - 1; i++) {
    own[i] = features[point * (N - 1) + i];
    valid &= fabs (own[i]) <= GCV_LATTICE_FEATURE_LIMIT;
  }
  if (!valid) {
    atomicMax (&work.outcome->bad_point_from_end, work.config.n_points - point);
    return;
  }

  const auto [names, weights] = find_simplex<Real, N> (own, scales, work.axis_names);

  // Most corners are already in their home slots; looking for all at once hides the latency.
  unsigned slots[N];
  bool at_home[N];
#pragma unroll
  for (int corner = 0; corner < N; corner++) {
    slots[corner] = home_slot (work, names[corner]);
    at_home[corner] = work.slot_names[slots[corner]] == names[corner];
  }
#pragma unroll
  for (int corner = 0; corner < N; corner++)
    if (!at_home[corner])
      slots[corner] = insert (work, names[corner]);

  struct alignas (N % 2 == 0 ? 16 : sizeof (Corner<Real>)) Simplex {
    Corner<Real> corners[N];
  } simplex = {};
#pragma unroll
  for (int corner = 0; corner < N; corner++)
    simplex.corners[corner] = { slots[corner], weights[corner] };
  static_cast<Simplex *> (work.corners)[point] = simplex;
}

// Apart from insertion, where all would wait on the one counter.
__global__ void
__launch_bounds__ (numbering_block)
    number_vertices (const __grid_constant__ GcvLatticeWorkspace work)
{
  using Scan = cub::BlockScan<unsigned, numbering_block, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ typename Scan::TempStorage storage;
  const size_t slot = item_index ();
  const Name name = slot < work.config.n_slots ? work.slot_names[slot] : 0;
  auto claim = [&] (unsigned count) {
    return threadIdx.x == 0 ? atomicAdd (&work.outcome->n_vertices, count) : 0;
  };
  unsigned vertex;

  Scan (storage).InclusiveSum (name != 0, vertex, claim);
  if (name == 0 || vertex > work.config.capacity)
    return;
  work.slot_vertices[slot] = vertex;
  work.vertex_names[vertex] = name;
}

__global__ void
link_vertices (const __grid_constant__ GcvLatticeWorkspace work)
{
  const size_t vertex = item_index ();
  const int axis = blockIdx.y;
  if (vertex > work.outcome->n_vertices || work.outcome->n_vertices > work.config.capacity)
    return;

  uint2 sides = { 0, 0 };
  if (vertex > 0)
    sides = { find_vertex (work, work.vertex_names[vertex] - work.axis_names[axis]),
      find_vertex (work, work.vertex_names[vertex] + work.axis_names[axis]) };
  reinterpret_cast<uint2 *> (work.neighbours)[axis * (size_t (work.config.capacity) + 1) + vertex]
      = sides;
}

template <typename Real>
__global__ void
number_corners (const __grid_constant__ GcvLatticeWorkspace work)
{
  if (item_index () >= size_t (work.config.n_points) * work.config.n_axes)
    return;

  unsigned &vertex = static_cast<Corner<Real> *> (work.corners)[item_index ()].vertex;
  vertex = work.slot_vertices[vertex];
}

template <typename Real, int... FEATURES>
void
launch_insert (const GcvLatticeWorkspace &work, const void *features, GcvStream stream,
    std::integer_sequence<int, FEATURES...>)
{
  constexpr decltype (&insert_points<Real, 2>) kernels[] = { insert_points<Real, FEATURES + 2>... };

  enqueue (kernels[work.config.params.n_features - 1],
      { blocks_over (work.config.n_points), item_block, stream }, work, Scales<Real> (work.config),
      static_cast<const Real *> (features));
}

} // namespace
} // namespace gcv::lattice

gboolean
gcv_lattice_launch_build (
    const GcvLatticeWorkspace *work, gconstpointer features, GcvStream stream, GError **error)
{
  using namespace gcv;
  using namespace gcv::lattice;
  constexpr auto dimensions = std::make_integer_sequence<int, GCV_LATTICE_MAX_FEATURES> ();

  if (!clear_between (work->outcome, work->slot_names + work->config.n_slots, stream, error))
    return FALSE;
  if (work->config.params.use_double)
    launch_insert<double> (*work, features, stream, dimensions);
  else
    launch_insert<float> (*work, features, stream, dimensions);
  gcv::enqueue (number_vertices,
      { blocks_over (work->config.n_slots, numbering_block), numbering_block, stream }, *work);
  gcv::enqueue (link_vertices,
      { dim3 (blocks_over (work->config.capacity + 1), work->config.n_axes), item_block, stream },
      *work);
  gcv::enqueue (work->config.params.use_double ? number_corners<double> : number_corners<float>,
      { blocks_over (gint64 (work->config.n_points) * work->config.n_axes), item_block, stream },
      *work);
  return gcv_check_launches (error);
}
