#include "lattice/guided.h"

#include "common/trace.h"
#include "lattice/guided_pixel.h"
#include "lattice/tiles.h"

struct _GcvGuided {
  GcvGuidedParams params;
  gint width, height;
  GcvTiles *tiles;

  /* The CPU uses the general lattice. Its scratch holds the features, and then the values. */
  GcvLattice *lattice;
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
  const GcvFeatureArgs args = { gcv_feature_rule (guide), features };

  return gcv_feature_pixel_everywhere (
             backend, &args, guide->picture.width, guide->picture.height, stream, error)
      && gcv_lattice_build (lattice, features, stream, error);
}

GcvGuided *
gcv_guided_new (
    GcvBackend backend, gint width, gint height, const GcvGuidedParams *params, GError **error)
{
  const GcvLatticeParams lattice
      = { sizeof lattice, params->n_features, params->n_channels, FALSE };
  GcvGuided *self = g_new (GcvGuided, 1);

  *self = (GcvGuided){ .params = *params, .width = width, .height = height };
  if (gcv_backend_is_on_device (backend))
    self->tiles = gcv_tiles_new (width, height, &lattice, error);
  else
    self->lattice = gcv_lattice_new (backend, width * height, &lattice, error);
  if (self->lattice)
    self->scratch = gcv_host_alloc (
        sizeof (gfloat) * width * height * MAX (params->n_features, params->n_channels), error);
  if (!self->tiles && !self->scratch)
    g_clear_pointer (&self, gcv_guided_free);
  return self;
}

void
gcv_guided_free (GcvGuided *self)
{
  if (!self)
    return;
  g_clear_pointer (&self->tiles, gcv_tiles_free);
  gcv_lattice_free (self->lattice);
  g_free (self->scratch);
  g_free (self);
}

guint
gcv_guided_filter (GcvGuided *self, const GcvGuide *guide, const GcvGuidedValues *values,
    GcvStream stream, GError **error)
{
  GCV_TRACE ("guided filter");
  const gint channels = self->params.n_channels, width = self->width;
  const gint picture_pixels = values->array ? 0 : width * self->height;
  gfloat *array = values->array ? values->array : self->scratch;

  if (self->tiles)
    return gcv_tiles_filter (self->tiles, guide, values, stream, error);
  if (!gcv_guide_build_lattice (GCV_BACKEND_CPU, guide, self->scratch, self->lattice, NULL, error))
    return 0;

  for (gint i = 0; i < picture_pixels; i++)
    gcv_load_pixel_values (values, channels, i % width, i / width, array + (gsize) i * channels);
  if (!gcv_lattice_filter (self->lattice, array, array, channels, 0, NULL, error))
    return 0;
  for (gint i = 0; i < picture_pixels; i++)
    gcv_store_pixel_values (values, (GcvFiltered){ array + (gsize) i * channels, channels, width },
        i % width, i / width);
  return gcv_lattice_get_vertex_count (self->lattice);
}
