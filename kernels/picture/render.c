#include "picture/render.h"

#include "common/engine.h"
#include "picture/cpu.h"
#include "picture/render_pixel.h"

typedef struct {
  GCV_PIXEL_SIGNATURE ((*render), GcvRendering);
} Functions;

static const Functions reference_functions = { gcv_render_pixel_loop };
static const Functions cpu_functions = { gcv_render_row_threads };
#if GCV_HAVE_CUDA
static const Functions cuda_functions = { gcv_render_pixel_launch };
#endif

gboolean
gcv_render (GcvBackend backend, const GcvRendering *rendering, GcvStream stream, GError **error)
{
  const Functions *functions
      = GCV_CHOOSE_FUNCTIONS (backend, cuda_functions, cpu_functions, reference_functions);

  return functions->render (
      rendering, rendering->target.width, rendering->target.height, stream, error);
}
