/* The census of both views, in the forms that cpu.h describes. Its bits are in an order of their
 * own, which changes no distance. */
#include "common/vector.h"
#include "sgm/cpu.h"

#define RADIUS_X GCV_CENSUS_RADIUS_X
#define RADIUS_Y GCV_CENSUS_RADIUS_Y
#define MAX_BITS 64
/* Makes unsigned samples compare as signed ones. */
#define BIAS 0x8000

/* The offsets of each bit's two samples. */
typedef struct {
  gint count;
  gint darker[MAX_BITS], brighter[MAX_BITS];
} Comparisons;

/* @direction is -1 for mirrored samples. */
static void
list_comparisons (Comparisons *list, GcvCensus census, gint pitch, gint direction)
{
  list->count = 0;
  for (gint dy = -RADIUS_Y; dy <= RADIUS_Y; dy++)
    for (gint dx = -RADIUS_X; dx <= RADIUS_X; dx++)
      if (gcv_census_uses (census, dx, dy)) {
        const gint offset = dy * pitch + dx * direction;

        list->darker[list->count] = offset;
        list->brighter[list->count++] = census == GCV_CENSUS_SYMMETRIC ? -offset : 0;
      }
}

/* Copies @count samples from column @first on, with the edge pixels repeated outwards. */
GCV_VECTOR_INLINE void
copy_row (gint16 *restrict to, gint count, GcvPlane row, gint width, gint bit_depth, gint first,
    gint direction)
{
  const gint start = gcv_clamp (direction > 0 ? -first : first - (width - 1), 0, count),
             end = gcv_clamp (direction > 0 ? width - first : first + 1, 0, count);
  const gint near_edge = direction > 0 ? 0 : width - 1;

  for (gint i = 0; i < start; i++)
    to[i] = (gint16) (gcv_gray_at (row, bit_depth, near_edge, 0) - BIAS);
  for (gint i = start; i < end; i++)
    to[i] = (gint16) (gcv_gray_at (row, bit_depth, first + direction * i, 0) - BIAS);
  for (gint i = end; i < count; i++)
    to[i] = (gint16) (gcv_gray_at (row, bit_depth, width - 1 - near_edge, 0) - BIAS);
}

static void
code_gradients (guint16 *restrict codes, const gint16 *samples, gint length, gint pitch,
    gint direction, gint bit_depth)
{
  const gint16 *above = samples - pitch, *below = samples + pitch;

  for (gint x = 0; x < length; x++) {
    const gint gradient = above[x + 1] - above[x - 1] + 2 * (samples[x + 1] - samples[x - 1])
        + below[x + 1] - below[x - 1];

    codes[x] = (guint16) gcv_gradient_code (direction * gradient, bit_depth);
  }
}

/* The first word starts with the gradient's code, if there is one. */
static void
compare_row (const GcvSgmCpu *cpu, const Comparisons *list, const gint16 *samples, gint length,
    guint16 *words)
{
  const gint coded = gcv_census_bits (cpu->config.params.census) - list->count;

  for (gint word = 0; word < cpu->words; word++, words += cpu->pitch) {
    const gint first = MAX (16 * word - coded, 0), end = MIN (16 * (word + 1) - coded, list->count);

    for (gint x = 0; x < length; x += GCV_VECTOR_SIZE) {
      GcvU16s bits[2] = { 0 };

      for (gint half = 0; half < 2 && word == 0 && coded > 0; half++)
        bits[half] = gcv_load_u16 (words + x + half * GCV_LANES_16);
      for (gint i = first; i < end; i++)
        for (gint half = 0; half < 2; half++) {
          const gint16 *centre = samples + x + half * GCV_LANES_16;

          bits[half] += bits[half]
              - (GcvU16s) (gcv_load_i16 (centre + list->darker[i])
                  < gcv_load_i16 (centre + list->brighter[i]));
        }
      gcv_store_u16 (words + x, bits[0]);
      gcv_store_u16 (words + x + GCV_LANES_16, bits[1]);
    }
  }
}

static void
split_into_digits (const GcvSgmCpu *cpu, const guint16 *words, gint length, gint y)
{
  const gint bits = gcv_sgm_digit_bits (GCV_VECTOR_SIZE), pitch = cpu->pitch;
  const guint16 mask = (1 << bits) - 1;
  guint8 *digits = cpu->right_census + (gsize) y * pitch * cpu->words * 16 / bits;

  for (gint word = 0; word < cpu->words; word++, words += pitch)
    for (gint shift = 0; shift < 16; shift += bits, digits += pitch)
      for (gint x = 0; x < length; x += GCV_VECTOR_SIZE)
        gcv_store_u8 (digits + x,
            gcv_narrow (gcv_load_u16 (words + x) >> shift & mask,
                gcv_load_u16 (words + x + GCV_LANES_16) >> shift & mask));
}

void
GCV_VECTOR (gcv_sgm_census_band) (gconstpointer data, gint index, gint worker)
{
  const GcvSgmPass *pass = data;
  const GcvSgmCpu *cpu = pass->cpu;
  const GcvSgmConfig *config = &cpu->config;
  const GcvSgmScratch scratch = gcv_sgm_cpu_scratch (cpu, worker);
  const gboolean is_right = index % 2,
                 is_mirrored = is_right && !gcv_sgm_is_narrow (&config->params);
  const GcvPlane view = is_right ? pass->frame->right : pass->frame->left;
  const gint top = index / 2 * GCV_SGM_CENSUS_BAND,
             rows = MIN (GCV_SGM_CENSUS_BAND, config->height - top);
  const gint direction = is_mirrored ? -1 : 1, pitch = cpu->pitch, depth = config->params.bit_depth,
             length = gcv_round_up (config->width + is_mirrored * cpu->lanes, GCV_VECTOR_SIZE);
  guint16 *census = is_right ? cpu->right_words : cpu->left_census;
  Comparisons list;

  list_comparisons (&list, config->params.census, pitch, direction);
  for (gint i = 0; i < rows + 2 * RADIUS_Y; i++) {
    const GcvPlane row
        = { GCV_ROW (guint8, view, gcv_clamp (top + i - RADIUS_Y, 0, config->height - 1)), 0 };
    gint16 *to = scratch.samples + (gsize) i * pitch;

    if (is_mirrored)
      copy_row (to, length + 2 * RADIUS_X, row, config->width, depth,
          gcv_sgm_mirrored_column (config, -RADIUS_X), -1);
    else
      copy_row (to, length + 2 * RADIUS_X, row, config->width, depth, -RADIUS_X, 1);
  }

  for (gint i = 0; i < rows; i++) {
    const gint16 *samples = scratch.samples + (gsize) (i + RADIUS_Y) * pitch + RADIUS_X;
    guint16 *words = is_mirrored ? scratch.words : census + (gsize) (top + i) * pitch * cpu->words;

    if (config->params.census == GCV_CENSUS_GRADIENT)
      code_gradients (words, samples, length, pitch, direction, depth);
    compare_row (cpu, &list, samples, length, words);
    if (is_mirrored)
      split_into_digits (cpu, words, length, top + i);
  }
}
