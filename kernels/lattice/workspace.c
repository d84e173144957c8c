#include "lattice/workspace.h"

/* SplitMix64. */
static guint64
random_name (guint64 index)
{
  guint64 bits = (index + 1) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);

  bits = (bits ^ bits >> 30) * G_GUINT64_CONSTANT (0xbf58476d1ce4e5b9);
  bits = (bits ^ bits >> 27) * G_GUINT64_CONSTANT (0x94d049bb133111eb);
  return bits ^ bits >> 31;
}

void
gcv_lattice_name_axes (guint64 *names, gint count)
{
  names[0] = 0;
  for (gint axis = 1; axis < count; axis++) {
    names[axis] = random_name (axis);
    names[0] -= names[axis];
  }
}

void
gcv_lattice_workspace_layout (GcvLatticeWorkspace *work, GcvArena *arena)
{
  const GcvLatticeConfig *config = &work->config;
  const gsize vertices = (gsize) config->capacity + 1,
              values = vertices * config->params.batch_channels;

  gcv_lattice_name_axes (work->axis_names, config->n_axes);

  work->corners = gcv_arena_take (
      arena, (gsize) config->n_points * config->n_axes * 2 * gcv_lattice_real_size (config));
  work->outcome = GCV_ARENA_NEW (arena, GcvLatticeOutcome, 1);
  work->slot_names = GCV_ARENA_NEW (arena, guint64, config->n_slots);
  work->slot_vertices = GCV_ARENA_NEW (arena, guint32, config->n_slots);
  work->vertex_names = GCV_ARENA_NEW (arena, guint64, vertices);
  work->neighbours = GCV_ARENA_NEW (arena, guint32, 2 * vertices * config->n_axes);
  work->exponents = GCV_ARENA_NEW (arena, gint, config->params.batch_channels);
  work->sums = GCV_ARENA_NEW (arena, gint64, values);
  for (gint i = 0; i < 2; i++)
    work->blurred[i] = gcv_arena_take (arena, values * gcv_lattice_real_size (config));
}
