/* Searches the part of a pipeline that feeds a pad. */
#pragma once

#include <gst/gst.h>

typedef enum {
  GCV_UPSTREAM_FOUND,
  /* The search goes on through all of the element's inputs, only its first, or none. */
  GCV_UPSTREAM_ALL_INPUTS,
  GCV_UPSTREAM_FIRST_INPUT,
  GCV_UPSTREAM_NO_INPUT,
} GcvUpstreamStep;

typedef GcvUpstreamStep (*GcvUpstreamFunc) (GstElement *element, gconstpointer data);

/* The nearest element that @func finds, from the one that has the source pad @pad or that feeds the
 * sink pad @pad, or NULL. @func sees a bin, and then what is in it. Other elements' locks are
 * taken, so the caller must hold none. */
GstElement *gcv_find_upstream (GstPad *pad, GcvUpstreamFunc func, gconstpointer data);
