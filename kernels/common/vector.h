/* The compiler's vector types, as wide as the instruction set that a *_vector.c is compiled for,
 * and the operations that C's operators cannot express. */
#pragma once

#include <string.h>

#include "common/inline.h"
#include "common/isa.h"

#if defined(__AVX512BW__)
#define GCV_VECTOR_SIZE 64
#define GCV_X86(operation) _mm512_##operation
#define GCV_X86_TYPE __m512i
#elif defined(__AVX2__)
#define GCV_VECTOR_SIZE 32
#define GCV_X86(operation) _mm256_##operation
#define GCV_X86_TYPE __m256i
#elif defined(__x86_64__)
#define GCV_VECTOR_SIZE 16
#define GCV_X86(operation) _mm_##operation
#define GCV_X86_TYPE __m128i
#elif defined(__AARCH64EL__)
#define GCV_VECTOR_SIZE 16
#else
#error "The CPU backend is written for x86-64 and little-endian 64-bit Arm"
#endif

#ifdef __x86_64__
#include <immintrin.h>
#else
#include <arm_neon.h>
#endif

#define GCV_LANES_16 (GCV_VECTOR_SIZE / 2)
#define GCV_LANES_32 (GCV_VECTOR_SIZE / 4)
#define GCV_VECTOR_INLINE static inline __attribute__ ((always_inline))

/* rintf() for floats under 2^22 and their vectors, which SSE2 has no instruction for. */
#define GCV_ROUNDED(value) ((value) + 0x1.8p23F - 0x1.8p23F)

typedef guint8 GcvU8s __attribute__ ((vector_size (GCV_VECTOR_SIZE)));
typedef guint16 GcvU16s __attribute__ ((vector_size (GCV_VECTOR_SIZE)));
typedef gint16 GcvI16s __attribute__ ((vector_size (GCV_VECTOR_SIZE)));
typedef gint32 GcvI32s __attribute__ ((vector_size (GCV_VECTOR_SIZE)));
typedef gfloat GcvFloats __attribute__ ((vector_size (GCV_VECTOR_SIZE)));

/* Memory need not be aligned. */
#define GCV_DEFINE_ACCESS(suffix, Vector, Lane) \
  GCV_VECTOR_INLINE Vector gcv_load_##suffix (const Lane *from) \
  { \
    Vector vector; \
    memcpy (&vector, from, sizeof vector); \
    return vector; \
  } \
  GCV_VECTOR_INLINE void gcv_store_##suffix (Lane to[], Vector vector) \
  { \
    memcpy (to, &vector, sizeof vector); \
  } \
  GCV_VECTOR_INLINE Vector gcv_splat_##suffix (Lane value) \
  { \
    return value - (Vector){ 0 }; \
  }

GCV_DEFINE_ACCESS (u8, GcvU8s, guint8)
GCV_DEFINE_ACCESS (u16, GcvU16s, guint16)
GCV_DEFINE_ACCESS (i16, GcvI16s, gint16)
GCV_DEFINE_ACCESS (i32, GcvI32s, gint32)
GCV_DEFINE_ACCESS (floats, GcvFloats, gfloat)

#ifdef __x86_64__
#define GCV_DEFINE_OPERATION(name, Vector, x86, neon, Neon) \
  GCV_VECTOR_INLINE Vector name (Vector a, Vector b) \
  { \
    return (Vector) GCV_X86 (x86) ((GCV_X86_TYPE) a, (GCV_X86_TYPE) b); \
  }
#else
#define GCV_DEFINE_OPERATION(name, Vector, x86, neon, Neon) \
  GCV_VECTOR_INLINE Vector name (Vector a, Vector b) \
  { \
    return (Vector) neon ((Neon) a, (Neon) b); \
  }
#endif

GCV_DEFINE_OPERATION (gcv_min_u8, GcvU8s, min_epu8, vminq_u8, uint8x16_t)
GCV_DEFINE_OPERATION (gcv_max_u8, GcvU8s, max_epu8, vmaxq_u8, uint8x16_t)
GCV_DEFINE_OPERATION (gcv_min_i16, GcvI16s, min_epi16, vminq_s16, int16x8_t)
GCV_DEFINE_OPERATION (gcv_max_i16, GcvI16s, max_epi16, vmaxq_s16, int16x8_t)
/* The low or high halves of each 16 bytes of both, lane by lane in turn. */
GCV_DEFINE_OPERATION (gcv_zip_low_i16, GcvI16s, unpacklo_epi16, vzip1q_s16, int16x8_t)
GCV_DEFINE_OPERATION (gcv_zip_high_i16, GcvI16s, unpackhi_epi16, vzip2q_s16, int16x8_t)
/* These saturate. */
GCV_DEFINE_OPERATION (gcv_add_u8, GcvU8s, adds_epu8, vqaddq_u8, uint8x16_t)
GCV_DEFINE_OPERATION (gcv_subtract_u8, GcvU8s, subs_epu8, vqsubq_u8, uint8x16_t)
GCV_DEFINE_OPERATION (gcv_subtract_u16, GcvU16s, subs_epu16, vqsubq_u16, uint16x8_t)

/* For aligned memory that will have left the cache before it is read. It spares reading the lines
 * first. A task that has streamed ends with gcv_end_streaming(). */
GCV_VECTOR_INLINE void
gcv_stream_u8 (guint8 *to, GcvU8s values)
{
#if GCV_VECTOR_SIZE == 64
  _mm512_stream_si512 ((void *) to, (__m512i) values);
#elif GCV_VECTOR_SIZE == 32
  _mm256_stream_si256 ((void *) to, (__m256i) values);
#elif defined(__x86_64__)
  _mm_stream_si128 ((void *) to, (__m128i) values);
#else
  gcv_store_u8 (to, values);
#endif
}

GCV_VECTOR_INLINE void
gcv_end_streaming (void)
{
#ifdef __x86_64__
  _mm_sfence ();
#endif
}

GCV_VECTOR_INLINE GcvI16s
gcv_lane_numbers (void)
{
  GcvI16s numbers = { 0 };

  for (gint16 i = 0; i < GCV_LANES_16; i++)
    numbers[i] = i;
  return numbers;
}

/* Eight rows of a vector's width become as many rows of eight. Rows are @pitch lanes apart. */
GCV_VECTOR_INLINE void
gcv_transpose_i16 (gint16 *to, const gint16 *from, gsize pitch)
{
  GcvI16s rows[8], zipped[8];

  for (gsize i = 0; i < 8; i++)
    rows[i] = gcv_load_i16 (from + i * pitch);
  for (gint round = 0; round < 3; round++) {
    for (gsize i = 0; i < 4; i++) {
      zipped[2 * i] = gcv_zip_low_i16 (rows[i], rows[i + 4]);
      zipped[2 * i + 1] = gcv_zip_high_i16 (rows[i], rows[i + 4]);
    }
    for (gsize i = 0; i < 8; i++)
      rows[i] = zipped[i];
  }
  for (gsize i = 0; i < 8; i++)
    for (gsize first = 0; first < GCV_LANES_16; first += 8)
      memcpy (to + (first + i) * pitch, (const gint16 *) &rows[i] + first, 8 * sizeof *to);
}

/* Each lane of @mask is 0 or -1, as comparisons give it. */
GCV_VECTOR_INLINE GcvI16s
gcv_select_i16 (GcvI16s mask, GcvI16s if_set, GcvI16s if_clear)
{
  return (mask & if_set) | (~mask & if_clear);
}

/* GCV_LANES_16 bytes, widened. */
GCV_VECTOR_INLINE GcvI16s
gcv_load_widened (const guint8 *from)
{
#if GCV_VECTOR_SIZE == 64
  return (GcvI16s) _mm512_cvtepu8_epi16 (_mm256_loadu_si256 ((const void *) from));
#elif GCV_VECTOR_SIZE == 32
  return (GcvI16s) _mm256_cvtepu8_epi16 (_mm_loadu_si128 ((const void *) from));
#elif defined(__x86_64__)
  return (GcvI16s) _mm_unpacklo_epi8 (_mm_loadu_si64 (from), _mm_setzero_si128 ());
#else
  return (GcvI16s) vmovl_u8 (vld1_u8 (from));
#endif
}

/* The lanes of both in order. None may be over 255. */
GCV_VECTOR_INLINE GcvU8s
gcv_narrow (GcvU16s first, GcvU16s second)
{
#ifdef __x86_64__
  const GCV_X86_TYPE packed = GCV_X86 (packus_epi16) ((GCV_X86_TYPE) first, (GCV_X86_TYPE) second);
#endif
#if GCV_VECTOR_SIZE == 64
  return (GcvU8s) _mm512_permutexvar_epi64 (_mm512_setr_epi64 (0, 2, 4, 6, 1, 3, 5, 7), packed);
#elif GCV_VECTOR_SIZE == 32
  return (GcvU8s) _mm256_permute4x64_epi64 (packed, _MM_SHUFFLE (3, 1, 2, 0));
#elif defined(__x86_64__)
  return (GcvU8s) packed;
#else
  return (GcvU8s) vuzp1q_u8 ((uint8x16_t) first, (uint8x16_t) second);
#endif
}

/* The least lane of @values, none of which may be negative. */
GCV_VECTOR_INLINE gint16
gcv_least_i16 (GcvI16s values)
{
#if GCV_VECTOR_SIZE == 64
  const __m256i half = _mm256_min_epi16 (
      _mm512_castsi512_si256 ((__m512i) values), _mm512_extracti64x4_epi64 ((__m512i) values, 1));
#elif GCV_VECTOR_SIZE == 32
  const __m256i half = (__m256i) values;
#endif
#if GCV_VECTOR_SIZE > 16
  return (gint16) _mm_cvtsi128_si32 (_mm_minpos_epu16 (
      _mm_min_epi16 (_mm256_castsi256_si128 (half), _mm256_extracti128_si256 (half, 1))));
#elif defined(__x86_64__)
  values = gcv_min_i16 (values, (GcvI16s) _mm_srli_si128 ((__m128i) values, 8));
  values = gcv_min_i16 (values, (GcvI16s) _mm_srli_si128 ((__m128i) values, 4));
  return gcv_min_i16 (values, (GcvI16s) _mm_srli_si128 ((__m128i) values, 2))[0];
#else
  return vminvq_s16 ((int16x8_t) values);
#endif
}

GCV_VECTOR_INLINE guint8
gcv_least_u8 (GcvU8s values)
{
#ifdef __x86_64__
  return (guint8) gcv_least_i16 ((GcvI16s) gcv_min_u8 (values, (GcvU8s) ((GcvU16s) values >> 8)));
#else
  return vminvq_u8 ((uint8x16_t) values);
#endif
}

/* For a walk over the lanes that are not 0. Each has one bit, at GCV_BITS_PER_LANE times its index.
 */
#ifdef __x86_64__
#define GCV_BITS_PER_LANE 1
#else
#define GCV_BITS_PER_LANE 4
#endif

GCV_VECTOR_INLINE guint64
gcv_nonzero_lanes (GcvU8s values)
{
#if GCV_VECTOR_SIZE == 64
  return _mm512_test_epi8_mask ((__m512i) values, (__m512i) values);
#elif defined(__x86_64__)
  return (guint32) GCV_X86 (movemask_epi8) ((GCV_X86_TYPE) (values == 0))
      ^ (G_MAXUINT32 >> (32 - GCV_VECTOR_SIZE));
#else
  return vget_lane_u64 (vreinterpret_u64_u8 (vshrn_n_u16 ((uint16x8_t) (values != 0), 4)), 0)
      & G_GUINT64_CONSTANT (0x1111111111111111);
#endif
}

/* Takes the first lane out of @lanes, which is not 0. */
GCV_VECTOR_INLINE gint
gcv_next_lane (guint64 *lanes)
{
  const gint lane = __builtin_ctzll (*lanes) / GCV_BITS_PER_LANE;

  *lanes &= *lanes - 1;
  return lane;
}

GCV_VECTOR_INLINE GcvI32s
gcv_select_i32 (GcvI32s mask, GcvI32s if_set, GcvI32s if_clear)
{
  return (mask & if_set) | (~mask & if_clear);
}

#if defined(__x86_64__) && GCV_VECTOR_SIZE == 16
GCV_VECTOR_INLINE GcvI32s
gcv_min_i32 (GcvI32s a, GcvI32s b)
{
  return gcv_select_i32 (a < b, a, b);
}

GCV_VECTOR_INLINE GcvI32s
gcv_max_i32 (GcvI32s a, GcvI32s b)
{
  return gcv_select_i32 (a > b, a, b);
}

GCV_VECTOR_INLINE GcvI32s
gcv_abs_i32 (GcvI32s a)
{
  return (a ^ a >> 31) - (a >> 31);
}
#else
GCV_DEFINE_OPERATION (gcv_min_i32, GcvI32s, min_epi32, vminq_s32, int32x4_t)
GCV_DEFINE_OPERATION (gcv_max_i32, GcvI32s, max_epi32, vmaxq_s32, int32x4_t)

GCV_VECTOR_INLINE GcvI32s
gcv_abs_i32 (GcvI32s a)
{
#ifdef __x86_64__
  return (GcvI32s) GCV_X86 (abs_epi32) ((GCV_X86_TYPE) a);
#else
  return (GcvI32s) vabsq_s32 ((int32x4_t) a);
#endif
}
#endif

/* @a is from 0 to 32767. Of @b, only the low 16 bits count, as a signed number. */
GCV_VECTOR_INLINE GcvI32s
gcv_multiply_short (GcvI32s a, GcvI32s b)
{
#ifdef __x86_64__
  return (GcvI32s) GCV_X86 (madd_epi16) ((GCV_X86_TYPE) a, (GCV_X86_TYPE) b);
#else
  return (GcvI32s) vmull_s16 (vmovn_s32 ((int32x4_t) a), vmovn_s32 ((int32x4_t) b));
#endif
}

/* @values are under 2^24 and not negative, and @counts are at most 31. */
GCV_VECTOR_INLINE GcvI32s
gcv_shift_right (GcvI32s values, GcvI32s counts)
{
#if defined(__x86_64__) && GCV_VECTOR_SIZE == 16
  /* SSE2 shifts all lanes alike, but a float's exponent can be lowered. */
  return (GcvI32s) _mm_cvttps_epi32 (
      _mm_cvtepi32_ps ((__m128i) values) * (__m128) ((127 - counts) << 23));
#else
  return values >> counts;
#endif
}

/* In each lane, the sum of the absolute differences of its four bytes. */
GCV_VECTOR_INLINE GcvI32s
gcv_byte_distances (GcvI32s a, GcvI32s b)
{
#ifdef __x86_64__
  const GcvU8s bytes = gcv_max_u8 ((GcvU8s) a, (GcvU8s) b) - gcv_min_u8 ((GcvU8s) a, (GcvU8s) b);
#if GCV_VECTOR_SIZE > 16
  const GCV_X86_TYPE pairs
      = GCV_X86 (maddubs_epi16) ((GCV_X86_TYPE) bytes, (GCV_X86_TYPE) gcv_splat_u8 (1));
#else
  const __m128i pairs = (__m128i) (((GcvU16s) bytes & 0xff) + ((GcvU16s) bytes >> 8));
#endif
  return (GcvI32s) GCV_X86 (madd_epi16) (pairs, (GCV_X86_TYPE) gcv_splat_i16 (1));
#else
  return (GcvI32s) vpaddlq_u16 (vpaddlq_u8 (vabdq_u8 ((uint8x16_t) a, (uint8x16_t) b)));
#endif
}

GCV_VECTOR_INLINE gboolean
gcv_any_i32 (GcvI32s values)
{
  return gcv_nonzero_lanes ((GcvU8s) values) != 0;
}
