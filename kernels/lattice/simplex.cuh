// The simplex around a point, and the names of its corners.
#pragma once

#include "lattice/rules.h"

namespace gcv::lattice {

using Name = unsigned long long;
constexpr Name origin_name = 0x243f6a8885a308d3ULL;

// The high bits serve as a hash.
__device__ inline Name
mix (Name name)
{
  return (name ^ name >> 32) * 0x9e3779b97f4a7c15ULL;
}

// Never fused with a sum, so that a point on a face falls in the reference's simplex.
__device__ inline float
product (float a, float b)
{
  return __fmul_rn (a, b);
}

__device__ inline double
product (double a, double b)
{
  return __dmul_rn (a, b);
}

template <typename Real> struct Scales {
  Real at[GCV_LATTICE_MAX_FEATURES];

  explicit Scales (const GcvLatticeConfig &config)
  {
    for (int i = 0; i < GCV_LATTICE_MAX_FEATURES; i++)
      at[i] = Real (config.scales[i]);
  }
};

template <typename Real, int N> struct Corners {
  Name names[N];
  Real weights[N];
};

// The steps are those of the reference. N is the number of axes.
template <typename Real, int N>
__device__ Corners<Real, N>
find_simplex (const Real *features, const Scales<Real> &scales, const guint64 *axis_names)
{
  Real position[N], sum = 0;
#pragma unroll
  for (int axis = N - 1; axis > 0; axis--) {
    const Real scaled = product (features[axis - 1], scales.at[axis - 1]);
    position[axis] = sum - product (Real (axis), scaled);
    sum += scaled;
  }
  position[0] = sum;

  int nearest[N], ranks[N] = {}, excess = 0;
  Real offsets[N];
#pragma unroll
  for (int i = 0; i < N; i++) {
    nearest[i] = int (rint (product (position[i], Real (1.0 / N))));
    offsets[i] = position[i] - Real (nearest[i] * N);
    excess += nearest[i];
#pragma unroll
    for (int j = 0; j < i; j++) {
      ranks[i] += offsets[j] >= offsets[i];
      ranks[j] += offsets[j] < offsets[i];
    }
  }

  Name name = origin_name;
#pragma unroll
  for (int i = 0; i < N; i++) {
    const int wrap = ranks[i] + excess < 0 ? 1 : ranks[i] + excess >= N ? -1 : 0;
    ranks[i] += excess + wrap * N;
    offsets[i] = offsets[i] * Real (1.0 / N) - wrap;
    name -= Name (nearest[i] + wrap) * axis_names[i];
  }

  // From one corner to the next is a step along the axis of the next greater offset.
  Corners<Real, N> corners;
  Real sorted[N];
#pragma unroll
  for (int corner = 0; corner < N; corner++) {
    int axis = 0;
    sorted[corner] = offsets[0];
#pragma unroll
    for (int i = 1; i < N; i++)
      if (ranks[i] == N - 1 - corner) {
        axis = i;
        sorted[corner] = offsets[i];
      }
    corners.names[corner] = name;
    name += axis_names[axis];
  }
#pragma unroll
  for (int corner = 0; corner < N; corner++)
    corners.weights[corner]
        = corner == 0 ? 1 + sorted[0] - sorted[N - 1] : sorted[corner] - sorted[corner - 1];
  return corners;
}

} // namespace gcv::lattice
