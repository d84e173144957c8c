/* Marks the gaps, and samples and fits the nodes. */
#include <stdint.h>

/* Many processors divide doubles several times as fast. The remainder mends the rounding. */
static inline int64_t
divide (int64_t dividend, int64_t divisor)
{
  const int64_t quotient = (int64_t) ((double) dividend / (double) divisor),
             remainder = dividend - quotient * divisor;

  return quotient - (dividend > 0 && remainder < 0) + (dividend < 0 && remainder > 0);
}
#define GCV_FIT_DIVIDE divide

#include "common/vector.h"
#include "picture/cpu.h"
#include "refiner/planes_cpu.h"

#define LANES GCV_LANES_32
#define RADIUS GCV_FIT_RADIUS
#define SIDE (2 * RADIUS + 1)
#define MOST_HALVINGS 16

static guint32
pack_flags (const guint8 flags[GCV_GAP_WORD_BITS])
{
  guint32 bits = 0;

  for (gint i = 0; i < GCV_GAP_WORD_BITS; i += 8) {
    guint64 eight;

    memcpy (&eight, flags + i, sizeof eight);
    bits |= (guint32) (eight * G_GUINT64_CONSTANT (0x0102040810204080) >> 56) << i;
  }
  return bits;
}

GCV_ROW_SIGNATURE (gcv_gaps_mark_row)
{
  const GcvPlanesArgs *args = &((const GcvPlanesCpu *) data)->args;
  const GcvPicture *guide = &args->frame.guide;
  const gint length = args->frame.width, top = y * GCV_GAP_WORD_BITS,
             black = guide->model == GCV_MODEL_YUV ? guide->yuv.black : 0;
  GcvGapWord *restrict columns = args->gaps[1].words + (gsize) y * length;
  guint8 flags[GCV_GAP_KINDS][GCV_MAX_SIZE + GCV_GAP_WORD_BITS];
  guint16 grays[GCV_MAX_SIZE];

  memset (columns, 0, length * sizeof *columns);
  for (gint kind = 0; kind < GCV_GAP_KINDS; kind++)
    memset (flags[kind] + length, 0, GCV_GAP_WORD_BITS);
  for (gint row = top; row < MIN (top + GCV_GAP_WORD_BITS, args->frame.height); row++) {
    const gint16 *matches = GCV_ROW (const gint16, args->frame.before.disparity, row);
    const gint depth = MAX (guide->bit_depth, 9), darkest = black << (depth - guide->bit_depth);

    GCV_VECTOR (gcv_read_grays) (guide, depth, 0, row, length, grays);
    for (gint x = 0; x < length; x++) {
      flags[GCV_GAP_HOLE][x] = matches[x] == GCV_DISPARITY_HOLE;
      flags[GCV_GAP_BLACK][x] = grays[x] <= darkest;
      for (gint kind = 0; kind < GCV_GAP_KINDS; kind++)
        columns[x].bits[kind] |= (guint32) flags[kind][x] << (row - top);
    }
    for (gint word = 0; word < gcv_gaps_words (&args->gaps[0]); word++)
      for (gint kind = 0; kind < GCV_GAP_KINDS; kind++)
        args->gaps[0].words[word * args->frame.height + row].bits[kind]
            = pack_flags (flags[kind] + word * GCV_GAP_WORD_BITS);
  }
}

GCV_ROW_SIGNATURE (gcv_planes_sample_row)
{
  const GcvPlanesCpu *self = data;
  const GcvRefinerFrame frame = self->args.frame;
  gint32 *restrict colors = self->colors + gcv_node_index (self, 0, y),
                   *restrict matches = self->matches + gcv_node_index (self, 0, y);
  guint32 row[GCV_MAX_SIZE];

  GCV_VECTOR (gcv_read_colors) (&frame.guide, 0, y * GCV_NODE_SPACING, frame.width, row);
  for (gint column = 0; column < width; column++) {
    const gint x = column * GCV_NODE_SPACING,
               disparity = gcv_refiner_match_at (&frame, x, y * GCV_NODE_SPACING);

    colors[column] = (gint32) row[x];
    matches[column] = disparity * 65536
        + gcv_match_weight (disparity, gcv_refiner_confidence_at (&frame, x, y * GCV_NODE_SPACING));
  }
}

/* What both passes have in common. */
typedef struct {
  const gint32 *matches;
  gssize pitch;
  GcvI32s halvings[SIDE][SIDE], likeness;
} Window;

static void
open_window (Window *restrict window, const GcvPlanesCpu *self, gint column, gint row)
{
  const gint32 *colors = self->colors + gcv_node_index (self, column, row);
  const GcvI32s own = gcv_load_i32 (colors);
  GcvI32s likeness = { 0 };

  window->matches = self->matches + gcv_node_index (self, column, row);
  window->pitch = (gssize) self->pitch * GCV_FIT_TAP_NODES;
  for (gint j = -RADIUS; j <= RADIUS; j++)
    for (gint i = -RADIUS; i <= RADIUS; i++) {
      const GcvI32s color = gcv_load_i32 (colors + j * window->pitch + i * GCV_FIT_TAP_NODES);
      const GcvI32s halvings = gcv_min_i32 (
          gcv_byte_distances (color, own) >> __builtin_ctz (GCV_FIT_COLOR_STEP),
          gcv_splat_i32 (MOST_HALVINGS));

      window->halvings[j + RADIUS][i + RADIUS] = halvings;
      likeness += gcv_shift_right (gcv_splat_i32 (GCV_FIT_UNIT), halvings);
    }
  window->likeness = likeness;
}

/* The sums of a value aint64_t a line of the window, and of it times the place and the place's square.
 * Adding up running totals gives those without a product for each tap. */
typedef struct {
  GcvI32s totals[3];
} Moments;

GCV_VECTOR_INLINE void
add_to_moments (Moments *moments, GcvI32s value)
{
  moments->totals[0] += value;
  moments->totals[1] += moments->totals[0];
  moments->totals[2] += moments->totals[1];
}

/* A value at place i is in the totals 1, n and n (n + 1) / 2 times, where n is RADIUS + 1 - i. */
GCV_VECTOR_INLINE GcvI32s
moment (const Moments *moments, gint order)
{
  const GcvI32s *totals = moments->totals;
  const gint past = RADIUS + 1;

  if (order < 2)
    return order == 0 ? totals[0] : past * totals[0] - totals[1];
  return past * past * totals[0] - (2 * past + 1) * totals[1] + 2 * totals[2];
}

static void
fit_pass (const Window *window, GcvNodePlane planes[LANES], gint tolerance)
{
  GcvI32s start = { 0 }, across = { 0 }, down = { 0 };
  Moments ones = { 0 }, zs = { 0 }, one_rows = { 0 }, i_rows = { 0 }, z_rows = { 0 };

  for (gint lane = 0; lane < LANES; lane++) {
    start[lane] = planes[lane].disparity + GCV_PLANE_SCALE / 2;
    across[lane] = planes[lane].slope_x * GCV_FIT_TAP_PIXELS;
    down[lane] = planes[lane].slope_y * GCV_FIT_TAP_PIXELS;
  }
  start -= RADIUS * (across + down);
  for (gint j = 0; j < SIDE; j++, start += down) {
    const gint32 *matches = window->matches + (j - RADIUS) * window->pitch - RADIUS * GCV_FIT_TAP_NODES;
    Moments one = { 0 }, z = { 0 };
    GcvI32s plane = start;

    for (gint i = 0; i < SIDE; i++, plane += across) {
      const GcvI32s match = gcv_load_i32 (matches + i * GCV_FIT_TAP_NODES);
      const GcvI32s distance = (match >> 16) - (plane >> GCV_PLANE_BITS),
                    nearness = gcv_max_i32 (tolerance - gcv_abs_i32 (distance), gcv_splat_i32 (0));
      const GcvI32s weight
          = gcv_shift_right (gcv_multiply_short (nearness, match), window->halvings[j][i]);

      add_to_moments (&one, weight);
      add_to_moments (&z, gcv_multiply_short (weight, distance));
    }
    for (gint order = 0; order < 3; order++) {
      ones.totals[order] += one.totals[order];
      zs.totals[order] += z.totals[order];
    }
    add_to_moments (&one_rows, moment (&one, 0));
    add_to_moments (&i_rows, moment (&one, 1));
    add_to_moments (&z_rows, moment (&z, 0));
  }

  const GcvI32s sums[] = { moment (&ones, 0), moment (&ones, 1), moment (&one_rows, 1),
    moment (&zs, 0), moment (&ones, 2), moment (&i_rows, 1), moment (&one_rows, 2), moment (&zs, 1),
    moment (&z_rows, 1) };
  for (gint lane = 0; lane < LANES; lane++)
    if (window->matches[lane] & G_MAXUINT16)
      gcv_fit_solve ((GcvFitSums){ sums[0][lane], sums[1][lane], sums[2][lane], sums[3][lane],
                         sums[4][lane], sums[5][lane], sums[6][lane], sums[7][lane], sums[8][lane],
                         window->likeness[lane] },
          &planes[lane], tolerance);
}

void
GCV_VECTOR (gcv_planes_fit_row) (gconstpointer data, gint y, gint worker)
{
  const GcvPlanesCpu *self = data;
  const gint columns = self->args.columns;
  GcvNodePlane planes[LANES];
  Window window;

  for (gint column = 0; column < columns; column += LANES) {
    const gsize node = gcv_node_index (self, column, y);

    for (gint lane = 0; lane < LANES; lane++)
      planes[lane] = (GcvNodePlane){ .color = (guint32) self->colors[node + lane],
        .disparity = (self->matches[node + lane] >> 16) * GCV_PLANE_SCALE };
    if (gcv_any_i32 (gcv_load_i32 (self->matches + node) & G_MAXUINT16)) {
      open_window (&window, self, column, y);
      fit_pass (&window, planes, GCV_FIT_FIRST_TOLERANCE);
      fit_pass (&window, planes, GCV_FIT_LAST_TOLERANCE);
    }
    memcpy (self->args.fitted + (gsize) y * columns + column, planes,
        MIN (LANES, columns - column) * sizeof *planes);
  }
}
