#pragma once
#include <gcv/types.h>
G_BEGIN_DECLS
#define GCV_LATTICE_MAX_FEATURES 16
#define GCV_LATTICE_FEATURE_LIMIT 100000
typedef enum {
  GCV_LATTICE_REVERSE = 1 << 0,
  GCV_LATTICE_ADD = 1 << 1,
} GcvLatticeFlags;
typedef struct {
  guint struct_size;
  gint n_features;
  gint batch_channels;
  gboolean use_double;
} GcvLatticeParams;
#define GCV_LATTICE_PARAMS_INIT \
  { \
    sizeof (GcvLatticeParams), 5, 4, FALSE \
  }
typedef struct _GcvLattice GcvLattice;
GCV_API GcvLattice *gcv_lattice_new (
    GcvBackend backend, gint n_points, const GcvLatticeParams *params, GError **error);
GCV_API gboolean gcv_lattice_configure (
    GcvLattice *lattice, gint n_points, const GcvLatticeParams *params, GError **error);
GCV_API gboolean gcv_lattice_build (
    GcvLattice *lattice, gconstpointer features, GcvStream stream, GError **error);
GCV_API guint gcv_lattice_get_vertex_count (const GcvLattice *lattice);
GCV_API gboolean gcv_lattice_filter (GcvLattice *lattice, gconstpointer input, gpointer output,
    gint n_channels, GcvLatticeFlags flags, GcvStream stream, GError **error);
GCV_API void gcv_lattice_free (GcvLattice *lattice);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GcvLattice, gcv_lattice_free)
G_END_DECLS
