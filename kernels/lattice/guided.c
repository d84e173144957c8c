#include "lattice/guided.h"

#include <gcv/sgm.h>

#include "common/arena.h"
#include "lattice/guided_pixel.h"

struct _GcvBilateral {
  GcvBilateralParams params;
  gsize pixels;
  GcvLattice *lattice;
  GcvArena arena;
  /* The features until the lattice is built, and then the values. */
  gfloat *scratch;
};

gint
gcv_guide_colors (const GcvPicture *guide)
{
  return MIN (guide->n_channels, 3);
}

gboolean
gcv_guide_build_lattice (GcvBackend backend, const GcvGuide *guide, gfloat *features,
    GcvLattice *lattice, GcvStream stream, GError **error)
{
  const GcvFeatureArgs args = {
    .guide = *guide,
    .per_pixel = 1 / guide->sigmas.space,
    .per_step = 1 / (guide->sigmas.color * (gfloat) ((1 << guide->picture.bit_depth) - 1)),
    .per_sixteenth = guide->disparity.data ? 1 / (guide->sigma_disparity * GCV_DISPARITY_SCALE) : 0,
    .features = features,
  };

  return gcv_feature_pixel_everywhere (
             backend, &args, guide->picture.width, guide->picture.height, stream, error)
      && gcv_lattice_build (lattice, features, stream, error);
}

static void
lay_out (GcvArena *arena, gpointer owner)
{
  GcvBilateral *self = owner;

  self->scratch = GCV_ARENA_NEW (arena, gfloat,
      self->pixels * MAX (2 + self->params.guide_colors, self->params.picture_colors + 1));
}

GcvBilateral *
gcv_bilateral_new (
    GcvBackend backend, gint width, gint height, const GcvBilateralParams *params, GError **error)
{
  const GcvLatticeParams lattice
      = { sizeof lattice, 2 + params->guide_colors, params->picture_colors + 1, FALSE };
  GcvBilateral *self = g_new0 (GcvBilateral, 1);

  self->params = *params;
  self->pixels = (gsize) width * height;
  self->lattice = gcv_lattice_new (backend, width * height, &lattice, error);
  if (!self->lattice || !gcv_arena_init (&self->arena, backend, lay_out, self, error))
    g_clear_pointer (&self, gcv_bilateral_free);
  return self;
}

void
gcv_bilateral_free (GcvBilateral *self)
{
  gcv_lattice_free (self->lattice);
  gcv_arena_clear (&self->arena);
  g_free (self);
}

guint
gcv_bilateral_filter (GcvBilateral *self, const GcvPicture *picture, const GcvPicture *guide,
    GcvSigmas sigmas, const GcvPicture *target, GcvStream stream, GError **error)
{
  const GcvBackend backend = self->arena.backend;
  const GcvBilateralArgs args = { *picture, *target, self->params.picture_colors, self->scratch };
  const GcvGuide features
      = { .picture = *guide, .colors = self->params.guide_colors, .sigmas = sigmas };
  const gboolean done
      = gcv_guide_build_lattice (backend, &features, self->scratch, self->lattice, stream, error)
      && gcv_load_value_pixel_everywhere (
          backend, &args, target->width, target->height, stream, error)
      && gcv_lattice_filter (
          self->lattice, self->scratch, self->scratch, args.colors + 1, 0, stream, error)
      && gcv_store_value_pixel_everywhere (
          backend, &args, target->width, target->height, stream, error);

  return done ? gcv_lattice_get_vertex_count (self->lattice) : 0;
}
