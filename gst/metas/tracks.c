#include "metas/tracks.h"

#include <math.h>

static gsize
count_tracks (gconstpointer meta)
{
  return gcv_track_meta_get_count (meta);
}

static const GcvPlaneDescriptor planes[] = {
  [GCV_PLANE_TRACKS] = { sizeof (GcvTrack), .count = count_tracks },
};

static gboolean
fields_are_sound (gconstpointer meta)
{
  return count_tracks (meta) <= GCV_MAX_TRACKS;
}

static gboolean
is_inside (const GcvMeta *meta, gfloat x, gfloat y)
{
  return x >= 0 && x < (gfloat) meta->width && y >= 0 && y < (gfloat) meta->height;
}

static gboolean
planes_are_sound (gconstpointer meta, const gconstpointer *contents)
{
  const GcvTrack *tracks = contents[GCV_PLANE_TRACKS];

  for (const GcvTrack *track = tracks; track < tracks + count_tracks (meta); track++)
    if (!is_inside (meta, track->x, track->y)
        || !is_inside (meta, track->previous_x, track->previous_y) || isinf (track->disparity)
        || (track > tracks && track->id <= track[-1].id))
      return FALSE;
  return TRUE;
}

GCV_DEFINE_PUBLIC_META (GcvTrackMeta, track, .source = "cudatrack", GCV_PLANES (planes),
    .fields_are_sound = fields_are_sound, .planes_are_sound = planes_are_sound)

guint
gcv_track_meta_get_count (const GcvTrackMeta *meta)
{
  g_return_val_if_fail (meta, 0);
  return meta->count;
}

GstMemory *
gcv_track_meta_get_tracks (const GcvTrackMeta *meta)
{
  return gcv_meta_get_plane (meta, GCV_PLANE_TRACKS);
}

const GcvTrack *
gcv_track_meta_read (const GcvTrackMeta *meta, GcvJob *job, GError **error)
{
  return gcv_job_read_on_host (job, meta->base.planes[GCV_PLANE_TRACKS], error);
}
