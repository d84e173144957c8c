/* Reading and writing one pixel of a GcvPicture, for all backends. */
#pragma once

#include "common/inline.h"
#include "picture/picture.h"

typedef struct {
  gint c[3];
} GcvColor;

GCV_INLINE GcvColor
gcv_color (gint first, gint second, gint third)
{
  const GcvColor color = { { first, second, third } };
  return color;
}

/* With the first component in the lowest byte. */
GCV_INLINE guint32
gcv_pack_color (GcvColor color)
{
  return (guint32) (color.c[0] | color.c[1] << 8 | color.c[2] << 16);
}

GCV_INLINE GcvColor
gcv_unpack_color (guint32 packed)
{
  return gcv_color ((gint) (packed & 0xff), (gint) (packed >> 8 & 0xff), (gint) (packed >> 16));
}

GCV_INLINE guint8 *
gcv_sample_at (const GcvPicture *picture, gint index, gint x, gint y)
{
  const GcvChannel *channel = &picture->channels[index];

  return GCV_ROW (guint8, channel->plane, (picture->y + y) >> channel->shift_y)
      + (gsize) ((picture->x + x) >> channel->shift_x) * channel->step;
}

/* Whether (x, y) is the first pixel of those that share a sample. */
GCV_INLINE gboolean
gcv_starts_sample (const GcvChannel *channel, gint x, gint y)
{
  return (x & ((1 << channel->shift_x) - 1)) == 0 && (y & ((1 << channel->shift_y) - 1)) == 0;
}

GCV_INLINE gboolean
gcv_is_gray16 (const GcvPicture *picture)
{
  return picture->model == GCV_MODEL_GRAY16_LE || picture->model == GCV_MODEL_GRAY16_BE;
}

/* All 16 bits of a sample of a picture that has low bytes. */
GCV_INLINE gint
gcv_read_p010 (const guint8 *sample)
{
  return sample[0] << 8 | sample[-1];
}

/* Rounds a 16-bit @value to the 10 bits that are stored. */
GCV_INLINE void
gcv_write_p010 (guint8 *sample, gint value)
{
  const gint rounded = MIN (value + 0x20, G_MAXUINT16) & 0xffc0;

  sample[0] = (guint8) (rounded >> 8);
  sample[-1] = (guint8) rounded;
}

/* BT.601 in OpenCV's 15-bit fixed point. */
GCV_INLINE gint
gcv_luma (gint red, gint green, gint blue)
{
  return (9798 * red + 19235 * green + 3735 * blue + (1 << 14)) >> 15;
}

/* In the picture's own depth. Luma is taken as it is stored. */
GCV_INLINE gint
gcv_read_gray (const GcvPicture *picture, gint x, gint y)
{
  const guint8 *first = gcv_sample_at (picture, 0, x, y);

  switch (picture->model) {
    case GCV_MODEL_GRAY16_LE:
      return first[0] | first[1] << 8;
    case GCV_MODEL_GRAY16_BE:
      return first[0] << 8 | first[1];
    case GCV_MODEL_RGB:
      return gcv_luma (
          *first, *gcv_sample_at (picture, 1, x, y), *gcv_sample_at (picture, 2, x, y));
    default:
      return *first;
  }
}

GCV_INLINE gint
gcv_read_gray_as (const GcvPicture *picture, gint bit_depth, gint x, gint y)
{
  const gint gray = gcv_read_gray (picture, x, y), extra_bits = bit_depth - picture->bit_depth;
  const gint scaled = extra_bits >= 0 ? gray << extra_bits : gray >> -extra_bits;

  return MIN (scaled, bit_depth > 8 ? G_MAXUINT16 : G_MAXUINT8);
}

GCV_INLINE gint
gcv_matrix_row (const gint row[3], GcvColor color, gint offset)
{
  return gcv_clamp (offset
          + ((row[0] * color.c[0] + row[1] * color.c[1] + row[2] * color.c[2] + (1 << 15)) >> 16),
      0, 255);
}

/* The three channels of a colour picture. */
GCV_INLINE GcvColor
gcv_read_stored (const GcvPicture *picture, gint x, gint y)
{
  return gcv_color (*gcv_sample_at (picture, 0, x, y), *gcv_sample_at (picture, 1, x, y),
      *gcv_sample_at (picture, 2, x, y));
}

GCV_INLINE GcvColor
gcv_yuv_to_rgb (const GcvYuvMatrix *yuv, GcvColor stored)
{
  const GcvColor centred
      = gcv_color (stored.c[0] - yuv->black, stored.c[1] - 128, stored.c[2] - 128);
  return gcv_color (gcv_matrix_row (yuv->to_rgb[0], centred, 0),
      gcv_matrix_row (yuv->to_rgb[1], centred, 0), gcv_matrix_row (yuv->to_rgb[2], centred, 0));
}

GCV_INLINE GcvColor
gcv_stored_to_rgb (const GcvPicture *picture, GcvColor stored)
{
  return picture->model == GCV_MODEL_YUV ? gcv_yuv_to_rgb (&picture->yuv, stored) : stored;
}

/* As 8-bit RGB. */
GCV_INLINE GcvColor
gcv_read_color (const GcvPicture *picture, gint x, gint y)
{
  if (picture->n_channels == 1) {
    const gint gray = gcv_read_gray_as (picture, 8, x, y);
    return gcv_color (gray, gray, gray);
  }
  return gcv_stored_to_rgb (picture, gcv_read_stored (picture, x, y));
}

GCV_INLINE void
gcv_write_gray (const GcvPicture *picture, gint x, gint y, gint value)
{
  guint8 *sample = gcv_sample_at (picture, 0, x, y);

  sample[picture->model == GCV_MODEL_GRAY16_BE] = (guint8) value;
  if (gcv_is_gray16 (picture))
    sample[picture->model == GCV_MODEL_GRAY16_LE] = (guint8) (value >> 8);
}
