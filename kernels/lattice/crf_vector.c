/* gcv_crf_update() for runs of pixels, whose classes lie one after the other. The compiler
 * vectorises the loops over a whole run. */
#include "common/vector.h"
#include "lattice/pixels_cpu.h"

/* Classes in a run. It holds at least four pixels. */
#define RUN 1024
/* Smaller probabilities count as 0, lest their products become subnormal, which is slow. */
#define LEAST_LOGIT (-60.0F)

/* e^x for x <= 0, to about a float's precision: a power of two times a Taylor series. */
GCV_VECTOR_INLINE gfloat
exponential (gfloat x)
{
  const gfloat bounded = MAX (x, LEAST_LOGIT),
               doublings = GCV_ROUNDED (bounded * (gfloat) (1 / G_LN2));
  /* The first part of ln 2 is short, so its product is exact. */
  const gfloat rest
      = bounded - doublings * 0.693359375F - doublings * (gfloat) (G_LN2 - 0.693359375);
  const gint32 bits = ((gint32) doublings + 127) << 23 & -(x >= LEAST_LOGIT);
  gfloat power, series = 1 / 720.0F;

  memcpy (&power, &bits, sizeof power);
  series = series * rest + 1 / 120.0F;
  series = series * rest + 1 / 24.0F;
  series = series * rest + 1 / 6.0F;
  series = series * rest + 1 / 2.0F;
  return power * ((series * rest + 1) * rest + 1);
}

/* Writes a pixel's logits less the greatest, and returns whose that is. */
GCV_VECTOR_INLINE gint
find_logits (const GcvCrfArgs *args, gint x, gint y, gfloat *restrict logits)
{
  const gsize pixel = (gsize) y * args->width + x;
  const GcvCrfUnary unary = gcv_crf_unary (args, x, y);
  const gint classes = args->classes;
  const gfloat *first = args->terms[0].messages + pixel * classes,
               *second = args->terms[1].messages + pixel * classes;
  const gfloat weights[] = { args->terms[0].weight * args->terms[0].norms[pixel],
    args->terms[1].weight * args->terms[1].norms[pixel] };
  gfloat greatest = -INFINITY;
  gint label = 0;

  for (gint c = 0; c < classes; c++) {
    gfloat logit = unary.scores ? MIN (unary.scores[c * args->class_stride], G_MAXFLOAT)
        : c == unary.label      ? unary.own
                                : unary.other;

    if (args->has_messages)
      logit += weights[0] * first[c] + weights[1] * second[c];
    logits[c] = logit;
  }
  for (gint c = 0; c < classes; c++)
    greatest = MAX (logits[c], greatest);
  while (args->is_last && label < classes - 1 && logits[label] != greatest)
    label++;
  for (gint c = 0; c < classes; c++)
    logits[c] -= greatest;
  return label;
}

GCV_VECTOR_INLINE void
write_pixel (const GcvCrfArgs *args, gint x, gint y, const gfloat *restrict odds, gint label)
{
  const gsize pixel = (gsize) y * args->width + x;
  gfloat total = 0;

  for (gint c = 0; c < args->classes; c++)
    total += odds[c];
  for (gint term = 0; term < GCV_CRF_TERMS && !args->is_last; term++) {
    const gfloat scale = args->terms[term].norms[pixel] / total;
    gfloat *messages = args->terms[term].messages + pixel * args->classes;

    for (gint c = 0; c < args->classes; c++)
      messages[c] = scale * odds[c];
  }
  for (gint c = 0; c < args->classes && args->is_last && args->probabilities; c++)
    args->probabilities[pixel * args->pixel_stride + c * args->class_stride] = odds[c] / total;
  if (args->is_last && args->labels.data)
    gcv_set_gray (args->labels, 8, x, y,
        args->map.is_mask ? (gint) GCV_ROUNDED (G_MAXUINT8 * odds[1] / total) : label);
}

GCV_ROW_SIGNATURE (gcv_crf_update_row)
{
  const GcvCrfArgs args = *(const GcvCrfArgs *) data;
  const gint classes = args.classes, per_run = RUN / classes;
  gfloat odds[RUN] = { 0 };
  guint8 labels[RUN / 2];

  for (gint first = 0; first < width; first += per_run) {
    const gint count = MIN (per_run, width - first);

    for (gint i = 0; i < count; i++)
      labels[i] = find_logits (&args, first + i, y, odds + i * classes);
    for (gint i = 0; i < count * classes; i++)
      odds[i] = exponential (odds[i]);
    for (gint i = 0; i < count; i++)
      write_pixel (&args, first + i, y, odds + i * classes, labels[i]);
  }
}
