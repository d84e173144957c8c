/* Where an element runs: the choice of backend and, for CUDA, its context, stream and memory. */
#pragma once

#include "core/allocator.h"

typedef struct {
  /* GCV_BACKEND_AUTO while closed. Written under the element's object lock. */
  GcvBackend backend;
  /* May be set before opening, by an offer. */
  GstCudaContext *context;
  GcvStream stream;
  GcvAllocator *allocator;
} GcvDevice;

gboolean gcv_device_open (
    GcvDevice *self, GstElement *element, GcvBackend wanted, gint device_id, GError **error);
void gcv_device_close (GcvDevice *self, GstElement *element);

/* The device that holds a plane of a meta. It borrows from @memory, and is not to be closed. */
GcvDevice gcv_device_of (GstMemory *memory);

/* Bracket calls into the engines. They do nothing for the CPU. */
gboolean gcv_device_enter (const GcvDevice *self, GError **error);
void gcv_device_leave (const GcvDevice *self);
