// For kernels that take more than the usual 48 KiB of shared memory.
#pragma once

#include "common/launch.cuh"

namespace gcv {

// Like enqueue(), it does nothing after a failure, which the runtime would forget in this call.
template <typename Kernel>
void
allow_shared_memory (Kernel *kernel, size_t bytes)
{
  if (cudaPeekAtLastError () == cudaSuccess)
    (void) cudaFuncSetAttribute (kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, int (bytes));
}

} // namespace gcv
