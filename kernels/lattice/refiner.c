#include "lattice/refiner.h"

#include "common/arena.h"
#include "lattice/refiner_pixel.h"

/* Within a surface, colour matters less. */
#define SMOOTHING_COLOR_FACTOR 2
#define SMOOTHING_SIGMA_DISPARITY 1.5F

struct _GcvRefiner {
  gint colors;
  GcvRefinerArgs args;
  GcvLattice *voting, *smoothing;
  GcvArena arena;
  gfloat *features;
};

static void
lay_out (GcvArena *arena, gpointer owner)
{
  GcvRefiner *self = owner;
  const gsize pixels = (gsize) self->args.width * self->args.height;

  self->features = GCV_ARENA_NEW (arena, gfloat, pixels * (3 + self->colors));
  self->args.values = GCV_ARENA_NEW (arena, gfloat, pixels * 2);
  self->args.filled
      = (GcvPlane){ GCV_ARENA_NEW (arena, gint16, pixels), self->args.width * sizeof (gint16) };
}

GcvRefiner *
gcv_refiner_new (
    GcvBackend backend, gint width, gint height, const GcvRefinerParams *params, GError **error)
{
  const GcvLatticeParams voting = { sizeof voting, 2 + params->guide_colors, 2, FALSE };
  const GcvLatticeParams smoothing = { sizeof smoothing, 3 + params->guide_colors, 2, FALSE };
  GcvRefiner *self = g_new0 (GcvRefiner, 1);

  self->colors = params->guide_colors;
  self->args = (GcvRefinerArgs){ .width = width, .height = height };
  self->voting = gcv_lattice_new (backend, width * height, &voting, error);
  self->smoothing
      = self->voting ? gcv_lattice_new (backend, width * height, &smoothing, error) : NULL;
  if (!self->smoothing || !gcv_arena_init (&self->arena, backend, lay_out, self, error))
    g_clear_pointer (&self, gcv_refiner_free);
  return self;
}

void
gcv_refiner_free (GcvRefiner *self)
{
  gcv_lattice_free (self->voting);
  gcv_lattice_free (self->smoothing);
  gcv_arena_clear (&self->arena);
  g_free (self);
}

static gboolean
filter_values (const GcvRefiner *self, GcvLattice *lattice, const GcvGuide *guide, GcvStream stream,
    GError **error)
{
  return gcv_guide_build_lattice (
             self->arena.backend, guide, self->features, lattice, stream, error)
      && gcv_lattice_filter (lattice, self->args.values, self->args.values, 2, 0, stream, error);
}

guint
gcv_refiner_run (GcvRefiner *self, const GcvPicture *guide, GcvSigmas sigmas, gint min_disparity,
    const GcvDisparityMap *before, const GcvDisparityMap *after, GcvStream stream, GError **error)
{
  const GcvBackend backend = self->arena.backend;
  const GcvGuide by_color = { .picture = *guide, .colors = self->colors, .sigmas = sigmas };
  const GcvGuide by_surface
      = { *guide, self->colors, { sigmas.space, SMOOTHING_COLOR_FACTOR * sigmas.color },
          after->disparity, SMOOTHING_SIGMA_DISPARITY };
  GcvRefinerArgs *args = &self->args;

  args->min_disparity = min_disparity;
  args->before = *before;
  args->after = *after;

  const gboolean done
      = gcv_refiner_fill_everywhere (backend, args, args->width, args->height, stream, error)
      && gcv_refiner_cast_vote_everywhere (backend, args, args->width, args->height, stream, error)
      && filter_values (self, self->voting, &by_color, stream, error)
      && gcv_refiner_choose_surface_everywhere (
          backend, args, args->width, args->height, stream, error)
      && filter_values (self, self->smoothing, &by_surface, stream, error)
      && gcv_refiner_finish_everywhere (backend, args, args->width, args->height, stream, error);
  return done ? gcv_lattice_get_vertex_count (self->voting) : 0;
}
