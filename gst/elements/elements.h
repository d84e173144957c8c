/* The list of the elements, and what defines one. */
#pragma once

#include <gst/gst.h>

#define GCV_FOR_EACH_ELEMENT(X) \
  X (cudadepthfilter) \
  X (cudafast) \
  X (cudaframecompare) \
  X (cudapermuto) \
  X (cudasegtree) \
  X (cudasgm) \
  X (cudatrack) \
  X (stereotestsrc) \
  X (visionimport) \
  X (visionjsonenc) \
  X (visionodometry) \
  X (visionpack) \
  X (visionpcdenc) \
  X (visionpfmenc) \
  X (visionplyenc) \
  X (visionrender) \
  X (visionunpack)

#define GCV_DECLARE_ELEMENT(name) GST_ELEMENT_REGISTER_DECLARE (name);
GCV_FOR_EACH_ELEMENT (GCV_DECLARE_ELEMENT)

#define GCV_AUTHOR "The gst-cudavision authors"

/* Defines its type, its registration, and a debug category of its name. */
#define GCV_DEFINE_ELEMENT(name, Type, prefix, parent_type) \
  static GstDebugCategory *GST_CAT_DEFAULT; \
  G_DEFINE_TYPE_WITH_CODE ( \
      Type, prefix, parent_type, GST_DEBUG_CATEGORY_INIT (GST_CAT_DEFAULT, #name, 0, #name)) \
  GST_ELEMENT_REGISTER_DEFINE (name, #name, GST_RANK_NONE, prefix##_get_type ())
#define GST_CAT_DEFAULT element_debug
