/* The cut under `compactness` or `temporal`, which is made after the hierarchy.
 *
 * The picture is divided into pieces, which are much smaller than regions. They merge until as many
 * are left as the plain cut has, and then the pixels along the borders relax. From the second frame
 * on, `temporal` first moves the last frame's regions with the picture and revises them where it
 * has changed. The connected parts of the outcome then take the place of the pieces. */
#pragma once

#include "common/arena.h"
#include "segtree/reshape_rules.h"

G_BEGIN_DECLS

/* The last frame, for `temporal`. */
typedef struct {
  guint32 *count;
  /* By pixel. An anchor is its colour when its region was last decided. */
  guint32 *labels;
  GcvMetricColor *anchors;
  /* By region. */
  GcvShape *shapes;
  guint32 *ages;
} GcvReshapeHistory;

typedef struct {
  /* Lent by the hierarchy, which has finished with them. The colours are by pixel. */
  GcvMetricColor *colors;
  guint64 *choices;
  guint32 *links;

  /* By pixel. The labels are at first those of the fine level, and in the end those of the cut. */
  guint32 *labels, *pieces;
  /* By piece, and in the end by region. A number is at first the label that the piece has. */
  GcvShapeSum *sums;
  GcvShape *shapes;
  guint32 *numbers;
  /* By region: the pixels that have asked to leave it, and whether its number is inherited. */
  guint32 *losses, *inherited, *free_numbers;

  /* The rest is for `temporal`. */
  gboolean has_history;
  GcvReshapeHistory history;
  /* By pixel: the anchors as they have moved, and whether anything has moved or changed there. */
  GcvMetricColor *anchors;
  guint8 *stirred;
  /* By piece: positive if it has changed. */
  gint64 *changes;
  /* By region of the last frame: its largest part as area << 32 | number, or 0. */
  guint64 *heirs;
} GcvReshape;

typedef enum {
  /* Of the fine level, within cells. */
  GCV_PIECES_FINE,
  /* Of the last frame's regions, as they have moved. */
  GCV_PIECES_PARTS,
  /* If those were too few: the same, divided along the last frame's borders. */
  GCV_PIECES_MORE_PARTS,
} GcvPieces;

/* What divides pieces, besides their labels. */
typedef struct {
  gint cell;
  /* Only the stirred pixels are divided into cells, and they are parted from the others. */
  gboolean by_stirring;
  gboolean by_last_labels;
} GcvDivision;

GCV_INLINE GcvDivision
gcv_division (
    const GcvReshape *self, const GcvSegtreeConfig *config, GcvPieces kind, guint32 wanted)
{
  const gboolean is_fine = kind == GCV_PIECES_FINE;
  /* Merging can only lower the count, so a cut that has fallen short needs new borders. */
  const gboolean is_short = !is_fine && *self->history.count < wanted;
  const GcvDivision division = {
    is_fine || is_short ? gcv_cell_size (config, wanted, is_fine && self->has_history)
                        : GCV_MAX_SIZE,
    is_short,
    kind == GCV_PIECES_MORE_PARTS,
  };

  return division;
}

/* Whether a pixel shares a piece with the one @before it, in a row or column where it has @place.
 */
GCV_INLINE gboolean
gcv_shares_a_piece (
    const GcvReshape *self, GcvDivision division, guint32 pixel, guint32 before, guint32 place)
{
  const gboolean has_cells = !division.by_stirring || self->stirred[pixel];

  return (has_cells ? place % division.cell : place) > 0
      && self->labels[pixel] == self->labels[before]
      && (!division.by_stirring || self->stirred[pixel] == self->stirred[before])
      && (!division.by_last_labels || self->history.labels[pixel] == self->history.labels[before]);
}

/* Takes all but the arrays that are lent. */
void gcv_reshape_layout (GcvReshape *self, const GcvSegtreeConfig *config, GcvArena *arena);

G_END_DECLS
