#include "memory/kinds.h"

#include <gcv/metas.h>

const GcvMemoryKind *const gcv_memory_kinds[] = {
  &gcv_system_memory,
#if GCV_HAVE_GST_CUDA
  &gcv_cuda_memory,
#endif
#if GCV_HAVE_CUDA
  &gcv_nvmm_memory,
#endif
  NULL,
};

#if GCV_HAVE_GST_CUDA
const GcvContextSource *const gcv_context_source = &gcv_gstcuda_contexts;
#else
const GcvContextSource *const gcv_context_source = &gcv_primary_contexts;
#endif

const GcvMemoryKind *
gcv_memory_kind_of (GstMemory *memory)
{
  for (const GcvMemoryKind *const *kind = gcv_memory_kinds; *kind; kind++)
    if ((*kind)->holds (memory))
      return *kind;
  return &gcv_system_memory;
}

const GcvMemoryKind *
gcv_memory_kind_of_caps (const GstCaps *caps, guint index)
{
  for (const GcvMemoryKind *const *kind = gcv_memory_kinds; *kind; kind++)
    if (gst_caps_features_contains (gst_caps_get_features (caps, index), (*kind)->feature))
      return *kind;
  return &gcv_system_memory;
}

GcvContext
gcv_memory_get_context (GstMemory *memory)
{
  return gcv_memory_kind_of (memory)->get_context (memory);
}

GstObject *
gcv_memory_get_cuda_context (GstMemory *memory)
{
  g_return_val_if_fail (memory, NULL);

  const GcvContext context = gcv_memory_get_context (memory);
  return context.source == &gcv_primary_contexts ? NULL : context.owner;
}

gboolean
gcv_memory_push_cuda_context (GstMemory *memory)
{
  g_return_val_if_fail (memory, FALSE);

  const GcvContext context = gcv_memory_get_context (memory);
  return context.handle && gcv_context_push (context, NULL);
}

void
gcv_memory_pop_cuda_context (GstMemory *memory)
{
  g_return_if_fail (memory);
  gcv_context_pop (gcv_memory_get_context (memory));
}
