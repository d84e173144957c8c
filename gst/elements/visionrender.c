/**
 * SECTION:element-visionrender
 *
 * Draws any output from the metas on its input, so that one analysis can feed several branches.
 *
 * |[
 * gst-launch-1.0 stereotestsrc ! cudasgm output=view ! tee name=t \
 *   t. ! queue ! visionrender output=heatmap ! videoconvert ! autovideosink \
 *   t. ! queue ! visionrender output=confidence ! videoconvert ! autovideosink
 * ]|
 */
#include "base/filter.h"
#include "elements/elements.h"
#include "outputs/outputs.h"

G_DECLARE_FINAL_TYPE (GcvVisionRender, gcv_vision_render, GCV, VISION_RENDER, GcvFilter)

struct _GcvVisionRender {
  GcvFilter parent;
};

GCV_DEFINE_ELEMENT (visionrender, GcvVisionRender, gcv_vision_render, GCV_TYPE_FILTER)

static void
gcv_vision_render_class_init (GcvVisionRenderClass *klass)
{
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass), "Vision result renderer",
      "Filter/Video/Hardware", "Draws the results in cudavision metas", GCV_AUTHOR);
  gcv_core_class_set_outputs (
      &klass->parent_class.core, klass, GCV_OUTPUT_HEATMAP, GCV_META_OUTPUTS, NULL);
}

static void
gcv_vision_render_init (GcvVisionRender *self)
{
}
