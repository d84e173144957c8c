/* For subclasses of GcvPair. */
#pragma once

#include "base/pair/state.h"

#define GCV_TYPE_PAIR (gcv_pair_get_type ())
GType gcv_pair_get_type (void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GcvPair, gst_object_unref)

void gcv_pair_class_set_pads (GcvPairClass *klass, const gchar *first, const gchar *second);
