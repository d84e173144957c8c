/* NVMM surfaces made without NVIDIA's libraries, and stand-ins for a Jetson's EGL calls. */
#pragma once

#include <gst/gst.h>

#include "memory/nvmm/surface.h"

/* The picture of @sample, with wider rows. All kinds but GCV_SURFACE_SYSTEM need a GPU. */
GstSample *sample_to_surface (GstSample *sample, GcvSurfaceMemory memory);
GcvSurface *sample_peek_surface (GstSample *sample);

/* The EGL images and CUDA resources that have been made for arrays and not given back. */
gint surfaces_count_egl_objects (void);
