#include "metas/regions.h"

#include "common/check.h"
#include "outputs/outputs.h"

static gboolean
draw (const GcvOutput *self, GcvJob *job, const GcvFrame *views, const GcvFrame *target,
    GError **error)
{
  const GcvRegionMeta *meta = gcv_meta_require (
      job, gcv_region_meta_get_info (), target->region.w, target->region.h, error);
  GcvRendering rendering = { 0 };

  if (!meta)
    return FALSE;
  if (self->drawing == GCV_DRAW_LABELS && meta->summary.n_regions > G_MAXUINT16 + 1)
    return gcv_fail (error, GCV_ERROR_INPUT,
        "The cut has %u regions, but 16-bit labels can number only 65536. Ask for fewer, or read "
        "the region meta's 32-bit labels",
        meta->summary.n_regions);

  rendering.regions = gcv_job_read (job, meta->base.planes[GCV_PLANE_REGIONS], error);
  return rendering.regions
      && gcv_meta_read_plane (&meta->base, GCV_PLANE_LABELS, job, &rendering.values, error)
      && gcv_output_render (self, job, views, self->drawing == GCV_DRAW_BOUNDARIES ? 1 : 0, target,
          &rendering, error);
}

const GcvOutput gcv_region_outputs[] = {
  { GCV_OUTPUT_LABELS, "labels", "16-bit region numbers", GCV_GRAY16_OUTPUT, draw,
      .drawing = GCV_DRAW_LABELS },
  { GCV_OUTPUT_REGIONS, "regions", "Each region in its mean colour", GCV_COLOR_OUTPUT, draw,
      .drawing = GCV_DRAW_REGIONS },
  { GCV_OUTPUT_PALETTE, "palette", "Each region in a colour of its own", GCV_COLOR_OUTPUT, draw,
      .drawing = GCV_DRAW_PALETTE },
  { GCV_OUTPUT_BOUNDARIES, "boundaries", "The picture with the regions' borders", GCV_COLOR_OUTPUT,
      draw, .drawing = GCV_DRAW_BOUNDARIES },
  { 0 },
};
