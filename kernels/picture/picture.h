/* A picture in any supported pixel format, on any backend, and conversions of it. */
#pragma once

#include <gcv/types.h>

G_BEGIN_DECLS

typedef enum {
  GCV_MODEL_GRAY8,
  GCV_MODEL_GRAY16_LE,
  GCV_MODEL_GRAY16_BE,
  GCV_MODEL_YUV,
  GCV_MODEL_RGB,
} GcvColorModel;

typedef struct {
  GcvPlane plane;
  /* Bytes between samples, and the subsampling as powers of two. */
  gint step, shift_x, shift_y;
} GcvChannel;

/* Between RGB and YUV, in 1/65536. */
typedef struct {
  gint to_yuv[3][3], to_rgb[3][3];
  gint black;
} GcvYuvMatrix;

typedef struct {
  GcvColorModel model;
  /* The picture's place in its channels. */
  gint x, y, width, height;
  /* The low bits in use. */
  gint bit_depth;
  /* For P010. Its channels point at the high byte of each sample, so that it reads as 8-bit YUV at
   * no cost to other formats. What keeps all 10 bits finds the rest in the byte before. */
  gboolean has_low_bytes;
  /* Grey; Y, U, V; or R, G, B and perhaps alpha or padding. */
  gint n_channels;
  GcvChannel channels[4];
  GcvYuvMatrix yuv;
} GcvPicture;

typedef struct GcvMapEntry GcvMapEntry;

/* A picture as it looks through a map of its size, or as it is if that is NULL. */
typedef struct {
  GcvPicture picture;
  const GcvMapEntry *map;
} GcvMappedPicture;

void gcv_yuv_matrix_init (GcvYuvMatrix *matrix, gdouble kr, gdouble kb, gboolean full_range);

/* Describes a caller's plane of 8-bit grey, RGB or RGBx, by its bytes per pixel. */
gboolean gcv_picture_wrap (
    GcvPicture *picture, GcvPlane plane, gint width, gint height, gint channels, GError **error);

/* The same for a format that gcv_check_format() takes. Errors call the plane @name. */
gboolean gcv_picture_wrap_full (GcvPicture *picture, const gchar *name, GcvPlane plane, gint width,
    gint height, gint channels, gint bit_depth, GError **error);

/* Finds the picture's grey values where they already form a plane of that depth. */
gboolean gcv_picture_as_gray (const GcvPicture *picture, gint bit_depth, GcvPlane *gray);

gboolean gcv_picture_to_gray (GcvBackend backend, const GcvMappedPicture *from, gint bit_depth,
    GcvPlane gray, GcvStream stream, GError **error);

/* Between pictures of one format and size. @to starts at (0, 0). */
gboolean gcv_picture_copy (GcvBackend backend, const GcvMappedPicture *from, const GcvPicture *to,
    GcvStream stream, GError **error);

G_END_DECLS
