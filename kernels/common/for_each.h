/* Runs a function, written once, over every pixel or item on either backend.
 *
 * For `void NAME (const ARGS *, gint x, gint y)` or `void NAME (const ARGS *, gint index)`, these
 * macros give NAME_everywhere() in a C file, and in a CUDA file the kernel that it launches. */
#pragma once

#include "common/device.h"
#include "common/inline.h"

#define GCV_PIXEL_LAUNCHER(name, Args) \
  gboolean name##_launch ( \
      const Args *args, gint width, gint height, GcvStream stream, GError **error)
#define GCV_ITEM_LAUNCHER(name, Args) \
  gboolean name##_launch (const Args *args, gint count, GcvStream stream, GError **error)

#ifdef __CUDACC__
#include "common/launch.cuh"

#define GCV_DEFINE_FOR_EACH_PIXEL(name, Args) \
  static __global__ void name##_kernel (const __grid_constant__ Args args, int width, int height) \
  { \
    if (gcv::thread_x () < width && gcv::thread_y () < height) \
      name (&args, gcv::thread_x (), gcv::thread_y ()); \
  } \
  extern "C" GCV_PIXEL_LAUNCHER (name, Args) \
  { \
    gcv::enqueue (name##_kernel, { gcv::grid_over (width, height), gcv::pixel_block, stream }, \
        *args, width, height); \
    return gcv_check_launches (error); \
  }

#define GCV_DEFINE_FOR_EACH_ITEM(name, Args) \
  static __global__ void name##_kernel (const __grid_constant__ Args args, int count) \
  { \
    if (gcv::thread_x () < count) \
      name (&args, gcv::thread_x ()); \
  } \
  extern "C" GCV_ITEM_LAUNCHER (name, Args) \
  { \
    gcv::enqueue ( \
        name##_kernel, { gcv::blocks_over (count), gcv::item_block, stream }, *args, count); \
    return gcv_check_launches (error); \
  }
#else
#define GCV_DEFINE_FOR_EACH_PIXEL(name, Args) \
  GCV_PIXEL_LAUNCHER (name, Args); \
  static gboolean name##_everywhere (GcvBackend backend, const Args *args, gint width, \
      gint height, GcvStream stream, GError **error) \
  { \
    if (gcv_backend_is_on_device (backend)) \
      return GCV_CUDA_CALL (name##_launch (args, width, height, stream, error)); \
    for (gint y = 0; y < height; y++) \
      for (gint x = 0; x < width; x++) \
        name (args, x, y); \
    return TRUE; \
  }

#define GCV_DEFINE_FOR_EACH_ITEM(name, Args) \
  GCV_ITEM_LAUNCHER (name, Args); \
  static gboolean name##_everywhere ( \
      GcvBackend backend, const Args *args, gint count, GcvStream stream, GError **error) \
  { \
    if (gcv_backend_is_on_device (backend)) \
      return GCV_CUDA_CALL (name##_launch (args, count, stream, error)); \
    for (gint index = 0; index < count; index++) \
      name (args, index); \
    return TRUE; \
  }
#endif
