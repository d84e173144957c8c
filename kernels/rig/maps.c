#include "rig/maps.h"

#include <math.h>

#include "common/arena.h"
#include "common/check.h"
#include "common/trace.h"
#include "rig/mask_pixel.h"

struct _GcvMaps {
  gint width, height;
  gboolean has_border;
  GcvArena arena;
  GcvMapEntry *sides[2];
};

static void
lay_out (GcvArena *arena, gpointer owner)
{
  GcvMaps *maps = owner;

  for (gint side = 0; side < 2; side++)
    maps->sides[side] = GCV_ARENA_NEW (arena, GcvMapEntry, (gsize) maps->width * maps->height);
}

/* On the host for all backends, so that they round alike. */
static void
fill (GcvMaps *maps, const GcvWarp *warp, GcvMapEntry *entry)
{
  const GcvMatrix from_rectified = gcv_matrix_transpose (warp->to_rectified);
  GcvProjector projector;

  gcv_projector_init (&projector, &warp->lens);
  for (gint row = 0; row < maps->height; row++)
    for (gint column = 0; column < maps->width; column++, entry++) {
      const GcvVector ray
          = gcv_matrix_apply (from_rectified, gcv_pinhole_ray (&warp->rectified, column, row));
      gdouble x = 0, y = 0;

      if (gcv_project (&projector, ray, &x, &y) && x >= -0.5 && x <= maps->width - 0.5 && y >= -0.5
          && y <= maps->height - 0.5) {
        *entry = (GcvMapEntry){ (gint32) lrint (x * GCV_MAP_SCALE),
          (gint32) lrint (y * GCV_MAP_SCALE) };
      } else {
        *entry = (GcvMapEntry){ GCV_MAP_OUTSIDE, GCV_MAP_OUTSIDE };
        maps->has_border = TRUE;
      }
    }
}

static gboolean
fill_side (GcvMaps *maps, const GcvWarp *warp, gint side, GError **error)
{
  if (!gcv_backend_is_on_device (maps->arena.backend)) {
    fill (maps, warp, maps->sides[side]);
    return TRUE;
  }

  const gsize size = sizeof (GcvMapEntry) * maps->width * maps->height;
  g_autofree GcvMapEntry *staging = gcv_host_alloc (size, error);
  if (!staging)
    return FALSE;
  fill (maps, warp, staging);
  return gcv_stream_copy (GCV_THREAD_STREAM, maps->sides[side], staging, size, error)
      && gcv_stream_wait (GCV_THREAD_STREAM, error);
}

GcvMaps *
gcv_maps_new (
    GcvBackend backend, gint width, gint height, const GcvMapsParams *params, GError **error)
{
  g_autoptr (GcvMaps) maps = g_new0 (GcvMaps, 1);

  maps->width = width;
  maps->height = height;
  if (!gcv_check_engine (backend, width, height, error)
      || !gcv_arena_init (&maps->arena, backend, lay_out, maps, error)
      || !fill_side (maps, &params->warps[0], 0, error)
      || !fill_side (maps, &params->warps[1], 1, error))
    return NULL;
  return g_steal_pointer (&maps);
}

void
gcv_maps_free (GcvMaps *maps)
{
  gcv_arena_clear (&maps->arena);
  g_free (maps);
}

const GcvMapEntry *
gcv_maps_get (const GcvMaps *maps, gint side)
{
  return maps->sides[side];
}

gboolean
gcv_maps_mask (
    const GcvMaps *maps, GcvPlane disparity, GcvPlane confidence, GcvStream stream, GError **error)
{
  GCV_TRACE ("rectifier mask");
  const GcvMaskArgs args = { maps->sides[0], maps->sides[1], maps->width, disparity, confidence };

  return !maps->has_border
      || gcv_mask_pixel_everywhere (
          maps->arena.backend, &args, maps->width, maps->height, stream, error);
}
