#include "outputs/outputs.h"

static gboolean
draw (const GcvOutput *self, GcvJob *job, const GcvFrame *views, const GcvFrame *target,
    GError **error)
{
  return gcv_output_render (self, job, views, 2, target, &(GcvRendering){ 0 }, error);
}

const GcvOutput gcv_stereo_outputs[] = {
  { GCV_OUTPUT_RECTIFIED, "rectified", "Both rectified views side by side", GCV_COLOR_OUTPUT, draw,
      GCV_DRAW_RECTIFIED, .side_by_side = TRUE },
  { 0 },
};
