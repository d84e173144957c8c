/* The definitions of the tracker that all backends share. */
#pragma once

#include <gcv/sgm.h>

#include "flow/rules.h"
#include "track/workspace.h"

GCV_INLINE gint
gcv_count_tracks (const GcvTrackWorkspace *work)
{
  return work->has_tracks ? MIN ((gint) *work->count, work->params.max_tracks) : 0;
}

GCV_INLINE gint16 *
gcv_patch_of (const GcvTrackWorkspace *work, gint16 *patches, gint index)
{
  return patches + (gsize) index * gcv_patch_samples (work->params.window);
}

GCV_INLINE gint
gcv_whole_pixel (gint place)
{
  return (place + GCV_FLOW_SCALE / 2) >> GCV_FLOW_BITS;
}

/* In whole pixels. */
GCV_INLINE gint
gcv_square_distance (GcvFlowPlace a, GcvFlowPlace b)
{
  const gint dx = gcv_whole_pixel (a.x - b.x), dy = gcv_whole_pixel (a.y - b.y);

  return dx * dx + dy * dy;
}

/* Tracks run together as things recede. The younger then makes way for a new one elsewhere. */
GCV_INLINE gboolean
gcv_tracks_crowd (const GcvTrackWorkspace *work, GcvFlowPlace a, GcvFlowPlace b)
{
  const gint least = work->params.spacing / 3;

  return gcv_square_distance (a, b) < least * least;
}

/* Sets the bits of a disc's row, which is from 1 - spacing to spacing - 1. */
GCV_INLINE void
gcv_mark_disc_row (const GcvTrackWorkspace *work, GcvFlowPlace place, gint row)
{
  const gint spacing = work->params.spacing, x = gcv_whole_pixel (place.x),
             y = gcv_whole_pixel (place.y) + row;
  const gint reach = (gint) sqrtf ((gfloat) (spacing * spacing - row * row - 1));
  const gint first = MAX (x - reach, 0), last = MIN (x + reach, work->width - 1);

  for (gint word = first / 32; y >= 0 && y < work->height && word <= last / 32; word++) {
    guint32 *bits = &work->discs[y * work->row_words + word];
    const guint32 span
        = G_MAXUINT32 << MAX (first - 32 * word, 0) & G_MAXUINT32 >> MAX (32 * word + 31 - last, 0);

#ifdef __CUDA_ARCH__
    atomicOr (bits, span);
#else
    *bits |= span;
#endif
  }
}

/* Stronger and then earlier keypoints bid more. 0 is no bid. */
GCV_INLINE guint64
gcv_bid (const GcvTrackWorkspace *work, gint index)
{
  const GcvKeypoint point = work->keypoints[index];

  if (point.x >= work->width || point.y >= work->height
      || work->discs[point.y * work->row_words + point.x / 32] >> point.x % 32 & 1)
    return 0;
  return (guint64) point.strength << 32 | ~(guint32) index;
}

GCV_INLINE GcvKeypoint
gcv_bidder (const GcvTrackWorkspace *work, guint64 bid)
{
  return work->keypoints[~(guint32) bid];
}

GCV_INLINE guint64 *
gcv_cell_of (const GcvTrackWorkspace *work, GcvKeypoint point)
{
  return &work->cells[point.y / work->cell_size * work->cells_across + point.x / work->cell_size];
}

GCV_INLINE gboolean
gcv_is_candidate (const GcvTrackWorkspace *work, guint64 bid)
{
  const GcvKeypoint point = gcv_bidder (work, bid);
  const gint column = point.x / work->cell_size, row = point.y / work->cell_size;
  gboolean is_outbid = FALSE;

  for (gint i = 0; i < 9; i++) {
    const guint64 other
        = work->cells[gcv_clamp (row + i / 3 - 1, 0, work->cells_down - 1) * work->cells_across
            + gcv_clamp (column + i % 3 - 1, 0, work->cells_across - 1)];
    const GcvKeypoint rival = gcv_bidder (work, MAX (other, bid));
    const gint dx = rival.x - point.x, dy = rival.y - point.y;

    is_outbid |= other > bid && dx * dx + dy * dy < work->params.spacing * work->params.spacing;
  }
  return !is_outbid;
}

/* Its motion is still to be set to that of the nearest track, the first of equals. */
GCV_INLINE GcvTrackState
gcv_start_track (const GcvTrackWorkspace *work, guint64 bid, gint rank)
{
  const GcvKeypoint point = gcv_bidder (work, bid);
  const GcvFlowPlace place = { point.x * GCV_FLOW_SCALE, point.y * GCV_FLOW_SCALE };
  const GcvTrackState track
      = { work->first_id + rank, place, place, { 0, 0 }, place, FALSE, TRUE, 0 };

  return track;
}

/* Bilinear on one surface, and else the nearest pixel's. */
GCV_INLINE gfloat
gcv_track_disparity (const GcvTrackWorkspace *work, GcvFlowPlace place)
{
  const gint weight_x = place.x & (GCV_FLOW_SCALE - 1), weight_y = place.y & (GCV_FLOW_SCALE - 1);
  const gint nearest = GCV_ROW (
      const gint16, work->disparity, gcv_whole_pixel (place.y))[gcv_whole_pixel (place.x)];
  gboolean is_smooth = TRUE;
  gint sum = 0;

  for (gint i = 0; i < 4; i++) {
    const gint value = GCV_ROW (const gint16, work->disparity,
        MIN ((place.y >> GCV_FLOW_BITS) + i / 2,
            work->height - 1))[MIN ((place.x >> GCV_FLOW_BITS) + i % 2, work->width - 1)];

    is_smooth
        &= value != GCV_DISPARITY_HOLE && gcv_distance (value, nearest) <= GCV_DISPARITY_SCALE;
    sum += is_smooth ? (value - nearest) * (i % 2 ? weight_x : GCV_FLOW_SCALE - weight_x)
            * (i / 2 ? weight_y : GCV_FLOW_SCALE - weight_y)
                     : 0;
  }
  if (nearest == GCV_DISPARITY_HOLE)
    return NAN;
  return (gfloat) (nearest * GCV_FLOW_SCALE + (is_smooth ? sum >> GCV_FLOW_BITS : 0))
      / (GCV_FLOW_SCALE * GCV_DISPARITY_SCALE);
}

GCV_INLINE void
gcv_list_track (const GcvTrackWorkspace *work, gint index, const GcvTrackState *track)
{
  const gfloat unit = 1.0F / GCV_FLOW_SCALE;
  const GcvTrack result = { track->id, (gfloat) track->place.x * unit,
    (gfloat) track->place.y * unit, (gfloat) track->previous.x * unit,
    (gfloat) track->previous.y * unit,
    work->disparity.data ? gcv_track_disparity (work, track->place) : NAN, track->age, { 0, 0 } };

  work->tracks[index] = *track;
  work->results[index] = result;
}
