/* The binary interface of NVIDIA's libraries for NVMM, as far as we use it. An NVMM buffer maps to
 * a GcvSurface. Each struct is a prefix of NVIDIA's, which is the same in all its versions. */
#pragma once

#include <gst/gst.h>

#define GCV_SURFACE_PLANES 4

typedef enum {
  /* Device memory on a desktop GPU, and an array on a Jetson. */
  GCV_SURFACE_DEFAULT,
  GCV_SURFACE_PINNED,
  GCV_SURFACE_DEVICE,
  GCV_SURFACE_UNIFIED,
  GCV_SURFACE_ARRAY,
  GCV_SURFACE_HANDLE,
  GCV_SURFACE_SYSTEM,
} GcvSurfaceMemory;

/* NvBufSurfaceParams */
typedef struct {
  guint32 width, height, pitch;
  gint color_format;
  gboolean is_block_linear;
  guint64 descriptor;
  guint32 size;
  /* Not for an array. */
  guint8 *data;
  struct {
    guint32 count, width[GCV_SURFACE_PLANES], height[GCV_SURFACE_PLANES], pitch[GCV_SURFACE_PLANES],
        offset[GCV_SURFACE_PLANES], size[GCV_SURFACE_PLANES], pixel_size[GCV_SURFACE_PLANES];
    gpointer reserved[4 * GCV_SURFACE_PLANES];
  } planes;
  gpointer host_planes[GCV_SURFACE_PLANES];
  gpointer egl_image;
} GcvSurfaceFrame;

/* NvBufSurface */
typedef struct {
  guint32 device_id, batch_size, n_filled;
  guint8 is_contiguous;
  GcvSurfaceMemory memory;
  GcvSurfaceFrame *frames;
  gpointer reserved[4];
} GcvSurface;

/* Each is NULL on a host without NVIDIA's libraries. The last two return 0 for success. */
typedef struct {
  GstBufferPool *(*new_pool) (void);
  gint (*map_egl_image) (GcvSurface *surface, gint index);
  gint (*unmap_egl_image) (GcvSurface *surface, gint index);
} GcvSurfaceLibrary;

GcvSurfaceLibrary *gcv_surface_library_get (void);
