#include "rig/rectifier.h"

#include <math.h>

#include "common/arena.h"
#include "common/check.h"
#include "common/engine.h"
#include "common/trace.h"
#include "rig/calibration.h"
#include "rig/mask_pixel.h"

struct _GcvRectifier {
  GcvBackend backend;
  GcvCalibration *calibration;
  GcvRectifierParams params;
  gboolean has_border;
  /* Empty for views that are rectified already. */
  GcvArena arena;
  GcvMapEntry *maps[2];
};

static gsize
map_size (const GcvRectifier *self)
{
  return sizeof (GcvMapEntry) * self->calibration->width * self->calibration->height;
}

static void
lay_out (GcvArena *arena, gpointer owner)
{
  GcvRectifier *self = owner;

  for (gint side = 0; side < 2; side++)
    self->maps[side] = gcv_arena_take (arena, map_size (self));
}

/* On the host for all backends, so that they round alike. */
static void
fill (GcvRectifier *self, const GcvWarp *warp, GcvMapEntry *entry)
{
  const GcvMatrix from_rectified = gcv_matrix_transpose (warp->to_rectified);
  const gint width = self->calibration->width, height = self->calibration->height;
  GcvProjector projector;

  gcv_projector_init (&projector, &warp->lens);
  for (gint row = 0; row < height; row++)
    for (gint column = 0; column < width; column++, entry++) {
      const GcvVector ray
          = gcv_matrix_apply (from_rectified, gcv_pinhole_ray (&warp->rectified, column, row));
      gdouble x = 0, y = 0;

      if (gcv_project (&projector, ray, &x, &y) && x >= -0.5 && x <= width - 0.5 && y >= -0.5
          && y <= height - 0.5) {
        *entry = (GcvMapEntry){ (gint32) lrint (x * GCV_MAP_SCALE),
          (gint32) lrint (y * GCV_MAP_SCALE) };
      } else {
        *entry = (GcvMapEntry){ GCV_MAP_OUTSIDE, GCV_MAP_OUTSIDE };
        self->has_border = TRUE;
      }
    }
}

static gboolean
make_map (GcvRectifier *self, GcvSide side, GError **error)
{
  const GcvWarp *warp = &self->calibration->rectification.warps[side];

  if (!gcv_backend_is_on_device (self->backend)) {
    fill (self, warp, self->maps[side]);
    return TRUE;
  }

  g_autofree GcvMapEntry *staging = gcv_host_alloc (map_size (self), error);
  if (!staging)
    return FALSE;
  fill (self, warp, staging);
  return gcv_arena_write (&self->arena, self->maps[side], staging, map_size (self), error);
}

static gboolean
read_params (GcvRectifierParams *params, const GcvCalibration *calibration,
    const GcvRectifierParams *callers, GError **error)
{
  *params = (GcvRectifierParams) GCV_RECTIFIER_PARAMS_INIT;
  return (calibration || gcv_fail (error, GCV_ERROR_SETTINGS, "The calibration is NULL"))
      && gcv_read_params (params, callers, error)
      && gcv_check_format ("", params->channels, params->bit_depth, error);
}

GcvRectifier *
gcv_rectifier_new (GcvBackend backend, GcvCalibration *calibration,
    const GcvRectifierParams *params, GError **error)
{
  g_autoptr (GcvRectifier) self = g_new0 (GcvRectifier, 1);

  if (!read_params (&self->params, calibration, params, error)
      || !gcv_check_engine (backend, calibration->width, calibration->height, error))
    return NULL;

  self->backend = backend;
  self->calibration = gcv_calibration_ref (calibration);
  if (!gcv_calibration_is_rectified (calibration)
      && !(gcv_arena_init (&self->arena, backend, lay_out, self, error)
          && make_map (self, GCV_SIDE_LEFT, error) && make_map (self, GCV_SIDE_RIGHT, error)))
    return NULL;
  return g_steal_pointer (&self);
}

GCV_DEFINE_REPLACE_ENGINE (GcvRectifier, gcv_rectifier_free)

gboolean
gcv_rectifier_configure (GcvRectifier *rectifier, GcvCalibration *calibration,
    const GcvRectifierParams *params, GError **error)
{
  g_return_val_if_fail (rectifier != NULL, FALSE);

  GcvRectifierParams next;

  if (!read_params (&next, calibration, params, error))
    return FALSE;
  if (calibration != rectifier->calibration)
    return replace_engine (
        rectifier, gcv_rectifier_new (rectifier->backend, calibration, params, error));
  rectifier->params = next;
  return TRUE;
}

const GcvMapEntry *
gcv_rectifier_get_map (const GcvRectifier *rectifier, GcvSide side)
{
  return rectifier->maps[side];
}

gboolean
gcv_rectifier_rectify_picture (const GcvRectifier *rectifier, GcvSide side, const GcvPicture *input,
    const GcvPicture *output, GcvStream stream, GError **error)
{
  GCV_TRACE ("rectify");
  const GcvMappedPicture from = { *input, rectifier->maps[side] };

  return gcv_picture_copy (rectifier->backend, &from, output, stream, error);
}

gboolean
gcv_rectifier_rectify (GcvRectifier *rectifier, GcvSide side, GcvPlane input, GcvPlane output,
    GcvStream stream, GError **error)
{
  g_return_val_if_fail (rectifier != NULL, FALSE);

  const GcvRectifierParams *params = &rectifier->params;
  const gint width = rectifier->calibration->width, height = rectifier->calibration->height;
  GcvPicture from, to;

  if (!gcv_check_range ("side", (gint) side, GCV_SIDE_LEFT, GCV_SIDE_RIGHT, error)
      || !gcv_picture_wrap_full (
          &from, "input", input, width, height, params->channels, params->bit_depth, error)
      || !gcv_picture_wrap_full (
          &to, "output", output, width, height, params->channels, params->bit_depth, error))
    return FALSE;
  if (output.data == input.data)
    return gcv_fail (error, GCV_ERROR_INPUT,
        "A view cannot be rectified in place. Give the output a plane of its own");
  return gcv_rectifier_rectify_picture (rectifier, side, &from, &to, stream, error);
}

gboolean
gcv_rectifier_mask_corrected (GcvRectifier *rectifier, const GcvCorrection *correction,
    GcvPlane disparity, GcvPlane confidence, GcvStream stream, GError **error)
{
  GCV_TRACE ("rectifier mask");
  const gint width = rectifier->calibration->width, height = rectifier->calibration->height;
  const GcvMaskArgs args = { rectifier->maps[GCV_SIDE_LEFT], rectifier->maps[GCV_SIDE_RIGHT],
    gcv_correction_to_fixed (correction, width, height), disparity, confidence };

  return gcv_check_plane ("disparity", disparity, width, sizeof (gint16), error)
      && (!confidence.data || gcv_check_plane ("confidence", confidence, width, 1, error))
      && (!rectifier->has_border
          || gcv_mask_pixel_everywhere (rectifier->backend, &args, width, height, stream, error));
}

gboolean
gcv_rectifier_mask (GcvRectifier *rectifier, GcvPlane disparity, GcvPlane confidence,
    GcvStream stream, GError **error)
{
  g_return_val_if_fail (rectifier != NULL, FALSE);
  return gcv_rectifier_mask_corrected (
      rectifier, &(GcvCorrection){ 0 }, disparity, confidence, stream, error);
}

void
gcv_rectifier_free (GcvRectifier *rectifier)
{
  if (!rectifier)
    return;
  gcv_calibration_unref (rectifier->calibration);
  gcv_arena_clear (&rectifier->arena);
  g_free (rectifier);
}
