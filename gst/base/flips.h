/* Finds elements upstream that mirror or turn the picture.
 *
 * They copy a meta without tags as it is, and tell its transform function nothing. A tag would make
 * them drop the meta, but upstream's CUDA elements too. So the pipeline itself is searched. */
#pragma once

#include <gst/gst.h>

/* The nearest such element between @srcpad and the next element upstream from the factory named
 * @origin, or NULL. */
GstElement *gcv_find_flip (GstPad *srcpad, const gchar *origin);
