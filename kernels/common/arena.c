#define _DEFAULT_SOURCE
#include "common/arena.h"

#include <string.h>
#include <sys/mman.h>

#include "common/check.h"
#include "common/device.h"

#define ALIGNMENT 256
#define HUGE_PAGE (2 << 20)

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

GcvArenaParts
gcv_arena_take_parts (GcvArena *arena, gsize size, gint count)
{
  return (GcvArenaParts){ gcv_arena_take (arena, size * count), size };
}

GcvArena
gcv_arena_part (const GcvArenaParts *parts, gint index)
{
  return (GcvArena){ .data = parts->data + index * parts->size };
}

/* With zeros if @from is NULL. On a stream of its own, since the default one would wait for every
 * other, and a green context has no per-thread stream. */
static gboolean
fill_on_device (gpointer to, gconstpointer from, gsize size, GError **error)
{
  GcvStream stream = gcv_stream_new (error);

  if (!stream)
    return FALSE;

  const gboolean filled = (from ? gcv_stream_copy (stream, to, from, size, error)
                                : gcv_stream_zero (stream, to, size, error))
      && gcv_stream_wait (stream, error);
  gcv_stream_free (stream);
  return filled;
}

static guint8 *
align (gpointer data, gsize alignment)
{
  return (guint8 *) data + -(guintptr) data % alignment;
}

static guint8 *
allocate_on_host (GcvArena *arena, GError **error)
{
  arena->block = gcv_host_alloc (arena->size + ALIGNMENT, error);
  if (!arena->block)
    return NULL;
  /* Columns and hash tables touch a new page at nearly every step. It is only advice. */
  if (arena->size >= 2 * HUGE_PAGE)
    madvise (
        align (arena->block, HUGE_PAGE), (arena->size / HUGE_PAGE - 1) * HUGE_PAGE, MADV_HUGEPAGE);
  return align (arena->block, ALIGNMENT);
}

gboolean
gcv_arena_init (
    GcvArena *arena, GcvBackend backend, GcvArenaLayout layout, gpointer owner, GError **error)
{
  const gboolean on_device = gcv_backend_is_on_device (backend);

  *arena = (GcvArena){ .backend = backend };
  layout (arena, owner);
  arena->data = on_device ? gcv_device_alloc (arena->size, error) : allocate_on_host (arena, error);
  if (!arena->data)
    return FALSE;

  arena->size = 0;
  layout (arena, owner);
  return !on_device || fill_on_device (arena->data, NULL, arena->size, error);
}

gboolean
gcv_arena_write (const GcvArena *arena, gpointer to, gconstpointer from, gsize size, GError **error)
{
  if (gcv_backend_is_on_device (arena->backend))
    return fill_on_device (to, from, size, error);
  memcpy (to, from, size);
  return TRUE;
}

void
gcv_arena_clear (GcvArena *arena)
{
  if (gcv_backend_is_on_device (arena->backend))
    g_clear_pointer (&arena->data, gcv_device_free);
  else
    g_clear_pointer (&arena->block, g_free);
  arena->data = NULL;
}
