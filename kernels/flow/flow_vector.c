#include "flow/cpu.h"
#include "flow/patch_vector.h"
/* It needs the patch. */
#include "flow/follow.h"

void
GCV_VECTOR (gcv_flow_follow_points) (gconstpointer data, gint first, gint end)
{
  const GcvFlowArgs *args = data;
  GcvPatch patch = { 0 };

  for (gint i = first; i < end; i++)
    gcv_flow_follow_point (args, &patch, &args->points[i]);
}
