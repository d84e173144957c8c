/* A pool of pitch-linear NVMM surfaces. */
#pragma once

#include "memory/context.h"

#define GCV_NVMM_FORMATS "NV12, I420, P010_10LE, YUY2, UYVY, RGBA, BGRx, RGB, BGR, GRAY8, GRAY16_LE"

/* @context is a primary one. */
GstBufferPool *gcv_nvmm_pool_new (GcvContext context);
