#pragma once

#include <gst/gst.h>

#define GCV_AUTHOR "The gst-cudavision authors"

GST_ELEMENT_REGISTER_DECLARE (cudafast);
GST_ELEMENT_REGISTER_DECLARE (cudaframecompare);
GST_ELEMENT_REGISTER_DECLARE (cudapermuto);
GST_ELEMENT_REGISTER_DECLARE (cudasegtree);
GST_ELEMENT_REGISTER_DECLARE (cudasgm);
GST_ELEMENT_REGISTER_DECLARE (stereotestsrc);
GST_ELEMENT_REGISTER_DECLARE (visionjsonenc);
GST_ELEMENT_REGISTER_DECLARE (visionplyenc);
GST_ELEMENT_REGISTER_DECLARE (visionrender);
