/* The loops here are for the compiler to vectorise, which it can once their steps are constants. */
#include "common/vector.h"
#include "picture/cpu.h"

GCV_VECTOR_INLINE void
copy_samples_by (guint8 *restrict to, gint to_step, const guint8 *from, gint from_step, gint count)
{
  for (gint i = 0; i < count; i++)
    to[i * to_step] = from[i * from_step];
}

static void
copy_samples (guint8 *to, gint to_step, const guint8 *from, gint from_step, gint count)
{
  if (to_step == 1 && from_step == 1)
    memcpy (to, from, count);
  else if (to_step == 1 && from_step == 2)
    copy_samples_by (to, 1, from, 2, count);
  else if (to_step == 1 && from_step == 3)
    copy_samples_by (to, 1, from, 3, count);
  else if (to_step == 1 && from_step == 4)
    copy_samples_by (to, 1, from, 4, count);
  else
    copy_samples_by (to, to_step, from, from_step, count);
}

/* A sample for each pixel, and so perhaps each twice. @buffer holds GCV_SPAN + 2. */
static const guint8 *
read_channel (const GcvPicture *picture, gint index, gint x, gint y, gint count, guint8 *buffer)
{
  const GcvChannel *channel = &picture->channels[index];
  const guint8 *from = gcv_sample_at (picture, index, x, y);
  const gint skipped = (picture->x + x) % 2, samples = (skipped + count + 1) / 2;
  guint8 shared[GCV_SPAN / 2 + 1];

  if (channel->shift_x == 0 && channel->step == 1)
    return from;
  if (channel->shift_x == 0) {
    copy_samples (buffer, 1, from, channel->step, count);
    return buffer;
  }
  copy_samples (shared, 1, from, channel->step, samples);
  for (gint i = 0; i < samples; i++)
    buffer[2 * i] = buffer[2 * i + 1] = shared[i];
  return buffer + skipped;
}

static void
read_gray_span (const GcvPicture *picture, gint x, gint y, gint count, guint16 *restrict grays)
{
  guint8 buffers[3][GCV_SPAN + 2];
  const guint8 *first = gcv_is_gray16 (picture)
      ? gcv_sample_at (picture, 0, x, y)
      : read_channel (picture, 0, x, y, count, buffers[0]);

  if (picture->model == GCV_MODEL_RGB) {
    const guint8 *green = read_channel (picture, 1, x, y, count, buffers[1]),
                 *blue = read_channel (picture, 2, x, y, count, buffers[2]);

    for (gint i = 0; i < count; i++)
      grays[i] = (guint16) gcv_luma (first[i], green[i], blue[i]);
  } else if (gcv_is_gray16 (picture)) {
    memcpy (grays, first, count * sizeof *grays);
    for (gint i = 0; picture->model == GCV_MODEL_GRAY16_BE && i < count; i++)
      grays[i] = (guint16) (grays[i] << 8 | grays[i] >> 8);
  } else {
    for (gint i = 0; i < count; i++)
      grays[i] = first[i];
  }
}

void
GCV_VECTOR (gcv_read_grays) (
    const GcvPicture *picture, gint bit_depth, gint x, gint y, gint count, gpointer grays)
{
  const gint up = MAX (bit_depth - picture->bit_depth, 0),
             down = MAX (picture->bit_depth - bit_depth, 0);
  guint16 span[GCV_SPAN];

  for (gint done = 0; done < count; done += GCV_SPAN) {
    const gint length = MIN (GCV_SPAN, count - done);
    guint16 *wide = (guint16 *) grays + done;
    guint8 *narrow = (guint8 *) grays + done;

    read_gray_span (picture, x + done, y, length, span);
    if (bit_depth > 8)
      for (gint i = 0; i < length; i++)
        wide[i] = (guint16) MIN ((guint) span[i] << up >> down, G_MAXUINT16);
    else
      for (gint i = 0; i < length; i++)
        narrow[i] = (guint8) MIN (span[i] >> down, G_MAXUINT8);
  }
}

static void
read_color_span (const GcvPicture *picture, gint x, gint y, gint count, guint32 *restrict colors)
{
  guint8 buffers[3][GCV_SPAN + 2];
  const guint8 *stored[3];

  if (picture->n_channels == 1) {
    GCV_VECTOR (gcv_read_grays) (picture, 8, x, y, count, buffers[0]);
    stored[0] = stored[1] = stored[2] = buffers[0];
  } else {
    for (gint i = 0; i < 3; i++)
      stored[i] = read_channel (picture, i, x, y, count, buffers[i]);
  }
  if (picture->model != GCV_MODEL_YUV) {
    for (gint i = 0; i < count; i++)
      colors[i] = gcv_pack_color (gcv_color (stored[0][i], stored[1][i], stored[2][i]));
    return;
  }

  const GcvYuvMatrix matrix = picture->yuv;
  for (gint i = 0; i < count; i++)
    colors[i] = gcv_pack_color (
        gcv_yuv_to_rgb (&matrix, gcv_color (stored[0][i], stored[1][i], stored[2][i])));
}

void
GCV_VECTOR (gcv_read_colors) (
    const GcvPicture *picture, gint x, gint y, gint count, guint32 *colors)
{
  for (gint done = 0; done < count; done += GCV_SPAN)
    read_color_span (picture, x + done, y, MIN (GCV_SPAN, count - done), colors + done);
}

GCV_ROW_SIGNATURE (gcv_gray_row)
{
  const GcvGrayArgs *args = data;

  GCV_VECTOR (gcv_read_grays)
  (&args->from.picture, args->bit_depth, 0, y, width, GCV_ROW (guint8, args->gray, y));
}

/* How many channels from @first on fill the same consecutive bytes in both pictures, or 0. Then
 * @lowest is the one that comes first in memory. */
static gint
count_packed_channels (const GcvCopyArgs *args, gint first, gint *lowest)
{
  const GcvPicture *from = &args->from.picture, *to = &args->to;
  const gint count = to->channels[first].step;
  gssize least = 0, most = 0;

  *lowest = first;
  if (gcv_is_gray16 (to))
    return 1;
  for (gint i = first; i < first + count; i++) {
    if (i >= to->n_channels || from->channels[i].step != count || to->channels[i].step != count)
      return 0;

    const gssize offset = gcv_sample_at (to, i, 0, 0) - gcv_sample_at (to, first, 0, 0);
    if (offset != gcv_sample_at (from, i, 0, 0) - gcv_sample_at (from, first, 0, 0))
      return 0;
    *lowest = offset < least ? i : *lowest;
    least = MIN (least, offset);
    most = MAX (most, offset);
  }
  return most - least < count ? count : 0;
}

GCV_ROW_SIGNATURE (gcv_copy_row)
{
  const GcvCopyArgs *args = data;
  const GcvPicture *from = &args->from.picture, *to = &args->to;

  for (gint index = 0, packed, lowest; index < to->n_channels; index += MAX (packed, 1)) {
    const GcvChannel *channel = &to->channels[index];
    const gint samples = gcv_div_up (width, 1 << channel->shift_x);

    packed = count_packed_channels (args, index, &lowest);
    if (!gcv_starts_sample (channel, 0, y))
      continue;
    if (packed > 0)
      memcpy (gcv_sample_at (to, lowest, 0, y), gcv_sample_at (from, lowest, 0, y),
          (gsize) samples * channel->step);
    else
      copy_samples (gcv_sample_at (to, index, 0, y), channel->step,
          gcv_sample_at (from, index, 0, y), from->channels[index].step, samples);
  }
}
