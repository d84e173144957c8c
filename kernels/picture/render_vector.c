/* Draws a span by the rules of render_pixel.h, and then stores it. Each drawing has loops of its
 * own, for the compiler to vectorise. */
#include "common/vector.h"
#include "picture/cpu.h"
#include "picture/render_pixel.h"

GCV_VECTOR_INLINE void
draw_colors_as (
    GcvRendering self, GcvDrawing drawing, gint x, gint y, gint count, guint32 *restrict colors)
{
  self.drawing = drawing;
  for (gint i = 0; i < count; i++)
    colors[i] = gcv_pack_color (gcv_rendered_color (&self, x + i, y));
}

/* gcv_place_in_range(), with a division that vectors have. */
GCV_VECTOR_INLINE gint
place_in_range (gint lowest, gint range, gint disparity, gint steps)
{
  return MIN (
      (gint) ((gdouble) (gcv_clamp (disparity - lowest, 0, range) * steps) / range), steps - 1);
}

static void
draw_heat (const GcvRendering *self, gint x, gint y, gint count, guint32 *restrict colors)
{
  const gint16 *disparities = GCV_ROW (const gint16, self->values, y) + x;
  const gint lowest = self->min_disparity * GCV_DISPARITY_SCALE,
             range = self->num_disparities * GCV_DISPARITY_SCALE;

  for (gint i = 0; i < count; i++)
    colors[i] = gcv_pack_color (
                    gcv_heat_at (place_in_range (lowest, range, disparities[i], GCV_HEAT_STEPS)))
        & -(guint32) (disparities[i] != GCV_DISPARITY_HOLE);
}

/* These two show the view wherever they have nothing to draw. */
static void
draw_over_view (const GcvRendering *self, gint x, gint y, gint count, guint32 *restrict colors)
{
  const guint32 *numbers = GCV_ROW (const guint32, self->values, y) + x,
                *below
      = GCV_ROW (const guint32, self->values, MIN (y + 1, self->target.height - 1)) + x;
  const gint last = count - 1;

  GCV_VECTOR (gcv_read_colors) (&self->views->picture, x, y, count, colors);
  if (self->drawing == GCV_DRAW_BOUNDARIES) {
    for (gint i = 0; i < last; i++)
      colors[i] = ((numbers[i] ^ numbers[i + 1]) | (numbers[i] ^ below[i])) != 0
          ? gcv_pack_color (gcv_boundary_color ())
          : colors[i];
    colors[last] = gcv_pack_color (gcv_rendered_color (self, x + last, y));
    return;
  }
  for (gint i = 0; i < count; i++)
    if (numbers[i] > 0)
      colors[i] = gcv_pack_color (gcv_level_color (numbers[i] - 1));
}

static void
draw_overlay (const GcvRendering *self, gint x, gint y, gint count, guint32 *restrict colors)
{
  const guint32 *marks = GCV_ROW (const guint32, self->values, y) + x;
  const gint in_view = gcv_clamp (self->views->picture.width - x, 0, count);

  if (in_view > 0)
    GCV_VECTOR (gcv_read_colors) (&self->views->picture, x, y, in_view, colors);
  memset (colors + in_view, 0, (count - in_view) * sizeof *colors);
  for (gint i = 0; i < count; i++)
    colors[i] = marks[i] > 0 ? marks[i] & 0xffffff : colors[i];
}

static void
draw_colors (const GcvRendering *self, gint x, gint y, gint count, guint32 *colors)
{
  if (self->drawing == GCV_DRAW_HEATMAP)
    draw_heat (self, x, y, count, colors);
  else if (self->drawing == GCV_DRAW_REGIONS)
    draw_colors_as (*self, GCV_DRAW_REGIONS, x, y, count, colors);
  else if (self->drawing == GCV_DRAW_PALETTE)
    draw_colors_as (*self, GCV_DRAW_PALETTE, x, y, count, colors);
  else if (self->drawing == GCV_DRAW_RECTIFIED)
    draw_colors_as (*self, GCV_DRAW_RECTIFIED, x, y, count, colors);
  else if (self->drawing == GCV_DRAW_OVERLAY)
    draw_overlay (self, x, y, count, colors);
  else
    draw_over_view (self, x, y, count, colors);
}

static void
store_rgb (const GcvPicture *target, gint x, gint y, gint count, guint32 *restrict colors)
{
  const guint8 *channels[4];
  guint8 *first = gcv_sample_at (target, 0, x, y);
  gint shifts[4];

  for (gint i = 0; i < 4; i++) {
    channels[i] = gcv_sample_at (target, i, x, y);
    first = MIN (first, (guint8 *) channels[i]);
  }
  for (gint i = 0; i < 4; i++)
    shifts[i] = 8 * (gint) (channels[i] - first);
  for (gint i = 0; i < count; i++)
    colors[i] = (colors[i] & 0xff) << shifts[0] | (colors[i] >> 8 & 0xff) << shifts[1]
        | colors[i] >> 16 << shifts[2] | 0xffU << shifts[3];
  memcpy (first, colors, count * sizeof *colors);
}

static void
store_channel (
    const GcvPicture *target, gint index, gint x, gint y, gint count, const guint32 *colors)
{
  const GcvYuvMatrix matrix = target->yuv;
  const gint step = target->channels[index].step, offset = index == 0 ? matrix.black : 128;
  guint8 *to = gcv_sample_at (target, index, x, y), samples[GCV_SPAN];

  for (gint i = 0; i < count; i++)
    samples[i] = gcv_matrix_row (matrix.to_yuv[index], gcv_unpack_color (colors[i]), offset);
  for (gint i = 0; i < count && step > 1; i++)
    to[i * step] = samples[i];
  if (step == 1)
    memcpy (to, samples, count);
}

/* Rows that share chroma are drawn together, when the first one's turn comes. */
static void
draw_yuv (const GcvRendering *self, gint x, gint y, gint count)
{
  const GcvPicture *target = &self->target;
  guint32 rows[2][GCV_SPAN + 1], means[GCV_SPAN / 2];

  for (gint i = 0; i < 2; i++) {
    const gint row = MIN (y + i, target->height - 1);

    draw_colors (self, x, row, count, rows[i]);
    store_channel (target, 0, x, row, count, rows[i]);
    rows[i][count] = rows[i][count - 1];
  }
  for (gint i = 0; i < (count + 1) / 2; i++) {
    const guint32 corners[4]
        = { rows[0][2 * i], rows[0][2 * i + 1], rows[1][2 * i], rows[1][2 * i + 1] };
    guint32 red_and_blue = 0x020002, green = 0x0200;

    for (gint corner = 0; corner < 4; corner++) {
      red_and_blue += corners[corner] & 0xff00ff;
      green += corners[corner] & 0xff00;
    }
    means[i] = (red_and_blue / 4 & 0xff00ff) | (green / 4 & 0xff00);
  }
  for (gint index = 1; index < 3; index++)
    store_channel (target, index, x, y, (count + 1) / 2, means);
}

GCV_VECTOR_INLINE void
draw_values_as (
    GcvRendering self, GcvDrawing drawing, gint x, gint y, gint count, guint16 *restrict values)
{
  self.drawing = drawing;
  for (gint i = 0; i < count; i++)
    values[i] = (guint16) gcv_rendered_value (&self, x + i, y);
}

static void
draw_gray (const GcvRendering *self, gint x, gint y, gint count)
{
  guint8 *restrict to = gcv_sample_at (&self->target, 0, x, y);
  guint16 values[GCV_SPAN];

  if (self->drawing == GCV_DRAW_DISPARITY)
    draw_values_as (*self, GCV_DRAW_DISPARITY, x, y, count, values);
  else if (self->drawing == GCV_DRAW_DEPTH)
    draw_values_as (*self, GCV_DRAW_DEPTH, x, y, count, values);
  else
    draw_values_as (*self, self->drawing, x, y, count, values);

  for (gint i = 0; i < count && self->target.model == GCV_MODEL_GRAY16_BE; i++)
    values[i] = (guint16) (values[i] << 8 | values[i] >> 8);
  if (gcv_is_gray16 (&self->target))
    memcpy (to, values, count * sizeof *values);
  else
    for (gint i = 0; i < count; i++)
      to[i] = (guint8) values[i];
}

GCV_ROW_SIGNATURE (gcv_render_row)
{
  const GcvRendering *self = data;
  guint32 colors[GCV_SPAN];

  for (gint x = 0; x < width; x += GCV_SPAN) {
    const gint count = MIN (GCV_SPAN, width - x);

    if (self->target.model == GCV_MODEL_RGB) {
      draw_colors (self, x, y, count, colors);
      store_rgb (&self->target, x, y, count, colors);
    } else if (self->target.model != GCV_MODEL_YUV) {
      draw_gray (self, x, y, count);
    } else if (y % 2 == 0) {
      draw_yuv (self, x, y, count);
    }
  }
}
