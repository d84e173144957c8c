/* Marks the gaps, and samples and fits the nodes. */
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
      const GcvI32s halvings
          = gcv_min_i32 (gcv_byte_distances (color, own) >> __builtin_ctz (GCV_FIT_COLOR_STEP),
              gcv_splat_i32 (MOST_HALVINGS));

      window->halvings[j + RADIUS][i + RADIUS] = halvings;
      likeness += gcv_shift_right (gcv_splat_i32 (GCV_FIT_UNIT), halvings);
    }
  window->likeness = likeness;
}

/* The sums of a value along a line of the window, and of it times the place and the place's
 * square. Adding up running totals gives those without a product for each tap. */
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

/* GcvFitSums and GcvNodePlane, with a node in each lane. */
typedef struct {
  GcvI32s one, i, j, z, ii, ij, jj, iz, jz;
} Sums;

typedef struct {
  GcvI32s disparity, slope_x, slope_y, support;
} Planes;

static Sums
sum_window (const Window *window, const Planes *planes, gint tolerance)
{
  const GcvI32s across = planes->slope_x * GCV_FIT_TAP_PIXELS,
                down = planes->slope_y * GCV_FIT_TAP_PIXELS;
  GcvI32s start = planes->disparity + GCV_PLANE_SCALE / 2;
  Moments ones = { 0 }, zs = { 0 }, one_rows = { 0 }, i_rows = { 0 }, z_rows = { 0 };

  start -= RADIUS * (across + down);
  for (gint j = 0; j < SIDE; j++, start += down) {
    const gint32 *matches
        = window->matches + (j - RADIUS) * window->pitch - RADIUS * GCV_FIT_TAP_NODES;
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

  return (Sums){ moment (&ones, 0), moment (&ones, 1), moment (&one_rows, 1), moment (&zs, 0),
    moment (&ones, 2), moment (&i_rows, 1), moment (&one_rows, 2), moment (&zs, 1),
    moment (&z_rows, 1) };
}

/* Doubles hold whole numbers under 2^53 exactly, and the whole part of their quotient is then
 * right. */
GCV_VECTOR_INLINE gdouble
divide (gdouble dividend, gdouble divisor)
{
  return (gint) (dividend / divisor);
}

/* The dividend could pass 2^53 if it were scaled first. So its whole part is taken out before. */
GCV_VECTOR_INLINE gdouble
covariance (gdouble one, gdouble u, gdouble v, gdouble uv)
{
  const gdouble dividend = one * uv - u * v, whole = divide (dividend, one * one);

  return GCV_FIT_UNIT * whole + divide (GCV_FIT_UNIT * (dividend - whole * one * one), one * one);
}

GCV_VECTOR_INLINE gint
tilt (gint slope, gdouble change, gdouble determinant)
{
  return gcv_clamp (
      slope + (gint) divide (change * GCV_PLANE_SCALE / GCV_FIT_TAP_PIXELS, determinant),
      -GCV_FIT_MAX_SLOPE, GCV_FIT_MAX_SLOPE);
}

/* gcv_fit_pass(), in a loop for the compiler to vectorise. Without any weight all sums are 0, and
 * so are the changes. */
static void
fit_pass (const Window *window, Planes *restrict planes, gint tolerance)
{
  const Sums s = sum_window (window, planes, tolerance);
  const gint unit = GCV_FIT_UNIT / tolerance, damping = GCV_FIT_DAMPING;

#pragma GCC unroll 1
  for (gint n = 0; n < LANES; n++) {
    const gdouble one = MAX (s.one[n], 1);
    const gdouble ii = covariance (one, s.i[n], s.i[n], s.ii[n]) + damping,
                  jj = covariance (one, s.j[n], s.j[n], s.jj[n]) + damping,
                  ij = covariance (one, s.i[n], s.j[n], s.ij[n]),
                  iz = covariance (one, s.i[n], s.z[n], s.iz[n]),
                  jz = covariance (one, s.j[n], s.z[n], s.jz[n]), determinant = ii * jj - ij * ij;
    const gint slope_x = tilt (planes->slope_x[n], iz * jj - jz * ij, determinant),
               slope_y = tilt (planes->slope_y[n], jz * ii - iz * ij, determinant);
    const gdouble rise = (gdouble) (slope_x - planes->slope_x[n]) * s.i[n]
        + (gdouble) (slope_y - planes->slope_y[n]) * s.j[n];

    planes->disparity[n]
        += (gint) divide (GCV_PLANE_SCALE * (gdouble) s.z[n] - GCV_FIT_TAP_PIXELS * rise, one);
    planes->slope_x[n] = slope_x;
    planes->slope_y[n] = slope_y;
    planes->support[n] = 1 + (gint) divide (s.one[n] * unit, window->likeness[n]);
  }
}

void
GCV_VECTOR (gcv_planes_fit_row) (gconstpointer data, gint y, gint worker)
{
  const GcvPlanesCpu *self = data;
  const gint columns = self->args.columns;
  Window window;

  for (gint column = 0; column < columns; column += LANES) {
    const gsize node = gcv_node_index (self, column, y);
    const GcvI32s matches = gcv_load_i32 (self->matches + node),
                  is_matched = (matches & G_MAXUINT16) != 0;
    Planes planes = { .disparity = (matches >> 16) * GCV_PLANE_SCALE };

    if (gcv_any_i32 (is_matched)) {
      open_window (&window, self, column, y);
      fit_pass (&window, &planes, GCV_FIT_FIRST_TOLERANCE);
      fit_pass (&window, &planes, GCV_FIT_LAST_TOLERANCE);
    }
    gcv_store_i32 (self->fitted.disparities + node, planes.disparity);
    gcv_store_i32 (self->fitted.slopes_x + node, planes.slope_x);
    gcv_store_i32 (self->fitted.slopes_y + node, planes.slope_y);
    gcv_store_i32 (self->fitted.supports + node, planes.support & is_matched);
  }
}
