#include "picture/picture.h"

#include <math.h>

#include "common/check.h"
#include "common/engine.h"
#include "common/trace.h"
#include "picture/cpu.h"

#define NATIVE_GRAY16 (G_BYTE_ORDER == G_LITTLE_ENDIAN ? GCV_MODEL_GRAY16_LE : GCV_MODEL_GRAY16_BE)

GCV_PIXEL_FUNCTION (GrayFunction, GcvGrayArgs);
GCV_PIXEL_FUNCTION (CopyFunction, GcvCopyArgs);

typedef struct {
  GrayFunction gray, warp_gray;
  CopyFunction copy, warp, copy_p010;
} Functions;

static const Functions reference_functions = { gcv_gray_pixel_loop, gcv_warp_gray_pixel_loop,
  gcv_copy_pixel_loop, gcv_warp_pixel_loop, gcv_copy_p010_pixel_loop };
static const Functions cpu_functions = { gcv_gray_row_threads, gcv_warp_gray_row_threads,
  gcv_copy_row_threads, gcv_warp_row_threads, gcv_copy_p010_pixel_threads };
#if GCV_HAVE_CUDA
static const Functions cuda_functions = { gcv_gray_pixel_launch, gcv_warp_gray_pixel_launch,
  gcv_copy_pixel_launch, gcv_warp_pixel_launch, gcv_copy_p010_pixel_launch };
#endif

static const Functions *
functions_for (GcvBackend backend)
{
  return GCV_CHOOSE_FUNCTIONS (backend, cuda_functions, cpu_functions, reference_functions);
}

void
gcv_yuv_matrix_init (GcvYuvMatrix *matrix, gdouble kr, gdouble kb, gboolean full_range)
{
  const gdouble kg = 1 - kr - kb;
  const gdouble luma = full_range ? 1 : 219 / 255.0, chroma = full_range ? 1 : 224 / 255.0;
  const gdouble u = chroma / (2 * (1 - kb)), v = chroma / (2 * (1 - kr));
  const gdouble to_yuv[3][3] = {
    { luma * kr, luma * kg, luma * kb },
    { -u * kr, -u * kg, u * (1 - kb) },
    { v * (1 - kr), -v * kg, -v * kb },
  };

  const gdouble to_rgb[3][3] = {
    { 1 / luma, 0, 1 / v },
    { 1 / luma, -kb / (kg * u), -kr / (kg * v) },
    { 1 / luma, 1 / u, 0 },
  };

  for (gint row = 0; row < 3; row++)
    for (gint column = 0; column < 3; column++) {
      matrix->to_yuv[row][column] = (gint) lround (65536 * to_yuv[row][column]);
      matrix->to_rgb[row][column] = (gint) lround (65536 * to_rgb[row][column]);
    }
  matrix->black = full_range ? 0 : 16;
}

gboolean
gcv_picture_wrap_full (GcvPicture *picture, const gchar *name, GcvPlane plane, gint width,
    gint height, gint channels, gint bit_depth, GError **error)
{
  const gint sample_size = gcv_sample_size (bit_depth);
  const GcvColorModel gray = sample_size == 2 ? NATIVE_GRAY16 : GCV_MODEL_GRAY8;

  if (!gcv_check_plane (name, plane, width * channels, sample_size, error))
    return FALSE;

  *picture = (GcvPicture){ .model = channels == 1 ? gray : GCV_MODEL_RGB,
    .width = width,
    .height = height,
    .bit_depth = bit_depth,
    .n_channels = channels };
  for (gint i = 0; i < channels; i++)
    picture->channels[i] = (GcvChannel){ .plane = { (guint8 *) plane.data + i, plane.pitch },
      .step = channels * sample_size };
  return TRUE;
}

gboolean
gcv_picture_wrap (
    GcvPicture *picture, GcvPlane plane, gint width, gint height, gint channels, GError **error)
{
  return gcv_picture_wrap_full (picture, "picture", plane, width, height, channels, 8, error);
}

/* The picture that grey is read from: for P010, its luma as 16-bit grey. */
static GcvPicture
gray_source (const GcvPicture *picture)
{
  GcvPicture source = *picture;

  if (picture->has_low_bytes) {
    source.model = GCV_MODEL_GRAY16_LE;
    source.bit_depth = 16;
    source.has_low_bytes = FALSE;
    source.n_channels = 1;
    source.channels[0].plane.data = (guint8 *) picture->channels[0].plane.data - 1;
  }
  return source;
}

gboolean
gcv_picture_as_gray (const GcvPicture *picture, gint bit_depth, GcvPlane *gray)
{
  const GcvPicture source = gray_source (picture);
  const GcvChannel *first = &source.channels[0];
  const gint sample_size = gcv_sample_size (bit_depth);
  const gboolean is_gray = sample_size == 2
      ? source.model == NATIVE_GRAY16
      : source.model == GCV_MODEL_GRAY8 || source.model == GCV_MODEL_YUV;

  *gray = (GcvPlane){ gcv_sample_at (&source, 0, 0, 0), first->plane.pitch };
  return is_gray && source.bit_depth == bit_depth && first->step == sample_size
      && ((guintptr) gray->data | gray->pitch) % sample_size == 0;
}

gboolean
gcv_picture_to_gray (GcvBackend backend, const GcvMappedPicture *from, gint bit_depth,
    GcvPlane gray, GcvStream stream, GError **error)
{
  GCV_TRACE ("picture to gray");
  const GcvGrayArgs args = { { gray_source (&from->picture), from->map }, bit_depth, gray };

  return (from->map ? functions_for (backend)->warp_gray : functions_for (backend)->gray) (
      &args, from->picture.width, from->picture.height, stream, error);
}

gboolean
gcv_picture_copy (GcvBackend backend, const GcvMappedPicture *from, const GcvPicture *to,
    GcvStream stream, GError **error)
{
  GCV_TRACE ("picture copy");
  const GcvCopyArgs args = { *from, *to };

  if (to->has_low_bytes)
    return functions_for (backend)->copy_p010 (&args, to->width, to->height, stream, error);
  return (from->map ? functions_for (backend)->warp : functions_for (backend)->copy) (
      &args, to->width, to->height, stream, error);
}
