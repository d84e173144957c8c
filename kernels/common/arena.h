/* An engine's scratch memory: one allocation on any backend, cut into arrays. */
#pragma once

#include <gcv/types.h>

G_BEGIN_DECLS

typedef struct {
  GcvBackend backend;
  guint8 *data;
  gsize size;
  /* On the host: the allocation, in which the data starts at a whole cache line. */
  gpointer block;
} GcvArena;

/* Arenas of one size, such as one for each thread. */
typedef struct {
  guint8 *data;
  gsize size;
} GcvArenaParts;

/* Takes the arrays that @owner needs from @arena. It runs twice: to measure, then to place. */
typedef void (*GcvArenaLayout) (GcvArena *arena, gpointer owner);

/* The memory starts as zeros. */
gboolean gcv_arena_init (
    GcvArena *arena, GcvBackend backend, GcvArenaLayout layout, gpointer owner, GError **error);
void gcv_arena_clear (GcvArena *arena);

/* Copies host memory to @to in the arena, and waits for that. */
gboolean gcv_arena_write (
    const GcvArena *arena, gpointer to, gconstpointer from, gsize size, GError **error);

gpointer gcv_arena_take (GcvArena *arena, gsize size);
#define GCV_ARENA_NEW(arena, type, count) ((type *) gcv_arena_take (arena, sizeof (type) * (count)))

GcvArenaParts gcv_arena_take_parts (GcvArena *arena, gsize size, gint count);
/* It is there to take arrays from, and is not cleared. */
GcvArena gcv_arena_part (const GcvArenaParts *parts, gint index);

/* Zeroed host memory for g_free(), or NULL with @error set. */
gpointer gcv_host_alloc (gsize size, GError **error);

G_END_DECLS
