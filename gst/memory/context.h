/* The CUDA context that memory and engines live in. A zeroed one stands for the host. */
#pragma once

#include <gst/gst.h>

typedef struct {
  /* A CUcontext. Two contexts are the same if these are. */
  gpointer handle;
  /* Keeps the handle alive. A GcvContext borrows it, unless its holder takes a reference. */
  GstObject *owner;
} GcvContext;

/* Bracket every call into CUDA. They do nothing for the host. */
gboolean gcv_context_push (GcvContext context, GError **error);
void gcv_context_pop (GcvContext context);

/* Where elements get their context, and how they share it within a pipeline. */
typedef struct {
  /* Keeps an owner that is on the right device, else finds or makes one, and sets the handle. */
  gboolean (*ensure) (GstElement *element, gint device_id, GcvContext *context, GError **error);
  /* GstElement's set_context(), which ensure() may call: takes a suitable @offer as the owner. */
  void (*accept) (GstElement *element, GstContext *offer, gint device_id, GcvContext *context);
  gboolean (*answer) (GstElement *element, GstQuery *query, GstObject *owner);
} GcvContextSource;
