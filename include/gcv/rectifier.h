/* Undistorts and rectifies a stereo rig's views. */
#pragma once

#include <gcv/calibration.h>

G_BEGIN_DECLS

/**
 * GcvSide:
 * @GCV_SIDE_LEFT: the left camera
 * @GCV_SIDE_RIGHT: the right camera
 */
typedef enum {
  GCV_SIDE_LEFT,
  GCV_SIDE_RIGHT,
} GcvSide;

/**
 * GcvRectifierParams:
 * @struct_size: set by %GCV_RECTIFIER_PARAMS_INIT, so that fields can be appended
 * @channels: samples in a pixel: 1 for grey, 3 for RGB, or 4 for RGBA
 * @bit_depth: 8, or 9 to 16 for grey of 16-bit samples in host byte order
 */
typedef struct {
  guint struct_size;
  gint channels;
  gint bit_depth;
} GcvRectifierParams;

/**
 * GCV_RECTIFIER_PARAMS_INIT:
 *
 * The defaults. Start every #GcvRectifierParams from it.
 */
#define GCV_RECTIFIER_PARAMS_INIT \
  { \
    sizeof (GcvRectifierParams), 1, 8 \
  }

typedef struct _GcvRectifier GcvRectifier;

/**
 * gcv_rectifier_new: (skip)
 * @calibration: gives the views' size too. The rectifier keeps a reference to it.
 *
 * Makes a rectifier and its maps, on the same terms as gcv_sgm_new().
 */
GCV_API GcvRectifier *gcv_rectifier_new (GcvBackend backend, GcvCalibration *calibration,
    const GcvRectifierParams *params, GError **error);

/**
 * gcv_rectifier_configure: (skip)
 *
 * Changes the rectifier, on the same terms as gcv_sgm_configure(). Only another calibration object
 * allocates.
 */
GCV_API gboolean gcv_rectifier_configure (GcvRectifier *rectifier, GcvCalibration *calibration,
    const GcvRectifierParams *params, GError **error);

/**
 * gcv_rectifier_rectify: (skip)
 * @side: the camera that took @input
 * @output: receives a picture of the same size and format; it must not overlap @input
 *
 * Interpolates bilinearly. What the camera does not see is opaque black. With CUDA this only queues
 * work on @stream.
 */
GCV_API gboolean gcv_rectifier_rectify (GcvRectifier *rectifier, GcvSide side, GcvPlane input,
    GcvPlane output, GcvStream stream, GError **error);

/**
 * gcv_rectifier_mask: (skip)
 * @disparity: from gcv_sgm_match() on the rectified views, changed in place
 * @confidence: likewise; its data may be %NULL
 *
 * Makes a hole of each match that has either of its pixels in a view's black border. With CUDA this
 * only queues work on @stream.
 */
GCV_API gboolean gcv_rectifier_mask (GcvRectifier *rectifier, GcvPlane disparity,
    GcvPlane confidence, GcvStream stream, GError **error);

/**
 * gcv_rectifier_free: (skip)
 * @rectifier: (nullable): the engine
 *
 * Frees it, on the same terms as gcv_sgm_free().
 */
GCV_API void gcv_rectifier_free (GcvRectifier *rectifier);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GcvRectifier, gcv_rectifier_free)

G_END_DECLS
