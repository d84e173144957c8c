#include "lattice/bilateral.h"

#include "common/check.h"
#include "common/engine.h"
#include "common/trace.h"
#include "lattice/guided.h"

struct _GcvBilateral {
  GcvBackend backend;
  gint width, height;
  /* With the input's size filled in. */
  GcvBilateralParams params;
  GcvGuided *filter;
  guint vertex_count;
};

static GcvSigmas
sigmas_of (const GcvBilateralParams *params)
{
  return (GcvSigmas){ params->sigma_space, params->sigma_color };
}

static gint
guide_colors_of (const GcvBilateralParams *params)
{
  return gcv_count_colors (params->guide_channels ? params->guide_channels : params->channels);
}

static gboolean
read_params (GcvBilateralParams *params, gint width, gint height, const GcvBilateralParams *callers,
    GError **error)
{
  *params = (GcvBilateralParams) GCV_BILATERAL_PARAMS_INIT;
  if (!gcv_read_params (params, callers, error) || !gcv_check_size (width, height, error)
      || !gcv_check_format ("", params->channels, params->bit_depth, error)
      || (params->guide_channels != 0
          && !gcv_check_format ("guide_", params->guide_channels, params->guide_bit_depth, error))
      || !gcv_check_range ("input_width", params->input_width, 0, width, error)
      || !gcv_check_range ("input_height", params->input_height, 0, height, error)
      || !gcv_check_sigmas (sigmas_of (params), error))
    return FALSE;

  if (params->zero_is_hole && params->channels != 1)
    return gcv_fail (error, GCV_ERROR_SETTINGS,
        "zero-is-hole is for a grey input such as depth, but this one has colour. Give the depth "
        "picture as the input and the colour picture as the guide");
  if (params->input_width == 0)
    params->input_width = width;
  if (params->input_height == 0)
    params->input_height = height;
  if (params->guide_channels == 0 && (params->input_width < width || params->input_height < height))
    return gcv_fail (error, GCV_ERROR_SETTINGS,
        "A smaller input needs a guide of the output's size. Set guide_channels");
  return TRUE;
}

GcvBilateral *
gcv_bilateral_new (
    GcvBackend backend, gint width, gint height, const GcvBilateralParams *params, GError **error)
{
  g_autoptr (GcvBilateral) self = g_new (GcvBilateral, 1);

  *self = (GcvBilateral){ .backend = backend, .width = width, .height = height };
  if (!read_params (&self->params, width, height, params, error)
      || !gcv_check_engine (backend, width, height, error))
    return NULL;

  const GcvGuidedParams shape = { sizeof shape, 2 + guide_colors_of (&self->params),
    gcv_count_colors (self->params.channels) + 1 };
  self->filter = gcv_guided_new (backend, width, height, &shape, error);
  return self->filter ? g_steal_pointer (&self) : NULL;
}

GCV_DEFINE_REPLACE_ENGINE (GcvBilateral, gcv_bilateral_free)

gboolean
gcv_bilateral_configure (GcvBilateral *bilateral, gint width, gint height,
    const GcvBilateralParams *params, GError **error)
{
  g_return_val_if_fail (bilateral != NULL, FALSE);

  GcvBilateralParams next;

  if (!read_params (&next, width, height, params, error))
    return FALSE;
  if (width != bilateral->width || height != bilateral->height
      || gcv_count_colors (next.channels) != gcv_count_colors (bilateral->params.channels)
      || guide_colors_of (&next) != guide_colors_of (&bilateral->params))
    return replace_engine (
        bilateral, gcv_bilateral_new (bilateral->backend, width, height, params, error));
  bilateral->params = next;
  return TRUE;
}

gboolean
gcv_bilateral_filter_picture (GcvBilateral *bilateral, const GcvPicture *input,
    const GcvPicture *guide, const GcvPicture *output, GcvStream stream, GError **error)
{
  GCV_TRACE ("bilateral");
  const GcvBilateralParams *params = &bilateral->params;
  const GcvGuide features
      = { .picture = *guide, .colors = guide_colors_of (params), .sigmas = sigmas_of (params) };
  const GcvGuidedValues values
      = { .picture = *input, .target = *output, .zero_is_hole = params->zero_is_hole };

  bilateral->vertex_count
      = gcv_guided_filter (bilateral->filter, &features, &values, stream, error);
  return bilateral->vertex_count > 0;
}

gboolean
gcv_bilateral_filter (GcvBilateral *bilateral, GcvPlane input, GcvPlane guide, GcvPlane output,
    GcvStream stream, GError **error)
{
  g_return_val_if_fail (bilateral != NULL, FALSE);

  const GcvBilateralParams *params = &bilateral->params;
  const gint width = bilateral->width, height = bilateral->height;
  const gboolean has_guide = params->guide_channels != 0;
  GcvPicture from, edges, to;

  return gcv_picture_wrap_full (&from, "input", input, params->input_width, params->input_height,
             params->channels, params->bit_depth, error)
      && (!has_guide
          || gcv_picture_wrap_full (&edges, "guide", guide, width, height, params->guide_channels,
              params->guide_bit_depth, error))
      && gcv_picture_wrap_full (
          &to, "output", output, width, height, params->channels, params->bit_depth, error)
      && gcv_bilateral_filter_picture (
          bilateral, &from, has_guide ? &edges : &from, &to, stream, error);
}

guint
gcv_bilateral_get_vertex_count (const GcvBilateral *bilateral)
{
  g_return_val_if_fail (bilateral != NULL, 0);
  return bilateral->vertex_count;
}

void
gcv_bilateral_free (GcvBilateral *bilateral)
{
  if (!bilateral)
    return;
  gcv_guided_free (bilateral->filter);
  g_free (bilateral);
}
