/* reshape.h on the host. The steps that work on pieces are the same for the CPU backend and the
 * reference. Each brings its own steps that work on pixels. */
#pragma once

#include "segtree/reshape.h"

typedef struct _GcvReshapeHost GcvReshapeHost;

typedef struct {
  void (*read_colors) (const GcvReshapeHost *self, const GcvPicture *picture);
  /* Numbers the pieces in the order of their first pixels, measures them, and returns their count.
   */
  guint32 (*find_pieces) (GcvReshapeHost *self, GcvPieces kind);
  /* Replaces the labels by the last frame's, moved and revised. The pieces are the fine ones. */
  void (*follow) (const GcvReshapeHost *self, guint32 pieces);
  /* Calls gcv_offer_merge() for all pieces that are neighbours. */
  void (*offer_merges) (GcvReshapeHost *self, gboolean only_small);
  void (*label_pixels) (const GcvReshapeHost *self);
  void (*measure) (const GcvReshapeHost *self, const guint32 *labels, guint32 count);
  /* With a minimum size the pixels first only ask to leave. A region lets all of them go, or none.
   */
  void (*relax) (const GcvReshapeHost *self, gint phase, gboolean only_asks);
  void (*remember_pixels) (const GcvReshapeHost *self);
} GcvReshapeSteps;

struct _GcvReshapeHost {
  const GcvReshapeSteps *steps;
  const GcvReshape *arrays;
  const GcvSegtreeConfig *config;
  /* Scratch memory, by pixel. */
  guint64 *ranks;
  /* The regions of the plain cut. */
  guint32 wanted;
};

/* Takes the fine level's labels in the arrays, and replaces those of the @cut. Returns how many
 * regions it then has. */
guint32 gcv_reshape_on_host (GcvReshapeHost *self, const GcvPicture *picture, GcvPlane cut);

static inline guint32
gcv_find_root (guint32 *links, guint32 node)
{
  for (; links[node] != node; node = links[node])
    links[node] = links[links[node]];
  return node;
}

/* The lower root stays one, so a piece's root is its first pixel. */
static inline void
gcv_unite (guint32 *links, guint32 first, guint32 second)
{
  const guint32 roots[] = { gcv_find_root (links, first), gcv_find_root (links, second) };

  links[MAX (roots[0], roots[1])] = MIN (roots[0], roots[1]);
}

static inline void
gcv_offer_merge (const GcvReshapeHost *self, guint32 piece, guint32 neighbour, gboolean only_small)
{
  const GcvReshape *a = self->arrays;
  const guint32 one = a->links[piece], other = a->links[neighbour],
                min_size = self->config->params.min_size;

  if (one == other)
    return;

  const gboolean one_joins = gcv_may_join (a->shapes[one], one, a->shapes[other], other);
  const guint32 from = one_joins ? one : other, to = one_joins ? other : one;
  const guint32 weight = gcv_merge_weight (
      a->shapes[from], a->shapes[to], gcv_merge_cost (self->config, self->wanted), min_size);

  if (!only_small || a->shapes[from].area < min_size)
    a->choices[from] = MIN (a->choices[from], gcv_choice (weight, to));
}
