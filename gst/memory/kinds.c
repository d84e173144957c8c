#include "memory/kinds.h"

#include <gcv/metas.h>

#if GCV_HAVE_CUDA
const GcvMemoryKind *const gcv_memory_kinds[] = { &gcv_system_memory, &gcv_cuda_memory, NULL };
const GcvContextSource *const gcv_context_source = &gcv_gstcuda_contexts;
#else
const GcvMemoryKind *const gcv_memory_kinds[] = { &gcv_system_memory, NULL };
const GcvContextSource *const gcv_context_source = NULL;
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
  return gcv_memory_get_context (memory).owner;
}
