#include "debug.h"

GstDebugCategory *gcv_base_debug, *gcv_outputs_debug, *gcv_metas_debug, *gcv_memory_debug,
    *gcv_pairing_debug, *gcv_calibration_debug;

void
gcv_debug_init (void)
{
  static gsize done;

  if (!g_once_init_enter (&done))
    return;
  GST_DEBUG_CATEGORY_INIT (gcv_base_debug, "cudavision", 0, "Negotiation, and each frame");
  GST_DEBUG_CATEGORY_INIT (gcv_outputs_debug, "cudavision-outputs", 0, "Drawing of results");
  GST_DEBUG_CATEGORY_INIT (gcv_metas_debug, "cudavision-metas", 0, "Metas and their bytes");
  GST_DEBUG_CATEGORY_INIT (gcv_memory_debug, "cudavision-memory", 0, "Devices, pools and copies");
  GST_DEBUG_CATEGORY_INIT (gcv_pairing_debug, "cudavision-pairing", 0, "Pairs, drops and seeks");
  GST_DEBUG_CATEGORY_INIT (gcv_calibration_debug, "cudavision-calibration", 0, "Stereo rigs");
  g_once_init_leave (&done, TRUE);
}
