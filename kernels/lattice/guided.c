#include "lattice/guided.h"

#include "common/check.h"
#include "common/engine.h"
#include "common/trace.h"
#include "lattice/lattice.h"
#include "lattice/pixels_cpu.h"
#include "lattice/tiles.h"

typedef struct {
  gboolean (*init) (
      GcvGuided *self, GcvBackend backend, const GcvLatticeParams *params, GError **error);
  void (*clear) (GcvGuided *self);
  guint (*filter) (GcvGuided *self, const GcvGuide *guide, const GcvGuidedValues *values,
      GcvStream stream, GError **error);
  /* On the host. */
  GCV_PIXEL_SIGNATURE ((*write_features), GcvFeatureArgs);
  GCV_PIXEL_SIGNATURE ((*load_values), GcvValueArgs);
  GCV_PIXEL_SIGNATURE ((*store_values), GcvValueArgs);
} Functions;

struct _GcvGuided {
  const Functions *functions;
  GcvGuidedParams params;
  gint width, height;
  GcvTiles *tiles;

  /* The host uses the general lattice. Its scratch holds the features, and then the values. */
  GcvLattice *lattice;
  gfloat *scratch;
};

static gboolean
host_init (GcvGuided *self, GcvBackend backend, const GcvLatticeParams *params, GError **error)
{
  const gint pixels = self->width * self->height;

  self->lattice = gcv_lattice_new_for_picture (backend, self->width, self->height, params, error);
  if (self->lattice)
    self->scratch = gcv_host_alloc (
        sizeof (gfloat) * pixels * MAX (params->n_features, params->batch_channels), error);
  return self->scratch != NULL;
}

static void
host_clear (GcvGuided *self)
{
  gcv_lattice_free (self->lattice);
  g_free (self->scratch);
}

static guint
host_filter (GcvGuided *self, const GcvGuide *guide, const GcvGuidedValues *values,
    GcvStream stream, GError **error)
{
  const Functions *functions = self->functions;
  const gint width = self->width, picture_rows = values->array ? 0 : self->height;
  const GcvFeatureArgs features = { gcv_feature_rule (guide), self->scratch };
  const GcvValueArgs args
      = { *values, self->params.n_channels, values->array ? values->array : self->scratch };
  const gboolean done = functions->write_features (&features, width, self->height, stream, error)
      && gcv_lattice_build (self->lattice, self->scratch, stream, error)
      && functions->load_values (&args, width, picture_rows, stream, error)
      && gcv_lattice_filter (self->lattice, args.array, args.array, args.channels, 0, stream, error)
      && functions->store_values (&args, width, picture_rows, stream, error);

  return done ? gcv_lattice_get_vertex_count (self->lattice) : 0;
}

static const Functions reference_functions = { host_init, host_clear, host_filter,
  gcv_feature_pixel_loop, gcv_load_values_pixel_loop, gcv_store_values_pixel_loop };
static const Functions cpu_functions = { host_init, host_clear, host_filter,
  gcv_feature_row_threads, gcv_load_values_row_threads, gcv_store_values_row_threads };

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

static const Functions cuda_functions
    = { .init = cuda_init, .clear = cuda_clear, .filter = cuda_filter };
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
      = GCV_CHOOSE_FUNCTIONS (backend, cuda_functions, cpu_functions, reference_functions);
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
