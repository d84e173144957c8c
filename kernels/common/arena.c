#include "common/arena.h"

#include <string.h>

#include "common/check.h"
#include "common/device.h"

#define ALIGNMENT 256

gpointer
gcv_host_alloc (gsize size, GError **error)
{
  gpointer data = g_try_malloc0 (MAX (size, 1));

  if (!data)
    gcv_fail_to_allocate (error, "host", size, 0);
  return data;
}

gpointer
gcv_arena_take (GcvArena *arena, gsize size)
{
  guint8 *array = arena->data ? arena->data + arena->size : NULL;

  arena->size += (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  return array;
}

gboolean
gcv_arena_init (
    GcvArena *arena, GcvBackend backend, GcvArenaLayout layout, gpointer owner, GError **error)
{
  const gboolean on_device = gcv_backend_is_on_device (backend);

  *arena = (GcvArena){ .backend = backend };
  layout (arena, owner);
  arena->data
      = on_device ? gcv_device_alloc (arena->size, error) : gcv_host_alloc (arena->size, error);
  if (!arena->data)
    return FALSE;

  arena->size = 0;
  layout (arena, owner);
  return !on_device
      || (gcv_stream_zero (GCV_THREAD_STREAM, arena->data, arena->size, error)
          && gcv_stream_wait (GCV_THREAD_STREAM, error));
}

gboolean
gcv_arena_write (const GcvArena *arena, gpointer to, gconstpointer from, gsize size, GError **error)
{
  if (gcv_backend_is_on_device (arena->backend))
    return gcv_stream_copy (GCV_THREAD_STREAM, to, from, size, error)
        && gcv_stream_wait (GCV_THREAD_STREAM, error);
  memcpy (to, from, size);
  return TRUE;
}

void
gcv_arena_clear (GcvArena *arena)
{
  if (gcv_backend_is_on_device (arena->backend))
    g_clear_pointer (&arena->data, gcv_device_free);
  else
    g_clear_pointer (&arena->data, g_free);
}
