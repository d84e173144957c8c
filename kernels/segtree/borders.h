/* The tasks of partition.c that work on a band's list of borders. Their data is the GcvPartition.
 */
#pragma once

#include "segtree/partition.h"

void gcv_borders_read_graph (gconstpointer data, gint index, gint worker);
/* These two take the new numbers in @parents. */
void gcv_borders_read_grid (const GcvPartition *self, GcvBand *band, const guint32 *parents);
void gcv_borders_renumber (const GcvPartition *self, GcvBand *band, const guint32 *parents);

/* The choices of a band's regions by the borders within it, and then of all by the others. */
void gcv_borders_choose (gconstpointer data, gint index, gint worker);
void gcv_borders_choose_across (const GcvPartition *self);

/* Leaves the lightest of the borders between the same two regions, though not always only that.
 * Returns how many are left. */
guint32 gcv_borders_thin (GcvBorder *borders, guint32 count);
