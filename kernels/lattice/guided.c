#include "lattice/guided.h"

#include "common/check.h"
#include "common/engine.h"
#include "common/trace.h"
#include "lattice/guided_pixel.h"
#include "lattice/tiles.h"

typedef struct {
  gboolean (*init) (
      GcvGuided *self, GcvBackend backend, const GcvLatticeParams *params, GError **error);
  void (*clear) (GcvGuided *self);
  guint (*filter) (GcvGuided *self, const GcvGuide *guide, const GcvGuidedValues *values,
      GcvStream stream, GError **error);
} Functions;

struct _GcvGuided {
  const Functions *functions;
  GcvGuidedParams params;
  gint width, height;
  GcvTiles *tiles;

  /* The reference uses the general lattice. Its scratch holds the features, and then the values. */
  GcvLattice *lattice;
  gfloat *scratch;
};

static gboolean
reference_init (GcvGuided *self, GcvBackend backend, const GcvLatticeParams *params, GError **error)
{
  const gint pixels = self->width * self->height;

  self->lattice = gcv_lattice_new (backend, pixels, params, error);
  if (self->lattice)
    self->scratch = gcv_host_alloc (
        sizeof (gfloat) * pixels * MAX (params->n_features, params->batch_channels), error);
  return self->scratch != NULL;
}

static void
reference_clear (GcvGuided *self)
{
  gcv_lattice_free (self->lattice);
  g_free (self->scratch);
}

static guint
reference_filter (GcvGuided *self, const GcvGuide *guide, const GcvGuidedValues *values,
    GcvStream stream, GError **error)
{
  const gint channels = self->params.n_channels, width = self->width;
  const gint picture_pixels = values->array ? 0 : width * self->height;
  const GcvFeatureArgs features = { gcv_feature_rule (guide), self->scratch };
  gfloat *array = values->array ? values->array : self->scratch;

  if (!gcv_feature_pixel_loop (&features, width, self->height, stream, error)
      || !gcv_lattice_build (self->lattice, self->scratch, stream, error))
    return 0;

  for (gint i = 0; i < picture_pixels; i++)
    gcv_load_pixel_values (values, channels, i % width, i / width, array + (gsize) i * channels);
  if (!gcv_lattice_filter (self->lattice, array, array, channels, 0, stream, error))
    return 0;
  for (gint i = 0; i < picture_pixels; i++)
    gcv_store_pixel_values (values, (GcvFiltered){ array + (gsize) i * channels, channels, width },
        i % width, i / width);
  return gcv_lattice_get_vertex_count (self->lattice);
}

static const Functions reference_functions = { reference_init, reference_clear, reference_filter };

#if GCV_HAVE_CUDA
static gboolean
cuda_init (GcvGuided *self, GcvBackend backend, const GcvLatticeParams *params, GError **error)
{
  self->tiles = gcv_tiles_new (self->width, self->height, params, error);
  return self->tiles != NULL;
}

static void
cuda_clear (GcvGuided *self)
{
  g_clear_pointer (&self->tiles, gcv_tiles_free);
}

static guint
cuda_filter (GcvGuided *self, const GcvGuide *guide, const GcvGuidedValues *values,
    GcvStream stream, GError **error)
{
  return gcv_tiles_filter (self->tiles, guide, values, stream, error);
}

static const Functions cuda_functions = { cuda_init, cuda_clear, cuda_filter };
#endif

gboolean
gcv_check_sigmas (GcvSigmas sigmas, GError **error)
{
  return gcv_check_real ("sigma-space", sigmas.space, GCV_MIN_SIGMA_SPACE, GCV_MAX_SIZE, error)
      && gcv_check_real (
          "sigma-color", sigmas.color, GCV_MIN_SIGMA_COLOR, GCV_MAX_SIGMA_COLOR, error);
}

GcvGuided *
gcv_guided_new (
    GcvBackend backend, gint width, gint height, const GcvGuidedParams *params, GError **error)
{
  const GcvLatticeParams lattice
      = { sizeof lattice, params->n_features, params->n_channels, FALSE };
  g_autoptr (GcvGuided) self = g_new (GcvGuided, 1);

  *self = (GcvGuided){ .params = *params, .width = width, .height = height };
  self->functions
      = GCV_CHOOSE_FUNCTIONS (backend, cuda_functions, reference_functions, reference_functions);
  return self->functions->init (self, backend, &lattice, error) ? g_steal_pointer (&self) : NULL;
}

void
gcv_guided_free (GcvGuided *self)
{
  if (!self)
    return;
  self->functions->clear (self);
  g_free (self);
}

guint
gcv_guided_filter (GcvGuided *self, const GcvGuide *guide, const GcvGuidedValues *values,
    GcvStream stream, GError **error)
{
  GCV_TRACE ("guided filter");

  return self->functions->filter (self, guide, values, stream, error);
}
