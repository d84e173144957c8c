/* The few calls of the CUDA driver that its runtime lacks. They are looked up when first needed,
 * since linking the driver would make the library need one. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* CUdevResource, for multiprocessors. Toolkits before 12.4 do not declare it. */
typedef struct {
  guint8 header[96];
  guint multiprocessors;
  guint8 reserved[156];
} GcvDriverResource;

/* CUeglFrame, whose own header needs EGL's. */
typedef struct {
  gpointer planes[3];
  guint width, height, depth, pitch, n_planes, n_channels;
  gboolean is_pitch_linear;
  gint color_format, array_format;
} GcvEglFrame;

/* Each returns a CUresult, and is NULL if the driver lacks it. */
typedef struct {
  gint (*init) (guint flags);
  gint (*get_device) (gint *device, gint ordinal);
  gint (*retain_primary) (gpointer *context, gint device);
  gint (*release_primary) (gint device);
  gint (*push_context) (gpointer context);
  gint (*pop_context) (gpointer *context);
  gint (*get_context) (gpointer *context);
  gint (*get_resource) (gpointer context, GcvDriverResource *resource, gint type);
  gint (*register_egl_image) (gpointer *resource, gpointer image, guint flags);
  gint (*get_egl_frame) (GcvEglFrame *frame, gpointer resource, guint index, guint level);
  gint (*unregister_resource) (gpointer resource);
} GcvDriver;

GcvDriver *gcv_driver_get (void);

G_END_DECLS
