#include "memory/allocator.h"

#include <gcv/metas.h>

#include "common/arena.h"
#include "common/device.h"
#include "debug.h"

#define GST_CAT_DEFAULT gcv_memory_debug

/* Bounds what a burst of frames, or sizes no longer in use, can leave behind. */
#define MAX_SPARE_BLOCKS 32
#define PINNED_ALIGNMENT 256
/* A mapping whose stream follows the fence. */
#define MAP_ORDERED (GST_MAP_FLAG_LAST << 8)

typedef struct {
  gsize size;
  /* The bytes at the start that are worth copying. */
  gsize used;
  gpointer device;
  /* Pinned, and allocated at the first host mapping. It may be the device's side too. */
  gpointer host;
  /* For its copies. A green context has no per-thread stream. */
  GcvStream stream;
  GMutex lock;
  gboolean device_is_stale, host_is_stale;
  /* Mappings through which the host may still write. */
  gint host_writers;
  /* Whether an upload has yet to be counted. */
  gboolean uploaded;
  /* Of the last work that wrote to it and was not waited for, or NULL. */
  GcvFence *fence;
} Block;

typedef struct {
  GstMemory memory;
  /* Owned by the memory without a parent. */
  Block *block;
} Memory;

struct _GcvAllocator {
  GstAllocator parent;
  GcvContext context;
  GcvHostMemory host_memory;
  /* Under the object lock. The last block returned comes first. */
  GQueue spares;
  gboolean closed;
};

G_DEFINE_TYPE (GcvAllocator, gcv_allocator, GST_TYPE_ALLOCATOR)

static void
free_block (gpointer data, gpointer allocator)
{
  const GcvContext context = GCV_ALLOCATOR (allocator)->context;
  Block *block = data;

  if (gcv_context_push (context, NULL)) {
    if (block->device != block->host)
      g_clear_pointer (&block->device, gcv_device_free);
    g_clear_pointer (&block->stream, gcv_stream_free);
    g_clear_pointer (&block->host, gcv_pinned_free);
    gcv_context_pop (context);
  }
  g_mutex_clear (&block->lock);
  g_free (block);
}

static Block *
new_block (GcvAllocator *self, gsize size, gboolean single_copy, GError **error)
{
  if (!gcv_context_push (self->context, error))
    return NULL;

  Block *block = g_new0 (Block, 1);
  g_mutex_init (&block->lock);
  block->size = size;
  if (single_copy)
    block->device = block->host = gcv_pinned_alloc (MAX (size, 1), error);
  else
    block->device = gcv_device_alloc (MAX (size, 1), error);
  block->stream = block->device ? gcv_stream_new (error) : NULL;
  gcv_context_pop (self->context);
  if (!block->stream) {
    free_block (block, self);
    return NULL;
  }
  GST_DEBUG_OBJECT (
      self, "allocated %zu bytes %s", size, single_copy ? "for both sides" : "on the device");
  return block;
}

static gboolean
is_single_copy (const Block *block)
{
  return block->device == block->host;
}

static Block *
take_spare (GcvAllocator *self, gsize size, gboolean single_copy)
{
  Block *block = NULL;

  GST_OBJECT_LOCK (self);
  for (GList *link = self->spares.head; link; link = link->next)
    if (((Block *) link->data)->size == size && is_single_copy (link->data) == single_copy) {
      block = link->data;
      g_queue_delete_link (&self->spares, link);
      break;
    }
  GST_OBJECT_UNLOCK (self);
  return block;
}

static GstMemory *
wrap_block (GstAllocator *allocator, Block *block, GstMemory *parent, GstMemoryFlags flags,
    gsize offset, gsize size)
{
  Memory *memory = g_new (Memory, 1);

  gst_memory_init (&memory->memory, flags, allocator, parent, block->size, 0, offset, size);
  memory->block = block;
  return &memory->memory;
}

static GstMemory *
allocate (GcvAllocator *self, gsize size, gboolean single_copy, GError **error)
{
  if (!self) {
    gpointer data = gcv_host_alloc (size, error);
    return data ? gcv_memory_new_take (data, size) : NULL;
  }

  Block *block = take_spare (self, size, single_copy);
  if (!block)
    block = new_block (self, size, single_copy, error);
  if (!block)
    return NULL;
  block->used = size;
  block->device_is_stale = block->host_is_stale = block->uploaded = FALSE;
  return wrap_block (GST_ALLOCATOR (self), block, NULL, 0, 0, size);
}

static gboolean
refresh (Block *block, gboolean on_device, GError **error)
{
  gboolean *stale = on_device ? &block->device_is_stale : &block->host_is_stale;

  if (!on_device && !block->host)
    block->host = gcv_pinned_alloc (MAX (block->size, 1), error);
  if (!on_device && !block->host)
    return FALSE;
  if (!*stale || is_single_copy (block))
    return TRUE;
  GST_LOG ("%s %zu bytes", on_device ? "uploading" : "downloading", block->used);
  if (!gcv_stream_copy (block->stream, on_device ? block->device : block->host,
          on_device ? block->host : block->device, block->used, error)
      || !gcv_stream_wait (block->stream, error))
    return FALSE;
  *stale = on_device && block->host_writers > 0;
  block->uploaded |= on_device;
  return TRUE;
}

static gboolean
prepare_locked (GstMemory *memory, gboolean on_device, GError **error)
{
  const GcvContext context = GCV_ALLOCATOR (memory->allocator)->context;
  Block *block = ((Memory *) memory)->block;

  if (on_device ? !block->device_is_stale : block->host && !block->host_is_stale)
    return TRUE;
  if (!gcv_context_push (context, error))
    return FALSE;

  const gboolean fresh = refresh (block, on_device, error);
  gcv_context_pop (context);
  return fresh;
}

GstMemory *
gcv_allocator_alloc (GcvAllocator *self, gsize size, GError **error)
{
  return allocate (self, size, FALSE, error);
}

GstMemory *
gcv_allocator_alloc_for_host (GcvAllocator *self, gsize size, GError **error)
{
  g_autoptr (GstMemory) memory
      = allocate (self, size, self && self->host_memory != GCV_HOST_MEMORY_APART, error);

  /* The host's side now, or a later mapping would fail with no word of the cause. */
  return memory && (!self || prepare_locked (memory, FALSE, error)) ? g_steal_pointer (&memory)
                                                                    : NULL;
}

gboolean
gcv_allocator_reads_host_memory (GcvAllocator *self)
{
  return self->host_memory == GCV_HOST_MEMORY_SHARED;
}

/* For upstream's pools. */
static GstMemory *
alloc_memory (GstAllocator *allocator, gsize size, GstAllocationParams *params)
{
  const gsize whole = params->prefix + size + params->padding;
  g_autoptr (GError) error = NULL;
  g_autoptr (GstMemory) memory = params->align < PINNED_ALIGNMENT
      ? gcv_allocator_alloc_for_host (GCV_ALLOCATOR (allocator), whole, &error)
      : NULL;

  /* Pinning only saves time, so upstream need not fail with it. */
  if (!memory) {
    GST_INFO_OBJECT (
        allocator, "no pinned memory: %s", error ? error->message : "too wide an alignment");
    return gst_allocator_alloc (NULL, size, params);
  }
  memset (((Memory *) memory)->block->host, 0, whole);
  ((Memory *) memory)->block->device_is_stale = TRUE;
  gst_memory_resize (memory, (gssize) params->prefix, size);
  return g_steal_pointer (&memory);
}

static void
free_memory (GstAllocator *allocator, GstMemory *memory)
{
  GcvAllocator *self = GCV_ALLOCATOR (allocator);
  Block *surplus = NULL;

  if (!memory->parent) {
    g_clear_pointer (&((Memory *) memory)->block->fence, gcv_fence_unref);
    GST_OBJECT_LOCK (self);
    g_queue_push_head (&self->spares, ((Memory *) memory)->block);
    if (self->closed || self->spares.length > MAX_SPARE_BLOCKS)
      surplus = g_queue_pop_tail (&self->spares);
    GST_OBJECT_UNLOCK (self);
  }
  if (surplus)
    free_block (surplus, self);
  g_free (memory);
}

void
gcv_memory_upload (GstMemory *memory)
{
  if (!GCV_IS_ALLOCATOR (memory->allocator))
    return;

  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker
      = g_mutex_locker_new (&((Memory *) memory)->block->lock);
  prepare_locked (memory, TRUE, NULL);
}

void
gcv_memory_set_fence (GstMemory *memory, GcvFence *fence)
{
  Block *block = ((Memory *) memory)->block;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&block->lock);

  g_clear_pointer (&block->fence, gcv_fence_unref);
  block->fence = gcv_fence_ref (fence);
}

gboolean
gcv_memory_map (
    GstMemory *memory, GstMapInfo *map, GstMapFlags flags, GcvStream stream, GError **error)
{
  if (!GCV_IS_ALLOCATOR (memory->allocator))
    return gst_memory_map (memory, map, flags);

  Block *block = ((Memory *) memory)->block;
  const gboolean on_device = (flags & GCV_MAP_DEVICE) != 0;

  g_mutex_lock (&block->lock);
  const gboolean prepared = (!block->fence
                                || (on_device ? gcv_fence_order (block->fence, stream, error)
                                              : gcv_fence_wait (block->fence, error)))
      && prepare_locked (memory, on_device, error);
  g_mutex_unlock (&block->lock);
  return prepared && gst_memory_map (memory, map, flags | MAP_ORDERED);
}

gboolean
gcv_memory_take_upload (GstMemory *memory)
{
  if (!GCV_IS_ALLOCATOR (memory->allocator))
    return FALSE;

  Block *block = ((Memory *) memory)->block;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&block->lock);
  const gboolean uploaded = block->uploaded;
  block->uploaded = FALSE;
  return uploaded;
}

static gboolean
writes_on_host (const GstMapInfo *map)
{
  return (map->flags & (GST_MAP_WRITE | GCV_MAP_DEVICE)) == GST_MAP_WRITE;
}

static gpointer
map_memory (GstMemory *memory, GstMapInfo *map, gsize max_size)
{
  Block *block = ((Memory *) memory)->block;
  const gboolean on_device = (map->flags & GCV_MAP_DEVICE) != 0;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&block->lock);
  g_autoptr (GError) error = NULL;

  if ((block->fence && !(map->flags & MAP_ORDERED) && !gcv_fence_wait (block->fence, &error))
      || !prepare_locked (memory, on_device, &error)) {
    GST_ERROR_OBJECT (memory->allocator, "%s", error->message);
    return NULL;
  }
  if (map->flags & GST_MAP_WRITE)
    *(on_device ? &block->host_is_stale : &block->device_is_stale) = TRUE;
  block->host_writers += writes_on_host (map);
  return on_device ? block->device : block->host;
}

static void
unmap_memory (GstMemory *memory, GstMapInfo *map)
{
  Block *block = ((Memory *) memory)->block;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&block->lock);

  block->host_writers -= writes_on_host (map);
}

static GstMemory *
share_memory (GstMemory *memory, gssize offset, gssize size)
{
  return wrap_block (memory->allocator, ((Memory *) memory)->block,
      memory->parent ? memory->parent : memory, GST_MEMORY_FLAG_READONLY, memory->offset + offset,
      size < 0 ? memory->size - offset : (gsize) size);
}

void
gcv_allocator_trim (GcvAllocator *self, gboolean closed)
{
  GST_OBJECT_LOCK (self);
  GQueue spares = self->spares;
  g_queue_init (&self->spares);
  self->closed = closed;
  GST_OBJECT_UNLOCK (self);

  g_queue_foreach (&spares, free_block, self);
  g_queue_clear (&spares);
}

static void
finalize (GObject *object)
{
  GcvAllocator *self = GCV_ALLOCATOR (object);

  gcv_allocator_trim (self, TRUE);
  gst_object_unref (self->context.owner);
  G_OBJECT_CLASS (gcv_allocator_parent_class)->finalize (object);
}

static void
gcv_allocator_class_init (GcvAllocatorClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = finalize;
  GST_ALLOCATOR_CLASS (klass)->alloc = alloc_memory;
  GST_ALLOCATOR_CLASS (klass)->free = free_memory;
}

static void
gcv_allocator_init (GcvAllocator *self)
{
  GstAllocator *allocator = GST_ALLOCATOR (self);

  allocator->mem_type = "GcvMemory";
  allocator->mem_map_full = map_memory;
  allocator->mem_unmap_full = unmap_memory;
  allocator->mem_share = share_memory;
  /* Copies are ordinary memory. */
  GST_OBJECT_FLAG_SET (self, GST_ALLOCATOR_FLAG_CUSTOM_ALLOC);
}

GcvAllocator *
gcv_allocator_new (GcvContext context)
{
  GcvAllocator *self = gst_object_ref_sink (g_object_new (GCV_TYPE_ALLOCATOR, NULL));

  self->context = context;
  self->host_memory = gcv_device_get_host_memory ();
  gst_object_ref (context.owner);
  return self;
}

GcvContext
gcv_allocator_get_context (GcvAllocator *self)
{
  return self->context;
}

void
gcv_memory_truncate (GstMemory *memory, gsize size)
{
  /* gst_memory_resize() takes only memory with a single reference. */
  memory->size = size;
  if (GCV_IS_ALLOCATOR (memory->allocator))
    ((Memory *) memory)->block->used = size;
}

GcvStream
gcv_memory_get_stream (GstMemory *memory)
{
  return ((Memory *) memory)->block->stream;
}
