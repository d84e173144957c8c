/* Helpers for code that is compiled both as C and as CUDA. */
#pragma once

#include <gcv/types.h>

#ifdef __CUDACC__
#define GCV_INLINE static __host__ __device__ __forceinline__
#else
#define GCV_INLINE static inline
#endif

#define GCV_ROW(type, plane, y) ((type *) ((guint8 *) (plane).data + (gsize) (y) * (plane).pitch))

GCV_INLINE gint
gcv_clamp (gint value, gint low, gint high)
{
  return CLAMP (value, low, high);
}

GCV_INLINE gint
gcv_distance (gint a, gint b)
{
  return a > b ? a - b : b - a;
}

GCV_INLINE gint
gcv_div_up (gint value, gint divisor)
{
  return (value + divisor - 1) / divisor;
}

GCV_INLINE gint
gcv_round_up (gint value, gint multiple)
{
  return gcv_div_up (value, multiple) * multiple;
}

/* Bytes in a grey sample. */
GCV_INLINE gint
gcv_sample_size (gint bit_depth)
{
  return bit_depth > 8 ? 2 : 1;
}

GCV_INLINE gint
gcv_gray_at (GcvPlane gray, gint bit_depth, gint x, gint y)
{
  return bit_depth > 8 ? GCV_ROW (const guint16, gray, y)[x] : GCV_ROW (const guint8, gray, y)[x];
}

GCV_INLINE void
gcv_set_gray (GcvPlane gray, gint bit_depth, gint x, gint y, gint value)
{
  if (bit_depth > 8)
    GCV_ROW (guint16, gray, y)[x] = value;
  else
    GCV_ROW (guint8, gray, y)[x] = value;
}

/* The pixel of a line of @to_length that lies under the centre of this one of @from_length. */
GCV_INLINE gint
gcv_nearest (gint position, gint from_length, gint to_length)
{
  return from_length == to_length ? position : (2 * position + 1) * to_length / (2 * from_length);
}

GCV_INLINE gint
gcv_count_bits (guint64 word)
{
#ifdef __CUDA_ARCH__
  return __popcll (word);
#else
  return __builtin_popcountll (word);
#endif
}

/* A maximum that any number of threads may take at once. */
GCV_INLINE void
gcv_raise (guint32 *place, guint32 value)
{
#ifdef __CUDA_ARCH__
  atomicMax (place, value);
#else
  guint32 seen = __atomic_load_n (place, __ATOMIC_RELAXED);

  while (seen < value
      && !__atomic_compare_exchange_n (
          place, &seen, value, TRUE, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
    continue;
#endif
}
