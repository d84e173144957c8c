/* Where an element runs: the code that it uses and, for CUDA, its context, stream and memory. */
#pragma once

#include <gcv/types.h>

#include "memory/allocator.h"

typedef struct {
  /* GCV_BACKEND_AUTO while closed. Written under the element's object lock. */
  GcvBackend backend;
  /* Holds a reference to the owner, which an offer may set before opening. The streaming thread may
   * change it and the allocator, under the object lock. */
  GcvContext context;
  GcvStream stream;
  GcvAllocator *allocator;
} GcvDevice;

gboolean gcv_device_open (
    GcvDevice *self, GstElement *element, GcvBackend wanted, gint device_id, GError **error);
void gcv_device_close (GcvDevice *self, GstElement *element);

/* Takes an open CUDA device to a context of another source. */
gboolean gcv_device_move (GcvDevice *self, GstElement *element, const GcvContextSource *source,
    gint device_id, GError **error);

/* For any thread. NULL on the host. */
GcvAllocator *gcv_device_ref_allocator (GcvDevice *self, GstElement *element);

/* For the element's set_context() and its queries. */
void gcv_device_accept_context (
    GcvDevice *self, GstElement *element, GstContext *offer, const gint *device_id);
gboolean gcv_device_answer_query (GcvDevice *self, GstElement *element, GstQuery *query);

/* The device that holds a plane of a meta. It borrows from @memory, and is not to be closed. */
GcvDevice gcv_device_of (GstMemory *memory);
