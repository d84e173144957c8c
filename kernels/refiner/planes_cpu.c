#include "refiner/planes_cpu.h"

static gsize
count_nodes (const GcvPlanesCpu *self)
{
  return (gsize) self->pitch * (self->args.rows + 2 * GCV_NODE_MARGIN);
}

void
gcv_planes_cpu_layout (GcvPlanesCpu *self, GcvArena *arena)
{
  gint32 **arrays[] = { &self->colors, &self->matches, &self->fitted.disparities,
    &self->fitted.slopes_x, &self->fitted.slopes_y, &self->fitted.supports,
    &self->filled.disparities, &self->filled.slopes_x, &self->filled.slopes_y,
    &self->filled.supports, &self->settled.disparities, &self->settled.slopes_x,
    &self->settled.slopes_y, &self->settled.supports };

  self->pitch = self->args.columns + 2 * GCV_NODE_MARGIN + GCV_NODE_SLACK;
  for (gsize i = 0; i < G_N_ELEMENTS (arrays); i++)
    *arrays[i] = GCV_ARENA_NEW (arena, gint32, count_nodes (self));
  for (gsize i = 0; self->colors && i < count_nodes (self); i++)
    self->colors[i] = GCV_MARGIN_COLOR;
}

void
gcv_planes_cpu_refine (const GcvPlanesCpu *self)
{
  const GcvPlanesArgs *args = &self->args;
  const GcvIsa isa = gcv_isa ();

  gcv_run_rows (GCV_FOR_ISA (isa, gcv_gaps_mark_row), self, args->frame.width * GCV_GAP_WORD_BITS,
      gcv_gaps_words (&args->gaps[1]));
  gcv_run_rows (GCV_FOR_ISA (isa, gcv_planes_sample_row), self, args->columns, args->rows);
  gcv_run_tasks (GCV_FOR_ISA (isa, gcv_planes_fit_row), self, args->rows);
  gcv_run_tasks (GCV_FOR_ISA (isa, gcv_planes_fill_row), self, args->rows);
  gcv_run_tasks (GCV_FOR_ISA (isa, gcv_planes_settle_row), self, args->rows);
  gcv_run_tasks (GCV_FOR_ISA (isa, gcv_planes_pick_row), self, args->frame.height);
}
