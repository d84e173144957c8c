/* Metas as bytes, from GStreamer 1.24 on. docs/metas.md has the format. */
#pragma once

#include "metas/meta.h"

#if GST_CHECK_VERSION(1, 24, 0)
/* Bytes become a meta only if @is_sound accepts them. */
void gcv_meta_make_serializable (GstMetaInfo *info, GcvMetaCheck is_sound);
#endif
