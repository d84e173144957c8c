/* Pictures to arrays and back. The usual formats have loops of their own, for the compiler to
 * vectorise. */
#include "common/vector.h"
#include "lattice/pixels_cpu.h"
#include "picture/cpu.h"

typedef gfloat Four __attribute__ ((vector_size (16), aligned (4), may_alias));
typedef gint32 FourInts __attribute__ ((vector_size (16)));

GCV_ROW_SIGNATURE (gcv_feature_row)
{
  const GcvFeatureArgs args = *(const GcvFeatureArgs *) data;
  const GcvFeatureRule *rule = &args.rule;
  guint32 colors[GCV_MAX_SIZE];

  if (rule->guide.colors < 3 || rule->guide.disparity.data) {
    for (gint x = 0; x < width; x++)
      gcv_feature_pixel (&args, x, y);
    return;
  }

  gfloat *restrict features = args.features + (gsize) y * width * 5;
  GCV_VECTOR (gcv_read_colors) (&rule->guide.picture, 0, y, width, colors);
  for (gint x = 0; x < width; x++, features += 5) {
    const GcvColor color = gcv_unpack_color (colors[x]);

    features[0] = (gfloat) x * rule->per_pixel;
    *(Four *) (features + 1)
        = __builtin_convertvector(((FourInts){ y, color.c[0], color.c[1], color.c[2] }), Four)
        * (Four){ rule->per_pixel, rule->per_step, rule->per_step, rule->per_step };
  }
}

/* Whether it is 8-bit RGB at its own size. */
static gboolean
is_plain (const GcvGuidedValues *values)
{
  return values->picture.model == GCV_MODEL_RGB && values->picture.width == values->target.width
      && values->picture.height == values->target.height;
}

GCV_ROW_SIGNATURE (gcv_load_values_row)
{
  const GcvValueArgs args = *(const GcvValueArgs *) data;
  gfloat *restrict values = gcv_values_of_pixel (&args, 0, y);
  guint32 colors[GCV_MAX_SIZE];

  if (!is_plain (&args.values)) {
    for (gint x = 0; x < width; x++)
      gcv_load_values_pixel (&args, x, y);
    return;
  }
  GCV_VECTOR (gcv_read_colors) (&args.values.picture, 0, y, width, colors);
  for (gint x = 0; x < width; x++)
    colors[x] |= 1 << 24;
  for (gint i = 0; i < 4 * width; i++)
    values[i] = ((const guint8 *) colors)[i];
}

GCV_ROW_SIGNATURE (gcv_store_values_row)
{
  const GcvValueArgs args = *(const GcvValueArgs *) data;
  const GcvPicture *target = &args.values.target;
  const gfloat *values = gcv_values_of_pixel (&args, 0, y);
  guint8 samples[3][GCV_MAX_SIZE];

  if (!is_plain (&args.values)) {
    for (gint x = 0; x < width; x++)
      gcv_store_values_pixel (&args, x, y);
    return;
  }
  for (gint x = 0; x < width; x++)
    for (gint c = 0; c < 3; c++)
      samples[c][x]
          = gcv_clamp ((gint) GCV_ROUNDED (values[4 * x + c] / values[4 * x + 3]), 0, G_MAXUINT8);
  for (gint c = 0; c < target->n_channels; c++) {
    const guint8 *from = c < 3 ? samples[c] : gcv_sample_at (&args.values.picture, 3, 0, y);
    const gint step = target->channels[c].step,
               from_step = c < 3 ? 1 : args.values.picture.channels[3].step;
    guint8 *to = gcv_sample_at (target, c, 0, y);

    for (gint x = 0; x < width; x++)
      to[x * step] = from[x * from_step];
  }
}
