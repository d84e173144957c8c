/* The CUDA context that memory and engines live in. A zeroed one stands for the host. */
#pragma once

#include <gst/gst.h>

typedef struct GcvContextSource GcvContextSource;

typedef struct {
  /* A CUcontext. Two contexts are the same if these are. */
  gpointer handle;
  /* Keeps the handle alive. A GcvContext borrows it, unless its holder takes a reference. */
  GstObject *owner;
  const GcvContextSource *source;
} GcvContext;

/* Bracket every call into CUDA. They do nothing for the host. */
gboolean gcv_context_push (GcvContext context, GError **error);
void gcv_context_pop (GcvContext context);

/* Where elements get their context, and how they share it within a pipeline. */
struct GcvContextSource {
  /* Keeps an owner that is on the right device, else finds or makes one, and sets the handle. */
  gboolean (*ensure) (GstElement *element, gint device_id, GcvContext *context, GError **error);
  /* Optional: GstElement's set_context(), which ensure() may call. It takes a suitable @offer as
   * the owner. */
  void (*accept) (GstElement *element, GstContext *offer, gint device_id, GcvContext *context);
  /* Optional. */
  gboolean (*answer) (GstElement *element, GstQuery *query, GstObject *owner);
};

/* A device's primary context: that of CUDA's runtime, and so of NVIDIA's own elements. */
extern const GcvContextSource gcv_primary_contexts;
gint gcv_primary_context_get_device_id (GcvContext context);
