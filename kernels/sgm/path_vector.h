/* One pixel's costs, and one step of a path. */
#pragma once

#include "common/vector.h"
#include "sgm/cpu.h"

#define DIGIT_BITS gcv_sgm_digit_bits (GCV_VECTOR_SIZE)
#define MAX_DIGITS 16

/* What the inner loops depend on. */
typedef struct {
  gint lanes, words;
  /* Whether lanes lie past the last disparity. */
  gboolean is_padded;
  /* Whether a cost plus a penalty can exceed a byte, and whether the volume's sums can. */
  gboolean path_overflows, volume_overflows;
} Shape;

GCV_VECTOR_INLINE Shape
shape_of (const GcvSgmCpu *cpu)
{
  const GcvSgmParams *params = &cpu->config.params;

  return (Shape){ cpu->lanes, cpu->words, cpu->lanes != params->num_disparities,
    gcv_census_bits (params->census) + params->p2 > G_MAXUINT8,
    (params->paths - 2) * params->p2 > G_MAXUINT8 };
}

/* Calls @function (shape, ...) with the usual shapes as constants, so that its loops unroll. */
#define CALL_WITH_SHAPE(function, cpu, ...) \
  G_STMT_START \
  { \
    const Shape shape_ = shape_of (cpu); \
    const gint usual_lanes_ \
        = shape_.words == 2 && !shape_.is_padded && !shape_.path_overflows ? shape_.lanes : 0; \
    if (usual_lanes_ == 64) \
      function ((Shape){ 64, 2, FALSE, FALSE, shape_.volume_overflows }, __VA_ARGS__); \
    else if (usual_lanes_ == 128) \
      function ((Shape){ 128, 2, FALSE, FALSE, shape_.volume_overflows }, __VA_ARGS__); \
    else if (usual_lanes_ > 0) \
      function ((Shape){ usual_lanes_, 2, FALSE, FALSE, shape_.volume_overflows }, __VA_ARGS__); \
    else \
      function (shape_, __VA_ARGS__); \
  } \
  G_STMT_END

/* A probe is what count_differences() needs of a left digit. */
#if GCV_VECTOR_SIZE > 16
#define ONES(n) (((n) &1) + ((n) >> 1 & 1) + ((n) >> 2 & 1) + ((n) >> 3))
#define FOUR(make, a, n) make (a, n), make (a, (n) + 1), make (a, (n) + 2), make (a, (n) + 3)
#define DISTANCE(a, b) ONES ((a) ^ (b))
#define DISTANCES(a) \
  { \
    FOUR (DISTANCE, a, 0), FOUR (DISTANCE, a, 4), FOUR (DISTANCE, a, 8), FOUR (DISTANCE, a, 12) \
  }
#define FOUR_TABLES(n) DISTANCES (n), DISTANCES ((n) + 1), DISTANCES ((n) + 2), DISTANCES ((n) + 3)

GCV_VECTOR_INLINE GcvU8s
make_probe (guint digit)
{
  _Alignas(16) static const guint8 distances[16][16]
      = { FOUR_TABLES (0), FOUR_TABLES (4), FOUR_TABLES (8), FOUR_TABLES (12) };
  const __m128i table = _mm_load_si128 ((const void *) distances[digit]);

#if GCV_VECTOR_SIZE == 64
  return (GcvU8s) _mm512_broadcast_i32x4 (table);
#else
  return (GcvU8s) _mm256_broadcastsi128_si256 (table);
#endif
}

GCV_VECTOR_INLINE GcvU8s
count_differences (GcvU8s probe, GcvU8s digits)
{
  return (GcvU8s) GCV_X86 (shuffle_epi8) ((GCV_X86_TYPE) probe, (GCV_X86_TYPE) digits);
}
#else
GCV_VECTOR_INLINE GcvU8s
make_probe (guint digit)
{
  return gcv_splat_u8 (digit);
}

GCV_VECTOR_INLINE GcvU8s
count_differences (GcvU8s probe, GcvU8s digits)
{
#ifdef __aarch64__
  return (GcvU8s) vcntq_u8 ((uint8x16_t) (probe ^ digits));
#else
  GcvU16s bits = (GcvU16s) (probe ^ digits);

  bits -= bits >> 1 & 0x5555;
  bits = (bits & 0x3333) + (bits >> 2 & 0x3333);
  return (GcvU8s) ((bits + (bits >> 4)) & 0x0f0f);
#endif
}
#endif

/* Lanes past the last disparity cost 255, so that no path turns to them. */
GCV_VECTOR_INLINE void
find_costs (Shape shape, const GcvSgmCpu *cpu, gint x, gint y, guint8 *restrict costs)
{
  const gint per_word = 16 / DIGIT_BITS, digits = shape.words * per_word;
  const gsize pitch = cpu->pitch, place = cpu->config.width - 1 - x;
  const guint16 *left = cpu->left_census + y * pitch * shape.words + x;
  const guint8 *right = cpu->right_census + y * pitch * digits + place;
  GcvU8s probes[MAX_DIGITS];

  for (gint i = 0; i < digits; i++)
    probes[i] = make_probe (
        left[i / per_word * pitch] >> i % per_word * DIGIT_BITS & ((1 << DIGIT_BITS) - 1));
  for (gint d = 0; d < shape.lanes; d += GCV_VECTOR_SIZE) {
    GcvU8s cost = gcv_load_u8 (cpu->least_costs + place + d);

    for (gint i = 0; i < digits; i++)
      cost += count_differences (probes[i], gcv_load_u8 (right + i * pitch + d));
    cost = gcv_min_u8 (cost, gcv_load_u8 (cpu->most_costs + place + d));
    gcv_store_u8 (costs + d, shape.is_padded ? cost | gcv_load_u8 (cpu->padding + d) : cost);
  }
}

GCV_VECTOR_INLINE guint8
p2_between (const GcvSgmPass *pass, gint sample, gint other)
{
  return pass->p2_by_step[gcv_sgm_intensity_step (&pass->cpu->config.params, sample, other)];
}

/* A path's cost at each disparity, between two lanes of 255, and the least of them. */
typedef struct {
  GcvU8s least;
  guint8 values[GCV_VECTOR_SIZE + GCV_SGM_MAX_DISPARITIES + GCV_VECTOR_SIZE];
} Path;

/* The first step then gives no penalty, whatever its P2. */
GCV_VECTOR_INLINE void
start_path (Shape shape, Path *path)
{
  path->least = gcv_splat_u8 (0);
  memset (path->values, G_MAXUINT8, GCV_VECTOR_SIZE);
  memset (path->values + GCV_VECTOR_SIZE, 0, shape.lanes);
  memset (path->values + GCV_VECTOR_SIZE + shape.lanes, G_MAXUINT8, GCV_VECTOR_SIZE);
}

/* Takes the least out of values that may have saturated, by adding them up again. The least itself
 * is exact, since it is at most a cost. */
GCV_VECTOR_INLINE void
rebase_path (
    Shape shape, const GcvSgmCpu *cpu, Path *path, const guint8 *costs, const guint8 *penalties)
{
  for (gint d = 0; d < shape.lanes; d += GCV_VECTOR_SIZE) {
    const GcvU8s cost = gcv_load_u8 (costs + d);
    const GcvU8s value = gcv_subtract_u8 (
        gcv_add_u8 (gcv_load_u8 (penalties + d), gcv_subtract_u8 (cost, path->least)),
        gcv_subtract_u8 (path->least, cost));

    gcv_store_u8 (path->values + GCV_VECTOR_SIZE + d, value | gcv_load_u8 (cpu->padding + d));
  }
  path->least = gcv_splat_u8 (0);
}

/* penalty(d) = min (L(d), L(d±1) + P1, min L + P2) - min L, and then L(d) = cost(d) + penalty(d).
 */
GCV_VECTOR_INLINE void
step_path (Shape shape, const GcvSgmCpu *cpu, Path *restrict path, const guint8 *restrict costs,
    guint8 p2, guint8 *restrict penalties)
{
  const GcvU8s small_step = gcv_splat_u8 (cpu->config.params.p1), jump = gcv_splat_u8 (p2);
  guint8 *values = path->values + GCV_VECTOR_SIZE;
  GcvU8s below = gcv_load_u8 (values - 1), least = gcv_splat_u8 (G_MAXUINT8);

  for (gint d = 0; d < shape.lanes; d += GCV_VECTOR_SIZE) {
    const GcvU8s beside = gcv_add_u8 (gcv_min_u8 (below, gcv_load_u8 (values + d + 1)), small_step);
    const GcvU8s penalty
        = gcv_min_u8 (gcv_min_u8 (gcv_load_u8 (values + d), beside) - path->least, jump);
    const GcvU8s value = gcv_add_u8 (penalty, gcv_load_u8 (costs + d));

    below = gcv_load_u8 (values + d + GCV_VECTOR_SIZE - 1);
    gcv_store_u8 (values + d, value);
    gcv_store_u8 (penalties + d, penalty);
    least = gcv_min_u8 (least, value);
  }
  path->least = gcv_splat_u8 (gcv_least_u8 (least));
  if (shape.path_overflows)
    rebase_path (shape, cpu, path, costs, penalties);
}
