#pragma once

#include <gcv/bilateral.h>

#include "picture/picture.h"

G_BEGIN_DECLS

/* gcv_bilateral_filter() for pictures of any format. They bring their own bit depths and the
 * input's size, so the params need only be right about which of them are grey. @guide may be
 * @input. */
gboolean gcv_bilateral_filter_picture (GcvBilateral *bilateral, const GcvPicture *input,
    const GcvPicture *guide, const GcvPicture *output, GcvStream stream, GError **error);

G_END_DECLS
