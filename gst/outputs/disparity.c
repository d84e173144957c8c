#include "metas/disparity.h"
#include "outputs/outputs.h"

static gboolean
draw (const GcvOutput *self, GcvJob *job, const GcvFrame *views, const GcvFrame *target,
    GError **error)
{
  GcvRendering rendering = { 0 };
  const GcvDisparityMeta *meta = gcv_disparity_meta_read (job,
      self->drawing == GCV_DRAW_CONFIDENCE ? GCV_PLANE_CONFIDENCE : GCV_PLANE_DISPARITY,
      target->region.w, target->region.h, &rendering.values, error);

  if (!meta
      || (self->drawing == GCV_DRAW_DEPTH && !gcv_disparity_meta_require_camera (meta, error)))
    return FALSE;
  rendering.min_disparity = meta->min_disparity;
  rendering.num_disparities = meta->num_disparities;
  rendering.depth_scale = 1000 * GCV_DISPARITY_SCALE * meta->camera.focal_x * meta->camera.baseline;
  rendering.depth_offset = GCV_DISPARITY_SCALE * meta->camera.disparity_offset;
  return gcv_output_render (self, job, views, 0, target, &rendering, error);
}

const GcvOutput gcv_disparity_outputs[] = {
  { GCV_OUTPUT_HEATMAP, "heatmap", "Disparity in colour, holes black", GCV_COLOR_OUTPUT, draw,
      .drawing = GCV_DRAW_HEATMAP },
  { GCV_OUTPUT_DISPARITY, "disparity", "Signed 16-bit sixteenths of a pixel, holes -32768",
      GCV_GRAY16_OUTPUT, draw, .drawing = GCV_DRAW_DISPARITY },
  { GCV_OUTPUT_DISPARITY8, "disparity8", "The search range as 8-bit grey, holes 0",
      GCV_GRAY8_OUTPUT, draw, .drawing = GCV_DRAW_DISPARITY8 },
  { GCV_OUTPUT_CONFIDENCE, "confidence", "Match confidence as 8-bit grey, holes 0",
      GCV_GRAY8_OUTPUT, draw, .drawing = GCV_DRAW_CONFIDENCE },
  { GCV_OUTPUT_DEPTH, "depth", "16-bit millimetres, 0 for a hole or past 65535", GCV_GRAY16_OUTPUT,
      draw, .drawing = GCV_DRAW_DEPTH },
  { GCV_OUTPUT_KITTI, "kitti", "16-bit 256ths of a pixel, 0 for a hole or from 256 pixels on",
      GCV_GRAY16_OUTPUT, draw, .drawing = GCV_DRAW_KITTI },
  { 0 },
};
