/* The greatest sample of a grey picture. */
#pragma once

#include "picture/picture.h"

G_BEGIN_DECLS

/* Writes that of each column. */
gboolean gcv_find_brightest (GcvBackend backend, const GcvPicture *picture, guint16 *columns,
    GcvStream stream, GError **error);

G_END_DECLS
