// Scales for sums whose order varies.
#pragma once

namespace gcv::lattice {

// The power of two that takes a magnitude of at most `bound`, given as a float's bits, to 2^`bits`
// at most. A `sign` of -1 gives its inverse.
__device__ inline float
fixed_point_scale (unsigned bound, int bits, int sign)
{
  const int exponent = max (int (bound >> 23) - 126, -24);
  return __int_as_float ((127 + sign * (bits - exponent)) << 23);
}

} // namespace gcv::lattice
