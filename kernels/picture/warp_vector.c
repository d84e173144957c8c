/* Warps a span in three loops. Those that place and mix the taps are for the compiler to vectorise,
 * which leaves only loads for the one between. */
#include "common/vector.h"
#include "picture/cpu.h"

/* Where the 2x2 taps of each pixel are, in a picture of at least that size. */
typedef struct {
  gint count;
  gint32 lefts[GCV_SPAN], tops[GCV_SPAN];
  guint16 weights_x[GCV_SPAN], weights_y[GCV_SPAN];
  /* 0 for a pixel that is outside, else all ones. */
  guint16 masks[GCV_SPAN];
} Taps;

static gboolean
has_room_for_taps (const GcvPicture *picture)
{
  return picture->width > 1 && picture->height > 1;
}

/* At an edge both of gcv_taps() are one pixel. Here that pixel has all the weight instead. */
static void
place_taps (Taps *restrict taps, const GcvMappedPicture *from, gint x, gint y)
{
  const gint width = from->picture.width, height = from->picture.height;
  const GcvMapEntry *map = from->map + (gsize) y * width + x;

  taps->count = MIN (GCV_SPAN, width - x);
  for (gint i = 0; i < taps->count; i++) {
    const gint at_x = gcv_clamp (map[i].x, 0, (width - 1) * GCV_MAP_SCALE),
               at_y = gcv_clamp (map[i].y, 0, (height - 1) * GCV_MAP_SCALE);

    taps->lefts[i] = MIN (at_x >> GCV_MAP_BITS, width - 2);
    taps->tops[i] = MIN (at_y >> GCV_MAP_BITS, height - 2);
    taps->weights_x[i] = (guint16) (at_x - taps->lefts[i] * GCV_MAP_SCALE);
    taps->weights_y[i] = (guint16) (at_y - taps->tops[i] * GCV_MAP_SCALE);
    taps->masks[i] = map[i].x == GCV_MAP_OUTSIDE ? 0 : G_MAXUINT16;
  }
}

GCV_VECTOR_INLINE guint16
mix_rows (const Taps *taps, gint i, guint upper, guint lower)
{
  return (guint16) (((guint16) (GCV_MAP_SCALE - taps->weights_y[i]) * upper
                        + taps->weights_y[i] * lower + GCV_MAP_SCALE * GCV_MAP_SCALE / 2)
      >> 2 * GCV_MAP_BITS);
}

GCV_VECTOR_INLINE guint16
load_pair (const guint8 *first, gint step)
{
  guint16 pair;

  if (step > 1)
    return (guint16) (first[0] | first[step] << 8);
  memcpy (&pair, first, sizeof pair);
  return pair;
}

/* A channel of bytes that is not subsampled. */
GCV_VECTOR_INLINE void
warp_bytes_by (
    const Taps *taps, GcvPlane from, gint step, guint8 outside, guint8 *restrict to, gint to_step)
{
  guint16 uppers[GCV_SPAN], lowers[GCV_SPAN];

  for (gint i = 0; i < taps->count; i++) {
    const guint8 *first = GCV_ROW (const guint8, from, taps->tops[i]) + taps->lefts[i] * step;

    uppers[i] = load_pair (first, step);
    lowers[i] = load_pair (first + from.pitch, step);
  }
  for (gint i = 0; i < taps->count; i++) {
    const guint16 right = taps->weights_x[i], left = GCV_MAP_SCALE - right;
    const guint16 value
        = mix_rows (taps, i, (guint16) (left * (uppers[i] & 0xff) + right * (uppers[i] >> 8)),
            (guint16) (left * (lowers[i] & 0xff) + right * (lowers[i] >> 8)));

    uppers[i] = (guint16) ((value & taps->masks[i]) | (outside & ~taps->masks[i]));
  }
  for (gint i = 0; i < taps->count; i++)
    to[i * to_step] = (guint8) uppers[i];
}

static void
warp_bytes (
    const Taps *taps, const GcvPicture *from, gint index, guint8 outside, guint8 *to, gint to_step)
{
  const GcvChannel *channel = &from->channels[index];
  const GcvPlane plane = { gcv_sample_at (from, index, 0, 0), channel->plane.pitch };

  if (channel->step == 1 && to_step == 1)
    warp_bytes_by (taps, plane, 1, outside, to, 1);
  else
    warp_bytes_by (taps, plane, channel->step, outside, to, to_step);
}

GCV_VECTOR_INLINE void
read_taps_of (const Taps *taps, GcvPicture picture, GcvColorModel model, gint bit_depth,
    guint16 values[4][GCV_SPAN])
{
  picture.model = model;
  for (gint index = 0; index < 3; index++)
    picture.channels[index].shift_x = picture.channels[index].shift_y = 0;
  for (gint i = 0; i < taps->count; i++)
    for (gint corner = 0; corner < 4; corner++)
      values[corner][i] = (guint16) gcv_read_gray_as (
          &picture, bit_depth, taps->lefts[i] + corner % 2, taps->tops[i] + corner / 2);
}

static void
warp_grays (const Taps *taps, const GcvPicture *from, gint bit_depth, guint16 *restrict grays)
{
  guint16 values[4][GCV_SPAN];

  if (from->model == GCV_MODEL_RGB)
    read_taps_of (taps, *from, GCV_MODEL_RGB, bit_depth, values);
  else if (from->model == GCV_MODEL_GRAY16_LE)
    read_taps_of (taps, *from, GCV_MODEL_GRAY16_LE, bit_depth, values);
  else
    read_taps_of (taps, *from, from->model, bit_depth, values);
  for (gint i = 0; i < taps->count; i++) {
    const guint right = taps->weights_x[i], left = GCV_MAP_SCALE - right;

    grays[i] = taps->masks[i]
        & mix_rows (taps, i, left * values[0][i] + right * values[1][i],
            left * values[2][i] + right * values[3][i]);
  }
}

GCV_ROW_SIGNATURE (gcv_warp_gray_row)
{
  const GcvGrayArgs args = *(const GcvGrayArgs *) data;
  const GcvPicture *from = &args.from.picture;
  guint16 grays[GCV_SPAN];
  Taps taps;

  for (gint x = 0; x < width && !has_room_for_taps (from); x++)
    gcv_warp_gray_pixel (&args, x, y);
  for (gint x = 0; x < width && has_room_for_taps (from); x += GCV_SPAN) {
    place_taps (&taps, &args.from, x, y);
    if (args.bit_depth == 8 && (from->model == GCV_MODEL_GRAY8 || from->model == GCV_MODEL_YUV)) {
      warp_bytes (&taps, from, 0, 0, GCV_ROW (guint8, args.gray, y) + x, 1);
      continue;
    }
    warp_grays (&taps, from, args.bit_depth, grays);
    for (gint i = 0; i < taps.count; i++)
      gcv_set_gray (args.gray, args.bit_depth, x + i, y, grays[i]);
  }
}

static void
warp_channel (const GcvCopyArgs *args, const Taps *taps, gint index, gint x, gint y)
{
  const GcvPicture *from = &args->from.picture, *to = &args->to;
  const GcvChannel *channel = &to->channels[index];
  guint16 grays[GCV_SPAN];

  if (gcv_is_gray16 (to)) {
    warp_grays (taps, from, from->bit_depth, grays);
    for (gint i = 0; i < taps->count; i++)
      gcv_write_gray (to, x + i, y, grays[i]);
  } else if (channel->shift_x == 0 && channel->shift_y == 0) {
    warp_bytes (taps, from, index, (guint8) gcv_outside_sample (from, index, 8),
        gcv_sample_at (to, index, x, y), channel->step);
  } else if (gcv_starts_sample (channel, x, y)) {
    for (gint i = x; i < x + taps->count; i += 1 << channel->shift_x)
      *gcv_sample_at (to, index, i, y) = gcv_warped_sample (&args->from, index, 8, i, y);
  }
}

GCV_ROW_SIGNATURE (gcv_warp_row)
{
  const GcvCopyArgs args = *(const GcvCopyArgs *) data;
  Taps taps;

  for (gint x = 0; x < width && !has_room_for_taps (&args.to); x++)
    gcv_warp_pixel (&args, x, y);
  for (gint x = 0; x < width && has_room_for_taps (&args.to); x += GCV_SPAN) {
    place_taps (&taps, &args.from, x, y);
    for (gint index = 0; index < args.to.n_channels; index++)
      warp_channel (&args, &taps, index, x, y);
  }
}
