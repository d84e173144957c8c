/* Fills and settles the nodes, and picks the pixels' disparities. */
#include "common/vector.h"
#include "picture/cpu.h"
#include "refiner/planes_cpu.h"

#define LANES GCV_LANES_32

typedef struct {
  GcvI32s disparity, weight;
} Votes;

/* Of the nodes from @node on, for the pixels of @color that are (@dx, @dy) from them. */
GCV_VECTOR_INLINE Votes
votes_of (const GcvPlanesCpu *self, const GcvPlaneArrays *planes, gsize node, gint dx, gint dy,
    GcvI32s color)
{
  const GcvI32s halvings
      = gcv_min_i32 (gcv_byte_distances (gcv_load_i32 (self->colors + node), color)
              >> __builtin_ctz (GCV_VOTE_COLOR_STEP),
          gcv_splat_i32 (GCV_VOTE_MOST_HALVINGS));
  const GcvI32s disparity = gcv_load_i32 (planes->disparities + node)
      + gcv_load_i32 (planes->slopes_x + node) * dx + gcv_load_i32 (planes->slopes_y + node) * dy;

  return (Votes){ (disparity + GCV_PLANE_SCALE / 2) >> GCV_PLANE_BITS,
    gcv_shift_right (gcv_load_i32 (planes->supports + node) << GCV_VOTE_MOST_HALVINGS, halvings) };
}

/* The weight that gcv_vote_percentile() needs at or below a disparity. It is at least 1. */
GCV_VECTOR_INLINE GcvI32s
find_quorum (const Votes *votes, gint count)
{
  GcvI32s total = { 0 };

  for (gint i = 0; i < count; i++)
    total += votes[i].weight;
  return gcv_max_i32 ((GCV_VOTE_PERCENTILE * total + 99) / 100, gcv_splat_i32 (1));
}

GCV_VECTOR_INLINE GcvI32s
lacks_quorum (const Votes *votes, gint count, GcvI32s quorum, GcvI32s disparity)
{
  for (gint i = 0; i < count; i++)
    quorum -= votes[i].weight & ~(votes[i].disparity > disparity);
  return quorum > 0;
}

GCV_VECTOR_INLINE GcvI32s
find_percentile (const Votes *votes, gint count, GcvI32s quorum)
{
  GcvI32s least = gcv_splat_i32 (G_MAXINT);

  for (gint i = 0; i < count; i++)
    least = gcv_select_i32 (lacks_quorum (votes, count, quorum, votes[i].disparity), least,
        gcv_min_i32 (least, votes[i].disparity));
  return least;
}

/* gcv_planes_cast_ray() for the nodes that are @searching. The margin stands for what is outside.
 */
GCV_VECTOR_INLINE Votes
cast_ray (const GcvPlanesCpu *self, gint column, gint row, GcvI32s searching, gint dx, gint dy)
{
  const GcvI32s color = gcv_load_i32 (self->colors + gcv_node_index (self, column, row));
  GcvI32s disparity = { 0 }, weight = { 0 }, probes = gcv_splat_i32 (1);

  for (gint t = 1, probe = 1; column + t * dx > -LANES
       && gcv_planes_has_node (&self->args, MAX (column + t * dx, 0), row + t * dy)
       && gcv_any_i32 (searching);
       t += 1 + t / 4, probe++) {
    const gsize node = gcv_node_index (self, column + t * dx, row + t * dy);
    const GcvI32s meets
        = searching & (gcv_load_i32 (self->fitted.supports + node) >= GCV_FILL_LEAST_SUPPORT);

    if (!gcv_any_i32 (meets))
      continue;

    const Votes votes = votes_of (self, &self->fitted, node,
        gcv_clamp (-t * dx * GCV_NODE_SPACING, -GCV_FILL_SLOPE_REACH, GCV_FILL_SLOPE_REACH),
        gcv_clamp (-t * dy * GCV_NODE_SPACING, -GCV_FILL_SLOPE_REACH, GCV_FILL_SLOPE_REACH), color);
    disparity |= meets & votes.disparity;
    weight |= meets & votes.weight;
    probes += meets & (probe - 1);
    searching &= ~meets;
  }
  return (Votes){ disparity,
    __builtin_convertvector(__builtin_convertvector(weight + probes - 1, GcvFloats)
            / __builtin_convertvector(probes, GcvFloats),
        GcvI32s) };
}

void
GCV_VECTOR (gcv_planes_fill_row) (gconstpointer data, gint y, gint worker)
{
  const GcvPlanesCpu self = *(const GcvPlanesCpu *) data;
  const GcvPlaneArrays *from = &self.fitted, *to = &self.filled;
  Votes votes[GCV_FILL_RAYS];

  for (gint column = 0; column < self.args.columns; column += LANES) {
    const gsize node = gcv_node_index (&self, column, y);
    const GcvI32s support = gcv_load_i32 (from->supports + node),
                  is_hole
        = (support == 0) & (gcv_load_i32 (self.colors + node) != GCV_MARGIN_COLOR);
    GcvI32s chosen = { 0 }, is_filled = { 0 };

    if (gcv_any_i32 (is_hole)) {
      for (gint ray = 0; ray < GCV_FILL_RAYS; ray++)
        votes[ray]
            = cast_ray (&self, column, y, is_hole, gcv_ray_step (ray, 0), gcv_ray_step (ray, 1));
      chosen = find_percentile (votes, GCV_FILL_RAYS, find_quorum (votes, GCV_FILL_RAYS));
      is_filled = chosen != G_MAXINT;
    }
    gcv_store_i32 (to->disparities + node,
        gcv_select_i32 (is_filled, (chosen & is_filled) * GCV_PLANE_SCALE,
            gcv_load_i32 (from->disparities + node)));
    gcv_store_i32 (to->slopes_x + node, ~is_hole & gcv_load_i32 (from->slopes_x + node));
    gcv_store_i32 (to->slopes_y + node, ~is_hole & gcv_load_i32 (from->slopes_y + node));
    gcv_store_i32 (to->supports + node, support | (is_filled & GCV_FILL_SUPPORT));
  }
}

GCV_VECTOR_INLINE gsize
settle_voter (const GcvPlanesCpu *self, gsize node, gint index)
{
  return node - (gssize) (index / GCV_SETTLE_SIDE - GCV_SETTLE_REACH) * self->pitch
      - (index % GCV_SETTLE_SIDE - GCV_SETTLE_REACH);
}

/* The votes of most nodes have their percentile near the node's own, which two counts show. */
void
GCV_VECTOR (gcv_planes_settle_row) (gconstpointer data, gint y, gint worker)
{
  const GcvPlanesCpu self = *(const GcvPlanesCpu *) data;
  const gint width = self.args.columns;
  const GcvPlaneArrays *from = &self.filled, *to = &self.settled;
  Votes votes[GCV_SETTLE_VOTES];

  for (gint column = 0; column < width; column += LANES) {
    const gsize node = gcv_node_index (&self, column, y);
    const GcvI32s color = gcv_load_i32 (self.colors + node),
                  support = gcv_load_i32 (from->supports + node);

#pragma GCC unroll 25
    for (gint i = 0; i < GCV_SETTLE_VOTES; i++)
      votes[i] = votes_of (&self, from, settle_voter (&self, node, i),
          (i % GCV_SETTLE_SIDE - GCV_SETTLE_REACH) * GCV_NODE_SPACING,
          (i / GCV_SETTLE_SIDE - GCV_SETTLE_REACH) * GCV_NODE_SPACING, color);

    const GcvI32s own = votes[GCV_SETTLE_VOTES / 2].disparity,
                  quorum = find_quorum (votes, GCV_SETTLE_VOTES);
    const GcvI32s moves = (support > 0)
        & (lacks_quorum (votes, GCV_SETTLE_VOTES, quorum, own + GCV_VOTE_TOLERANCE)
            | ~lacks_quorum (votes, GCV_SETTLE_VOTES, quorum, own - GCV_VOTE_TOLERANCE - 1));
    GcvI32s chosen = { 0 }, new_support = { 0 };

    if (gcv_any_i32 (moves)) {
      chosen = moves & find_percentile (votes, GCV_SETTLE_VOTES, quorum);
      for (gint i = 0; i < GCV_SETTLE_VOTES; i++)
        new_support = gcv_max_i32 (new_support,
            (votes[i].disparity == chosen)
                & gcv_load_i32 (from->supports + settle_voter (&self, node, i)));
    }
    gcv_store_i32 (to->disparities + node,
        gcv_select_i32 (moves, chosen * GCV_PLANE_SCALE, gcv_load_i32 (from->disparities + node)));
    gcv_store_i32 (to->slopes_x + node, ~moves & gcv_load_i32 (from->slopes_x + node));
    gcv_store_i32 (to->slopes_y + node, ~moves & gcv_load_i32 (from->slopes_y + node));
    gcv_store_i32 (to->supports + node, gcv_select_i32 (moves, new_support, support));
  }
}

/* A span of a row, with its even pixels apart from its odd ones. */
typedef struct {
  gint32 colors[2][GCV_SPAN / 2], matches[2][GCV_SPAN / 2], weights[2][GCV_SPAN / 2];
  /* The result is low + sum / total, or none without a total. */
  gint32 lows[2][GCV_SPAN / 2], sums[2][GCV_SPAN / 2], totals[2][GCV_SPAN / 2];
} Span;

/* An odd column or row hears only the two nodes beside it. The parities are constants. */
GCV_VECTOR_INLINE void
pick_pixels (const GcvPlanesCpu *self, Span *restrict span, gsize first, gint columns, gint odd_x,
    gint odd_y)
{
  const gint across = GCV_PICK_SIDE - odd_x, count = across * (GCV_PICK_SIDE - odd_y) + 1;

  for (gint at = 0; at < columns; at += LANES) {
    const GcvI32s color = gcv_load_i32 (span->colors[odd_x] + at);
    GcvI32s sum = { 0 }, total = { 0 };
    Votes votes[GCV_PICK_VOTES];

#pragma GCC unroll 9
    for (gint i = 0; i < count - 1; i++) {
      const gint right = 1 - i % across, down = 1 - i / across;

      votes[i] = votes_of (self, &self->settled, first + at + (gssize) down * self->pitch + right,
          odd_x - right * GCV_NODE_SPACING, odd_y - down * GCV_NODE_SPACING, color);
    }
    votes[count - 1] = (Votes){ gcv_load_i32 (span->matches[odd_x] + at),
      gcv_load_i32 (span->weights[odd_x] + at) };

    const GcvI32s picked = gcv_min_i32 (
        find_percentile (votes, count, find_quorum (votes, count)), gcv_splat_i32 (G_MAXINT / 2));
    for (gint i = 0; i < count; i++) {
      const GcvI32s distance = votes[i].disparity - picked,
                    weight = votes[i].weight & ~(gcv_abs_i32 (distance) > GCV_VOTE_TOLERANCE);

      sum += weight * ((distance + GCV_VOTE_TOLERANCE) & 0xff);
      total += weight;
    }
    gcv_store_i32 (span->lows[odd_x] + at, picked - GCV_VOTE_TOLERANCE);
    gcv_store_i32 (span->sums[odd_x] + at, sum + (total >> 1));
    gcv_store_i32 (span->totals[odd_x] + at, total);
  }
}

static void
read_span (const GcvRefinerFrame *frame, Span *restrict span, gint x, gint y, gint count)
{
  guint32 colors[GCV_SPAN] = { 0 };
  gint16 matches[GCV_SPAN] = { 0 };
  guint8 confidences[GCV_SPAN] = { 0 };

  GCV_VECTOR (gcv_read_colors) (&frame->guide, x, y, count, colors);
  memcpy (matches, GCV_ROW (gint16, frame->before.disparity, y) + x, count * sizeof *matches);
  memcpy (confidences, GCV_ROW (guint8, frame->before.confidence, y) + x, count);
  for (gint i = 0; i < GCV_SPAN / 2; i++)
    for (gint odd = 0; odd < 2; odd++) {
      span->colors[odd][i] = (gint32) colors[2 * i + odd];
      span->matches[odd][i] = matches[2 * i + odd];
      span->weights[odd][i] = gcv_match_weight (matches[2 * i + odd], confidences[2 * i + odd])
          << GCV_VOTE_MOST_HALVINGS;
    }
}

static void
write_span (const GcvPlanesArgs *args, const Span *span, gint x, gint y, gint count)
{
  const GcvRefinerFrame frame = args->frame;
  gint32 results[GCV_SPAN] = { 0 };

  for (gint i = 0; i < (count + 1) / 2; i++)
    for (gint odd = 0; odd < 2; odd++) {
      const gint total = span->totals[odd][i];
      const gint mean
          = gcv_clamp (span->lows[odd][i] + (gint) ((gdouble) span->sums[odd][i] / MAX (total, 1)),
              frame.params.min_disparity * GCV_DISPARITY_SCALE,
              frame.params.max_disparity * GCV_DISPARITY_SCALE),
          is_hole = -(total == 0);

      results[2 * i + odd] = (mean & ~is_hole) | (GCV_DISPARITY_HOLE & is_hole);
    }
  for (gint i = 0; i < count; i++)
    if (gcv_refiner_match_at (&frame, x + i, y) == GCV_DISPARITY_HOLE
        && gcv_gaps_stays_hole (args->gaps, frame.params.max_fill, x + i, y))
      results[i] = GCV_DISPARITY_HOLE;
  for (gint i = 0; i < count; i++)
    gcv_refiner_write (&frame, x + i, y, results[i]);
}

void
GCV_VECTOR (gcv_planes_pick_row) (gconstpointer data, gint y, gint worker)
{
  const GcvPlanesCpu self = *(const GcvPlanesCpu *) data;
  const gint width = self.args.frame.width;
  Span span;

  G_STATIC_ASSERT (GCV_NODE_SPACING == 2 && GCV_PICK_REACH == 2);
  for (gint x = 0; x < width; x += GCV_SPAN) {
    const gint count = MIN (GCV_SPAN, width - x), columns = (count + 1) / 2;
    const gsize first = gcv_node_index (&self, x / 2, y / 2);

    read_span (&self.args.frame, &span, x, y, count);
    if (y % 2 == 0) {
      pick_pixels (&self, &span, first, columns, 0, 0);
      pick_pixels (&self, &span, first, columns, 1, 0);
    } else {
      pick_pixels (&self, &span, first, columns, 0, 1);
      pick_pixels (&self, &span, first, columns, 1, 1);
    }
    write_span (&self.args, &span, x, y, count);
  }
}
