#include "sgm/cpu.h"

#include <string.h>

static gint
count_bundles (const GcvSgmConfig *config, gint slant)
{
  return gcv_div_up (config->width + ABS (slant) * (config->height - 1), GCV_SGM_BUNDLE);
}

static GcvSgmScratch
lay_out_scratch (const GcvSgmCpu *self, GcvArena *arena)
{
  const gboolean is_narrow = gcv_sgm_is_narrow (&self->config.params);
  const gsize pixels
      = is_narrow ? 0 : MAX (self->config.width, GCV_SGM_BUNDLE * self->config.height),
      winners = (gsize) self->pitch * (is_narrow ? GCV_NARROW_TILE : 1);
  GcvSgmScratch scratch;

  scratch.samples = GCV_ARENA_NEW (
      arena, gint16, (gsize) self->pitch * (GCV_SGM_CENSUS_BAND + 2 * GCV_CENSUS_RADIUS_Y));
  scratch.words = GCV_ARENA_NEW (arena, guint16, (gsize) self->pitch * self->words);
  scratch.costs = GCV_ARENA_NEW (arena, guint8, pixels * self->lanes);
  scratch.p2s = GCV_ARENA_NEW (arena, guint8, pixels + GCV_SGM_BUNDLE);
  scratch.penalties = GCV_ARENA_NEW (arena, guint8, pixels * self->lanes);
  scratch.winners = GCV_ARENA_NEW (arena, gint16, winners);
  scratch.bests = GCV_ARENA_NEW (arena, gint16, winners);
  scratch.belows = GCV_ARENA_NEW (arena, gint16, winners);
  scratch.aboves = GCV_ARENA_NEW (arena, gint16, winners);
  scratch.rivals = GCV_ARENA_NEW (arena, gint16, winners);
  scratch.right_sums = GCV_ARENA_NEW (arena, gint16, self->pitch);
  scratch.right_winners = GCV_ARENA_NEW (arena, gint16, self->pitch);
  scratch.narrow = GCV_ARENA_NEW (arena, GcvNarrowScratch, is_narrow);
  return scratch;
}

GcvSgmScratch
gcv_sgm_cpu_scratch (const GcvSgmCpu *self, gint worker)
{
  GcvArena part = gcv_arena_part (&self->scratch, worker);

  return lay_out_scratch (self, &part);
}

void
gcv_sgm_cpu_layout (GcvArena *arena, gpointer owner)
{
  GcvSgmCpu *self = owner;
  const GcvSgmConfig *config = &self->config;
  const gint vector_size = gcv_vector_size (self->isa);
  const gsize height = config->height;
  GcvArena one = { 0 };

  self->lanes = gcv_round_up (config->params.num_disparities, vector_size);
  self->words = gcv_div_up (gcv_census_bits (config->params.census), 16);
  self->pitch
      = gcv_round_up (config->width + self->lanes, GCV_MAX_VECTOR_SIZE) + GCV_MAX_VECTOR_SIZE;

  const gboolean is_narrow = gcv_sgm_is_narrow (&config->params);
  const gsize plane = self->pitch * height,
              volume = is_narrow ? 0 : config->width * height * self->lanes;

  /* These come first, so that the arena holds what is read before a census. */
  self->least_costs = GCV_ARENA_NEW (arena, guint8, self->pitch);
  self->most_costs = GCV_ARENA_NEW (arena, guint8, self->pitch);
  self->left_census = GCV_ARENA_NEW (arena, guint16, plane * self->words);
  self->right_census = GCV_ARENA_NEW (
      arena, guint8, is_narrow ? 0 : plane * self->words * 16 / gcv_sgm_digit_bits (vector_size));
  self->right_words = GCV_ARENA_NEW (arena, guint16, is_narrow ? plane * self->words : 0);
  self->padding = GCV_ARENA_NEW (arena, guint8, self->lanes);
  self->low_bytes = GCV_ARENA_NEW (arena, guint8, volume);
  self->high_bytes = GCV_ARENA_NEW (arena, guint8, volume);
  self->matches = GCV_ARENA_NEW (arena, gint16, self->pitch * (height + 2));
  self->confidences = GCV_ARENA_NEW (arena, guint8, plane);
  gcv_speckles_layout (&self->speckles, config->width, config->height, arena);

  lay_out_scratch (self, &one);
  self->scratch = gcv_arena_take_parts (
      arena, one.size, gcv_count_workers (MAX (count_bundles (config, 1), config->height + 1)));
}

void
gcv_sgm_cpu_prepare (GcvSgmCpu *self)
{
  const GcvSgmConfig *config = &self->config;
  const gint outside_cost = gcv_sgm_outside_cost (config->params.census),
             count = config->params.num_disparities;

  for (gint place = 0; place < self->pitch; place++) {
    const gboolean is_inside = gcv_sgm_inside (config, gcv_sgm_mirrored_column (config, place), 0);

    self->least_costs[place] = is_inside ? 0 : outside_cost;
    self->most_costs[place] = is_inside ? G_MAXUINT8 : outside_cost;
  }
  memset (self->padding + count, G_MAXUINT8, self->lanes - count);
  for (gint i = 0; i < self->pitch * (config->height + 2); i++)
    self->matches[i] = GCV_SGM_OUTSIDE;
}

static void
search_in_full (GcvSgmPass pass)
{
  const GcvSgmConfig *config = &pass.cpu->config;

  for (gint i = 0; i < config->params.paths / 2 - 1; i++) {
    pass.slant = i == 2 ? -1 : i;
    gcv_run_tasks (
        GCV_FOR_ISA (pass.cpu->isa, gcv_sgm_sum_bundle), &pass, count_bundles (config, pass.slant));
  }
  gcv_run_tasks (GCV_FOR_ISA (pass.cpu->isa, gcv_sgm_match_row), &pass, config->height);
}

void
gcv_sgm_cpu_match (const GcvSgmCpu *self, const GcvSgmFrame *frame)
{
  const GcvSgmConfig *config = &self->config;
  GcvSgmPass pass = { .cpu = self, .frame = frame };

  for (gint step = 0; step <= G_MAXUINT8; step++)
    pass.p2_by_step[step] = gcv_sgm_p2 (&config->params, step);

  gcv_run_tasks (GCV_FOR_ISA (self->isa, gcv_sgm_census_band), &pass,
      2 * gcv_div_up (config->height, GCV_SGM_CENSUS_BAND));
  if (gcv_sgm_is_narrow (&config->params))
    gcv_run_tasks (GCV_FOR_ISA (self->isa, gcv_sgm_match_tiles), &pass,
        gcv_div_up (config->height, GCV_NARROW_TILE));
  else
    search_in_full (pass);
  gcv_run_tasks (GCV_FOR_ISA (self->isa, gcv_sgm_write_band), &pass,
      gcv_div_up (config->height, gcv_rows_per_task (config->width)));
  if (config->params.speckle_size > 1)
    gcv_speckles_remove (&self->speckles, config, frame);
}
