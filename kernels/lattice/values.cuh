// The channels of a pixel or a vertex, aligned so that they are loaded together.
#pragma once

namespace gcv::lattice {

template <int C, typename Number = float> struct alignas (C * sizeof (float)) Values {
  Number at[C];
};

} // namespace gcv::lattice
