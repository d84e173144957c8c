/* Pitch-linear NVMM surfaces from NVIDIA's own pool, which JetPack and DeepStream both have. */
#pragma once

#include "memory/context.h"

gboolean gcv_nvmm_can_allocate (void);
GstBufferPool *gcv_nvmm_pool_new (GcvContext context);
/* @context is a primary one. */
gboolean gcv_nvmm_pool_configure (GstBufferPool *pool, GstCaps *caps, GcvContext context);
