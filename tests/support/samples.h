/* Making and reading video samples, with GStreamer's own unpackers as the independent reader. */
#pragma once

#include <gst/video/video.h>

#include "support/image.h"

/* Random bytes, but for P010's unused bits. @padding, if any, widens rows and shifts planes under a
 * video meta. */
GstSample *sample_new_noise (
    GRand *random, const gchar *format, gint width, gint height, gint padding);

/* The same picture in a new buffer of noise: with @padding as above, and with @margin pixels on
 * every side under a crop meta. */
GstSample *sample_relaid (GRand *random, GstSample *sample, gint padding, gint margin);

/* A copy of @sample whose caps also have @fields. */
GstSample *sample_with_caps (GstSample *sample, const gchar *fields);

GstVideoInfo sample_info (GstSample *sample);
gboolean sample_is_in_cuda_memory (GstSample *sample);

/* Component 0 is alpha; 1 to 3 are R, G, B or Y, U, V. In 8 or 16 bits, as they are stored. */
Image *sample_component (GstSample *sample, gint component);
/* What the elements should analyse. */
Image *sample_gray (GstSample *sample);

Image *image_crop (const Image *image, gint x, gint y, gint width, gint height);
/* The contents of @memory, which must have this @size. */
gpointer memory_dup (GstMemory *memory, gsize size);
Image *image_from_memory (GstMemory *memory, gint width, gint height, gint sample_size);

/* Formats that elements take in this kind of memory. */
const gchar *const *input_formats (gboolean cuda_memory);
