#include "align/faults.h"

#include "align/select.h"

/* A few matches are wrong although their rows agree, as in a fence. */
#define STRAY_MATCHES 4
/* The mean roughness in grey levels of a cell that shows detail. */
#define MIN_DETAIL 3

GcvRigFaults
gcv_find_range_faults (const GcvAlignerParams *params, const GcvRowMatches *matches)
{
  const gfloat lowest = (gfloat) MIN (params->min_disparity, 0);
  const gfloat highest = (gfloat) (params->min_disparity + params->num_disparities - 1);
  const gint count = matches->count;
  gint below = 0, positive = 0, above = 0;

  for (gint i = 0; i < count; i++) {
    below += matches->items[i].disparity < lowest - 1;
    positive += matches->items[i].disparity > 1;
    above += matches->items[i].disparity > highest + 1;
  }
  if (2 * below > count && 10 * positive < count)
    return GCV_RIG_FAULT_SWAPPED;
  return above > STRAY_MATCHES && 20 * above > count ? GCV_RIG_FAULT_TOO_NEAR : 0;
}

gdouble
gcv_find_highest_disparity (const GcvRowMatches *matches)
{
  const gint count = matches->count;
  gfloat disparities[GCV_MAX_ROW_MATCHES] = { 0 };

  for (gint i = 0; i < count; i++)
    disparities[i] = matches->items[i].disparity;
  return gcv_select (disparities, count, count - 1 - STRAY_MATCHES);
}

/* Darkness at full gain is rough too. But noise halves with each level, and a scene does not. */
static gboolean
shows_detail (const GcvCell *cell, gint side, gint level)
{
  const GcvCellSums *sums = &cell->views[side];

  return sums->coarse > (sums->fine >> level) + MIN_DETAIL * cell->areas[side];
}

/* Noise is much the same all over, however coarse its grain. A scene has calmer parts. */
static gboolean
is_varied (const GcvCell *cells, gint count, gint side)
{
  guint64 roughness = 0, area = 0;
  gint calm = 0;

  for (gint i = 0; i < count; i++) {
    roughness += cells[i].views[side].coarse;
    area += cells[i].areas[side];
  }
  for (gint i = 0; i < count; i++)
    calm += 2 * area * cells[i].views[side].coarse < roughness * cells[i].areas[side];
  return 16 * calm > count;
}

GcvRigFaults
gcv_find_view_faults (gint level, const GcvCell *cells, gint count)
{
  gint filled[2] = { 0 }, detailed[2] = { 0 }, seen = 0;

  for (gint i = 0; i < count; i++) {
    for (gint side = 0; side < 2; side++) {
      filled[side] += cells[i].areas[side] > 0;
      detailed[side] += shows_detail (&cells[i], side, level);
    }
    seen += cells[i].is_seen && shows_detail (&cells[i], 0, level);
  }

  const gint enough = MAX (MAX (filled[0], filled[1]) / 4, GCV_MIN_ROW_MATCHES);
  for (gint side = 0; side < 2; side++)
    if (detailed[!side] >= enough && 8 * detailed[side] < detailed[!side])
      return GCV_RIG_FAULT_LEFT_COVERED << side;
  if (MIN (detailed[0], detailed[1]) >= 3 * enough / 2 && 3 * seen < detailed[0]
      && is_varied (cells, count, 0) && is_varied (cells, count, 1))
    return GCV_RIG_FAULT_UNMATCHED;
  return 0;
}
