#include "flow/flow.h"

#include "common/engine.h"
#include "common/trace.h"
#include "flow/cpu.h"
#include "flow/patch_reference.h"
/* It needs the patch. */
#include "flow/follow.h"

static GCV_ITEM_SIGNATURE (follow_on_reference, GcvFlowArgs)
{
  GcvPatch patch;

  for (gint i = 0; i < count; i++)
    gcv_flow_follow_point (args, &patch, &args->points[i]);
  return TRUE;
}

static GCV_ITEM_SIGNATURE (follow_on_cpu, GcvFlowArgs)
{
  gcv_run_items (GCV_FOR_ISA (gcv_isa (), gcv_flow_follow_points), args, count);
  return TRUE;
}

typedef struct {
  GCV_ITEM_SIGNATURE ((*follow), GcvFlowArgs);
} Functions;

static const Functions reference_functions = { follow_on_reference };
static const Functions cpu_functions = { follow_on_cpu };
#if GCV_HAVE_CUDA
static const Functions cuda_functions = { gcv_flow_launch };
#endif

gboolean
gcv_flow_follow (
    GcvBackend backend, const GcvFlowArgs *args, gint count, GcvStream stream, GError **error)
{
  GCV_TRACE ("flow");
  const Functions *functions
      = GCV_CHOOSE_FUNCTIONS (backend, cuda_functions, cpu_functions, reference_functions);

  return functions->follow (args, count, stream, error);
}
