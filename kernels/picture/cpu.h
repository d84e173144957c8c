/* Pictures for the CPU backend, a row at a time. Each function gives the bits of the one for a
 * pixel that it is named after. */
#pragma once

#include "common/for_each_row.h"
#include "picture/convert_pixel.h"
#include "picture/render.h"

/* For a buffer on the stack. */
#define GCV_SPAN 256

/* @count pixels from (x, y) on: as gcv_read_color(), with red in the lowest byte; and as
 * gcv_read_gray_as(), in samples of that depth. */
GCV_DECLARE_VECTOR (void, gcv_read_colors,
    (const GcvPicture *picture, gint x, gint y, gint count, guint32 *colors));
GCV_DECLARE_VECTOR (void, gcv_read_grays,
    (const GcvPicture *picture, gint bit_depth, gint x, gint y, gint count, gpointer grays));

GCV_DEFINE_FOR_EACH_ROW (gcv_gray_row, GcvGrayArgs)
GCV_DEFINE_FOR_EACH_ROW (gcv_copy_row, GcvCopyArgs)
GCV_DEFINE_FOR_EACH_ROW (gcv_warp_gray_row, GcvGrayArgs)
GCV_DEFINE_FOR_EACH_ROW (gcv_warp_row, GcvCopyArgs)
GCV_DEFINE_FOR_EACH_ROW (gcv_render_row, GcvRendering)
