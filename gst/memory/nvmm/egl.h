/* On a Jetson, CUDA reaches a surface through an EGL image. Both calls need a context current. */
#pragma once

#include "memory/nvmm/surface.h"

/* Finds the device pointer of each plane, and returns the resource to give back. */
gpointer gcv_egl_register (GcvSurface *surface, guint8 *planes[GCV_SURFACE_PLANES], GError **error);
void gcv_egl_unregister (GcvSurface *surface, gpointer resource);
