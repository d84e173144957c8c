#include "memory/fence.h"

#include "common/device.h"

typedef struct {
  gpointer object;
  GDestroyNotify release;
} Held;

struct GcvFence {
  GcvContext context;
  GcvEvent event;
  gint is_reached;
  GMutex lock;
  GArray *held;
};

static void
release_held (gpointer data)
{
  const Held *held = data;

  held->release (held->object);
}

GcvFence *
gcv_fence_new (GcvContext context, GcvStream stream, GError **error)
{
  GcvEvent event = gcv_event_new (stream, error);

  if (!event)
    return NULL;

  GcvFence *self = g_atomic_rc_box_new0 (GcvFence);
  self->context = context;
  self->event = event;
  self->held = g_array_new (FALSE, FALSE, sizeof (Held));
  g_array_set_clear_func (self->held, release_held);
  g_mutex_init (&self->lock);
  gst_object_ref (context.owner);
  return self;
}

GcvFence *
gcv_fence_ref (GcvFence *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  GcvFence *self = data;

  if (gcv_context_push (self->context, NULL)) {
    gcv_event_free (self->event);
    gcv_context_pop (self->context);
  }
  g_array_unref (self->held);
  g_mutex_clear (&self->lock);
  gst_object_unref (self->context.owner);
}

void
gcv_fence_unref (GcvFence *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

void
gcv_fence_hold (GcvFence *self, gpointer object, GDestroyNotify release)
{
  g_array_append_vals (self->held, &(Held){ object, release }, 1);
}

gboolean
gcv_fence_order (GcvFence *self, GcvStream stream, GError **error)
{
  return g_atomic_int_get (&self->is_reached) || gcv_stream_follow (stream, self->event, error);
}

gboolean
gcv_fence_wait (GcvFence *self, GError **error)
{
  if (g_atomic_int_get (&self->is_reached))
    return TRUE;
  if (!gcv_context_push (self->context, error))
    return FALSE;

  const gboolean is_reached = gcv_event_wait (self->event, error);
  gcv_context_pop (self->context);
  g_atomic_int_set (&self->is_reached, is_reached);
  return is_reached;
}

gboolean
gcv_fence_finish (GcvFence *self, GError **error)
{
  const gboolean is_reached = gcv_fence_wait (self, error);
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  g_array_set_size (self->held, 0);
  return is_reached;
}
