/* The maps that rectify a rig's two pictures, on any backend. */
#pragma once

#include "picture/warp.h"
#include "rig/rig.h"

typedef struct {
  guint struct_size;
  GcvWarp warps[2];
} GcvMapsParams;

typedef struct _GcvMaps GcvMaps;

GcvMaps *gcv_maps_new (
    GcvBackend backend, gint width, gint height, const GcvMapsParams *params, GError **error);
void gcv_maps_free (GcvMaps *maps);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GcvMaps, gcv_maps_free)

/* Of the left view for 0, and of the right for 1. */
const GcvMapEntry *gcv_maps_get (const GcvMaps *maps, gint side);

/* Makes holes of the matches in which either pixel lies in its view's empty border. */
gboolean gcv_maps_mask (
    const GcvMaps *maps, GcvPlane disparity, GcvPlane confidence, GcvStream stream, GError **error);
