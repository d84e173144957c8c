/* The end of some work on the device that nobody has waited for yet, and what that work uses. Any
 * thread may call these. */
#pragma once

#include <gcv/types.h>

#include "memory/context.h"

typedef struct GcvFence GcvFence;

/* For what @stream holds now, with its @context current. */
GcvFence *gcv_fence_new (GcvContext context, GcvStream stream, GError **error);
GcvFence *gcv_fence_ref (GcvFence *self);
void gcv_fence_unref (GcvFence *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GcvFence, gcv_fence_unref)

/* Keeps @object until the fence is finished, which its maker must see to. */
void gcv_fence_hold (GcvFence *self, gpointer object, GDestroyNotify release);

/* Has @stream, of the current context, wait for the work. */
gboolean gcv_fence_order (GcvFence *self, GcvStream stream, GError **error);
gboolean gcv_fence_wait (GcvFence *self, GError **error);
/* Waits, and releases what is held, even if the work has failed. */
gboolean gcv_fence_finish (GcvFence *self, GError **error);
