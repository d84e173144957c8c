/* Runs a function, written once, over every pixel or item on any backend.
 *
 * For `void NAME (const ARGS *, gint x, gint y)` or `void NAME (const ARGS *, gint index)`, these
 * macros give the kernel and NAME_launch() in a CUDA file. In a C file they give NAME_loop() for
 * the reference and NAME_threads() for the CPU. The three have one signature, for an engine's
 * tables. Code that has no engine calls NAME_everywhere(), which picks the backend's. */
#pragma once

#include "common/device.h"
#include "common/inline.h"
#include "common/threads.h"

#define GCV_PIXEL_SIGNATURE(function, Args) \
  gboolean function (const Args *args, gint width, gint height, GcvStream stream, GError **error)
#define GCV_ITEM_SIGNATURE(function, Args) \
  gboolean function (const Args *args, gint count, GcvStream stream, GError **error)

/* The type of a table's entry. */
#define GCV_PIXEL_FUNCTION(Type, Args) typedef GCV_PIXEL_SIGNATURE ((*Type), Args)
#define GCV_ITEM_FUNCTION(Type, Args) typedef GCV_ITEM_SIGNATURE ((*Type), Args)

#ifdef __CUDACC__
#include "common/launch.cuh"

#define GCV_DEFINE_FOR_EACH_PIXEL(name, Args) \
  static __global__ void name##_kernel (const __grid_constant__ Args args, int width, int height) \
  { \
    if (gcv::thread_x () < width && gcv::thread_y () < height) \
      name (&args, gcv::thread_x (), gcv::thread_y ()); \
  } \
  extern "C" GCV_PIXEL_SIGNATURE (name##_launch, Args) \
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
  extern "C" GCV_ITEM_SIGNATURE (name##_launch, Args) \
  { \
    gcv::enqueue ( \
        name##_kernel, { gcv::blocks_over (count), gcv::item_block, stream }, *args, count); \
    return gcv_check_launches (error); \
  }
#else
#define GCV_DEFINE_FOR_EACH_PIXEL(name, Args) \
  GCV_PIXEL_SIGNATURE (name##_launch, Args); \
  static inline GCV_PIXEL_SIGNATURE (name##_loop, Args) \
  { \
    for (gint y = 0; y < height; y++) \
      for (gint x = 0; x < width; x++) \
        name (args, x, y); \
    return TRUE; \
  } \
  __attribute__ ((flatten)) static inline void name##_row (gconstpointer data, gint width, gint y) \
  { \
    const Args args = *(const Args *) data; \
    for (gint x = 0; x < width; x++) \
      name (&args, x, y); \
  } \
  static inline GCV_PIXEL_SIGNATURE (name##_threads, Args) \
  { \
    gcv_run_rows (name##_row, args, width, height); \
    return TRUE; \
  } \
  static inline gboolean name##_everywhere (GcvBackend backend, const Args *args, gint width, \
      gint height, GcvStream stream, GError **error) \
  { \
    if (gcv_backend_is_on_device (backend)) \
      return GCV_CUDA_CALL (name##_launch (args, width, height, stream, error)); \
    return (backend == GCV_BACKEND_CPU ? name##_threads : name##_loop) ( \
        args, width, height, stream, error); \
  }

#define GCV_DEFINE_FOR_EACH_ITEM(name, Args) \
  GCV_ITEM_SIGNATURE (name##_launch, Args); \
  static inline GCV_ITEM_SIGNATURE (name##_loop, Args) \
  { \
    for (gint index = 0; index < count; index++) \
      name (args, index); \
    return TRUE; \
  } \
  __attribute__ ((flatten)) static inline void name##_items ( \
      gconstpointer data, gint first, gint end) \
  { \
    const Args args = *(const Args *) data; \
    for (gint index = first; index < end; index++) \
      name (&args, index); \
  } \
  static inline GCV_ITEM_SIGNATURE (name##_threads, Args) \
  { \
    gcv_run_items (name##_items, args, count); \
    return TRUE; \
  } \
  static inline gboolean name##_everywhere ( \
      GcvBackend backend, const Args *args, gint count, GcvStream stream, GError **error) \
  { \
    if (gcv_backend_is_on_device (backend)) \
      return GCV_CUDA_CALL (name##_launch (args, count, stream, error)); \
    return (backend == GCV_BACKEND_CPU ? name##_threads : name##_loop) ( \
        args, count, stream, error); \
  }
#endif
