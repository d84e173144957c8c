#include "picture/render.h"

#include "picture/render_pixel.h"

gboolean
gcv_render (GcvBackend backend, const GcvRendering *rendering, GcvStream stream, GError **error)
{
  return gcv_render_pixel_everywhere (
      backend, rendering, rendering->target.width, rendering->target.height, stream, error);
}
