// One iteration of the CRF but for its blurs: slices both lattices, takes the softmax, and splats
// the result for the next. Messages never reach global memory.
//
// A group of lanes shares the classes and walks along a run of pixels. Neighbours mostly share
// their vertices, so what they splat is summed in registers until the vertex changes.
#include "lattice/corner.cuh"
#include "lattice/crf_rules.h"
#include "lattice/mean_field.h"

namespace gcv::lattice {
namespace {

constexpr int run_length = 32, block_threads = 128, smoothness_axes = 3;

// A norm is under 4, since a pixel gives itself a sixth of its weight or more.
float
splat_scale (const GcvLatticeConfig &config)
{
  return ldexpf (1, 59 - int (g_bit_storage (config.n_points)));
}

struct Term {
  const Corner<float> *corners;
  const float *norms, *blurred;
  unsigned long long *sums;
  // Into fixed point, and from there to a logit.
  float scale, gain;

  Term (const GcvLatticeWorkspace &lattice, const GcvCrfTerm &term)
      : corners (static_cast<const Corner<float> *> (lattice.corners)), norms (term.norms),
        blurred (static_cast<const float *> (gcv_lattice_blurred (&lattice))),
        sums (reinterpret_cast<unsigned long long *> (lattice.sums)),
        scale (splat_scale (lattice.config)),
        gain (term.weight * float (lattice.config.gain) / scale)
  {
  }
};

// A power of two of neighbouring lanes. Each has every `lanes`th class.
struct Group {
  int lanes, lane, classes;

  __device__ int class_at (int k) const { return k * warp_size + lane; }
  __device__ bool has (int k) const { return class_at (k) < classes; }

  template <typename Value, typename Combine>
  __device__ Value reduce (Value value, Combine combine) const
  {
#pragma unroll
    for (int distance = 1; distance < warp_size; distance *= 2)
      if (distance < lanes)
        value = combine (value, __shfl_xor_sync (all_lanes, value, distance));
    return value;
  }

  __device__ float greatest (float value) const
  {
    if (lanes < warp_size)
      return reduce (value, [] (float a, float b) { return fmaxf (a, b); });

    // Flipped so, the bits of floats fall as their values rise.
    const auto flip = [] (unsigned bits) { return bits >> 31 ? bits : bits ^ 0x7fffffffU; };
    return __uint_as_float (flip (warp_min (flip (__float_as_uint (value)))));
  }

  template <typename Value> __device__ Value from_lane (Value value, int source) const
  {
    return __shfl_sync (all_lanes, value, source, lanes);
  }
};

// The simplex of the pixel at hand in one lattice of N axes, for a lane with K classes.
template <int N, int K> class Simplex {
public:
  __device__ Simplex (const Term &term, const Group &group)
      : term_ (term), classes_ (group.classes), blurred_ (term.blurred + group.lane),
        lattice_sums_ (term.sums + group.lane)
  {
  }

  __device__ void move_to (int pixel)
  {
    struct alignas (N % 2 == 0 ? 16 : sizeof (Corner<float>)) Corners {
      Corner<float> at[N];
    };
    const Corners corners = reinterpret_cast<const Corners *> (term_.corners)[pixel];
    const float norm = term_.norms[pixel];

#pragma unroll
    for (int i = 0; i < N; i++) {
      if (corners.at[i].vertex != vertices_[i])
        flush (i);
      vertices_[i] = corners.at[i].vertex;
      weights_[i] = corners.at[i].weight * norm;
    }
  }

  __device__ float slice (int k) const
  {
    float sum = 0;
#pragma unroll
    for (int i = 0; i < N; i++)
      sum += weights_[i] * of_vertex (blurred_, i)[k * warp_size];
    return sum * term_.gain;
  }

  __device__ void splat (int k, float probability)
  {
#pragma unroll
    for (int i = 0; i < N; i++)
      sums_[i][k] += weights_[i] * (probability * term_.scale);
  }

  __device__ void finish ()
  {
#pragma unroll
    for (int i = 0; i < N; i++)
      flush (i);
  }

private:
  template <typename Value> __device__ Value *of_vertex (Value *values, int i) const
  {
    return reinterpret_cast<Value *> (
        guintptr (values) + size_t (vertices_[i]) * unsigned (classes_ * sizeof (Value)));
  }

  __device__ void flush (int i)
  {
#pragma unroll
    for (int k = 0; k < K; k++) {
      if (sums_[i][k] >= 0.5F)
        atomicAdd (&of_vertex (lattice_sums_, i)[k * warp_size], __float2ull_rn (sums_[i][k]));
      sums_[i][k] = 0;
    }
  }

  const Term &term_;
  const unsigned classes_;
  // At this lane's first class.
  const float *const blurred_;
  unsigned long long *const lattice_sums_;
  unsigned vertices_[N] = {};
  float weights_[N], sums_[N][K] = {};
};

// Turns logits into probabilities, and gives the first likeliest class if `wants_label`.
template <int K>
__device__ int
softmax (const Group &group, float (&values)[K], bool wants_label)
{
  float greatest = -INFINITY, total = 0;
  int label = GCV_CRF_UNKNOWN;

#pragma unroll
  for (const float logit : values)
    greatest = fmaxf (greatest, logit);
  greatest = group.greatest (greatest);
#pragma unroll
  for (int k = K - 1; k >= 0; k--) {
    label = values[k] == greatest ? group.class_at (k) : label;
    total += values[k] = expf (values[k] - greatest);
  }
  total = group.reduce (total, [] (float a, float b) { return a + b; });
#pragma unroll
  for (float &value : values)
    value = __fdividef (value, total);
  return wants_label ? group.reduce (label, [] (int a, int b) { return min (a, b); }) : 0;
}

template <int K>
__device__ void
write_results (const GcvCrfArgs &args, const Group &group, int pixel,
    const float (&probabilities)[K], int label)
{
#pragma unroll
  for (int k = 0; k < K; k++)
    if (args.probabilities && group.has (k))
      args.probabilities[pixel * args.pixel_stride + group.class_at (k) * args.class_stride]
          = probabilities[k];
  // This lane has a mask's class.
  if (args.labels.data && group.lane == 1)
    GCV_ROW (guint8, args.labels, pixel / args.width)
  [pixel % args.width] = args.map.is_mask ? int (rintf (G_MAXUINT8 * probabilities[0])) : label;
}

template <int APPEARANCE_AXES, int K>
__global__ void
__launch_bounds__ (block_threads, K == 1 ? 8 : 1) update_kernel (
    const __grid_constant__ GcvCrfArgs args, const __grid_constant__ Term smooth_term,
    const __grid_constant__ Term appearance_term, int lanes)
{
  const Group group = { lanes, int (threadIdx.x) & (lanes - 1), args.classes };
  const int pixels = args.width * args.height, first = thread_x () / lanes * run_length;
  Simplex<smoothness_axes, K> smoothness (smooth_term, group);
  Simplex<APPEARANCE_AXES, K> appearance (appearance_term, group);
  GcvCrfUnary ahead = {};

  follow_last_kernel ();
  // Past the end, lanes go through the motions with the last pixel, for the sake of the shuffles.
#pragma unroll 1
  for (int step = 0; step < run_length; step++) {
    const int pixel = min (first + step, pixels - 1), turn = step & (lanes - 1);

    if (turn == 0) {
      const int own = min (pixel + group.lane, pixels - 1);
      ahead = gcv_crf_unary (&args, own % args.width, own / args.width);
    }
    const GcvCrfUnary unary = { group.from_lane (ahead.scores != nullptr, turn)
          ? args.scores + pixel * args.pixel_stride
          : nullptr,
      group.from_lane (ahead.label, turn), group.from_lane (ahead.own, turn),
      group.from_lane (ahead.other, turn) };
    float values[K];

    smoothness.move_to (pixel);
    appearance.move_to (pixel);
#pragma unroll
    for (int k = 0; k < K; k++) {
      values[k] = group.has (k) ? gcv_crf_score (&args, &unary, group.class_at (k)) : -INFINITY;
      if (group.has (k) && args.has_messages)
        values[k] += smoothness.slice (k) + appearance.slice (k);
    }

    const int label = softmax (group, values, args.is_last);
    if (first + step >= pixels)
      continue;
    if (args.is_last) {
      write_results (args, group, pixel, values, label);
      continue;
    }
#pragma unroll
    for (int k = 0; k < K; k++) {
      smoothness.splat (k, values[k]);
      appearance.splat (k, values[k]);
    }
  }
  smoothness.finish ();
  appearance.finish ();
}

template <int AXES>
auto
choose_kernel (int classes)
{
  return classes <= warp_size ? update_kernel<AXES, 1>
      : classes <= 3 * warp_size
      ? update_kernel<AXES, 3>
      : update_kernel<AXES, (GCV_CRF_UNKNOWN + warp_size - 1) / warp_size>;
}

} // namespace
} // namespace gcv::lattice

gboolean
gcv_crf_launch_iteration (const GcvCrfArgs *args, const GcvLatticeWorkspace *const *lattices,
    GcvStream stream, GError **error)
{
  using namespace gcv;
  using namespace gcv::lattice;
  const GcvLatticeWorkspace &smoothness = *lattices[GCV_CRF_SMOOTHNESS],
                            &appearance = *lattices[GCV_CRF_APPEARANCE];
  const int lanes = MIN (1 << g_bit_storage (args->classes - 1), warp_size),
            runs = gcv_div_up (args->width * args->height, run_length);

  for (int term = 0; term < GCV_CRF_TERMS && args->has_messages; term++)
    gcv_lattice_launch_blur (lattices[term], args->classes, GcvLatticeFlags (0), stream);
  for (int term = 0; term < GCV_CRF_TERMS && !args->is_last; term++)
    if (!gcv_lattice_clear_sums (lattices[term], args->classes, stream, error))
      return FALSE;
  enqueue_early (appearance.config.n_axes == 4 ? choose_kernel<4> (args->classes)
                                               : choose_kernel<6> (args->classes),
      { blocks_over (gint64 (runs) * lanes, block_threads), block_threads, stream }, *args,
      Term (smoothness, args->terms[GCV_CRF_SMOOTHNESS]),
      Term (appearance, args->terms[GCV_CRF_APPEARANCE]), lanes);
  return gcv_check_launches (error);
}
