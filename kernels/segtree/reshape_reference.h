/* reshape.h in plain C. */
#pragma once

#include "segtree/reshape.h"

G_BEGIN_DECLS

typedef struct {
  const GcvReshape *arrays;
  const GcvSegtreeConfig *config;
  /* Scratch for sorting, by pixel. */
  guint64 *ranks;
  /* The regions of the plain cut. */
  guint32 wanted;
} GcvReshapeReference;

/* Takes the fine level's labels in the arrays, and replaces those of the @cut. Returns how many
 * regions it then has. */
guint32 gcv_reshape_reference_run (
    const GcvReshapeReference *self, const GcvPicture *picture, guint32 *cut);

G_END_DECLS
