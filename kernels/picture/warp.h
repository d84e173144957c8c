/* Reading a picture through a map, with bilinear interpolation, for all backends. */
#pragma once

#include "picture/pixels.h"

#define GCV_MAP_BITS 8
#define GCV_MAP_SCALE (1 << GCV_MAP_BITS)
#define GCV_MAP_OUTSIDE G_MININT32

/* Where a pixel comes from, in 1/GCV_MAP_SCALE of a pixel. */
struct __attribute__ ((aligned (8))) GcvMapEntry {
  gint32 x, y;
};

/* The two samples around a place on a line, and the weight of the second. */
typedef struct {
  gint first, second;
  guint weight;
} GcvTaps;

/* The taps are pixels of a picture that starts at @origin in a channel subsampled by @shift. */
GCV_INLINE GcvTaps
gcv_taps (gint place, gint origin, gint length, gint shift)
{
  const gint half = GCV_MAP_SCALE / 2;
  const gint scaled = ((place + origin * GCV_MAP_SCALE + half) >> shift) - half;
  const gint first = (scaled >> GCV_MAP_BITS) * (1 << shift) - origin;
  const GcvTaps taps = { gcv_clamp (first, 0, length - 1),
    gcv_clamp (first + (1 << shift), 0, length - 1), (guint) scaled % GCV_MAP_SCALE };

  return taps;
}

/* Channel @index, or for -1 the grey value, at @bit_depth. For a channel that is a constant: 8, or
 * 16 if the picture has low bytes. */
GCV_INLINE guint
gcv_tap (const GcvPicture *picture, gint index, gint bit_depth, gint x, gint y)
{
  if (index < 0)
    return gcv_read_gray_as (picture, bit_depth, x, y);

  const guint8 *sample = gcv_sample_at (picture, index, x, y);
  return bit_depth > 8 ? gcv_read_p010 (sample) : *sample;
}

GCV_INLINE gint
gcv_interpolate (const GcvPicture *picture, gint index, gint bit_depth, GcvMapEntry at)
{
  const GcvChannel *channel = &picture->channels[MAX (index, 0)];
  const GcvTaps x = gcv_taps (at.x, picture->x, picture->width, channel->shift_x),
                y = gcv_taps (at.y, picture->y, picture->height, channel->shift_y);
  const guint upper
      = (GCV_MAP_SCALE - x.weight) * gcv_tap (picture, index, bit_depth, x.first, y.first)
      + x.weight * gcv_tap (picture, index, bit_depth, x.second, y.first);
  const guint lower
      = (GCV_MAP_SCALE - x.weight) * gcv_tap (picture, index, bit_depth, x.first, y.second)
      + x.weight * gcv_tap (picture, index, bit_depth, x.second, y.second);

  return (gint) (((GCV_MAP_SCALE - y.weight) * upper + y.weight * lower
                     + GCV_MAP_SCALE * GCV_MAP_SCALE / 2)
      >> 2 * GCV_MAP_BITS);
}

GCV_INLINE GcvMapEntry
gcv_map_entry (const GcvMappedPicture *mapped, gint x, gint y)
{
  return mapped->map[y * mapped->picture.width + x];
}

GCV_INLINE gint
gcv_warped_gray (const GcvMappedPicture *mapped, gint bit_depth, gint x, gint y)
{
  const GcvMapEntry at = gcv_map_entry (mapped, x, y);

  return at.x == GCV_MAP_OUTSIDE ? 0 : gcv_interpolate (&mapped->picture, -1, bit_depth, at);
}

/* What lies outside is opaque black. */
GCV_INLINE gint
gcv_outside_sample (const GcvPicture *picture, gint index, gint bit_depth)
{
  if (picture->model == GCV_MODEL_YUV)
    return (index == 0 ? picture->yuv.black : 128) << (bit_depth - 8);
  return index == 3 ? 255 : 0;
}

/* The sample of a colour channel that starts at (x, y). */
GCV_INLINE gint
gcv_warped_sample (const GcvMappedPicture *mapped, gint index, gint bit_depth, gint x, gint y)
{
  const GcvPicture *picture = &mapped->picture;
  const GcvChannel *channel = &picture->channels[index];
  const GcvMapEntry first = gcv_map_entry (mapped, x, y),
                    last
      = gcv_map_entry (mapped, MIN (x + (1 << channel->shift_x), picture->width) - 1,
          MIN (y + (1 << channel->shift_y), picture->height) - 1);

  if (first.x != GCV_MAP_OUTSIDE && last.x != GCV_MAP_OUTSIDE) {
    const GcvMapEntry middle = { (first.x + last.x) / 2, (first.y + last.y) / 2 };
    return gcv_interpolate (picture, index, bit_depth, middle);
  }
  return gcv_outside_sample (picture, index, bit_depth);
}

/* As 8-bit RGB, with or without a map. */
GCV_INLINE GcvColor
gcv_mapped_color (const GcvMappedPicture *mapped, gint x, gint y)
{
  const GcvPicture *picture = &mapped->picture;
  GcvColor color = gcv_color (0, 0, 0);

  if (!mapped->map)
    return gcv_read_color (picture, x, y);

  const GcvMapEntry at = gcv_map_entry (mapped, x, y);
  if (at.x == GCV_MAP_OUTSIDE)
    return color;
  for (gint i = 0; i < 3; i++)
    color.c[i] = gcv_interpolate (picture, picture->n_channels == 1 ? -1 : i, 8, at);
  return gcv_stored_to_rgb (picture, color);
}
