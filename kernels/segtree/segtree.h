#pragma once

#include <gcv/segtree.h>

#include "picture/picture.h"

G_BEGIN_DECLS

/* gcv_segtree_segment() for a picture of any format. */
gboolean gcv_segtree_segment_picture (GcvSegtree *tree, const GcvPicture *picture,
    GcvPlane disparity, const GcvSegtreeResults *results, GcvStream stream, GError **error);

G_END_DECLS
