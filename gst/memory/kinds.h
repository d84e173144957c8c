/* The kinds of memory, and the source of contexts, that this build has. */
#pragma once

#include "memory/kind.h"

/* System memory first, and NULL last. */
extern const GcvMemoryKind *const gcv_memory_kinds[];
/* Where an element's context comes from, unless its frames call for another. */
extern const GcvContextSource *const gcv_context_source;

/* Both take whatever they do not know for system memory. */
const GcvMemoryKind *gcv_memory_kind_of (GstMemory *memory);
const GcvMemoryKind *gcv_memory_kind_of_caps (const GstCaps *caps, guint index);

GcvContext gcv_memory_get_context (GstMemory *memory);
