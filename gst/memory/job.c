#include "memory/job.h"

#include <gcv/metas.h>

#include "common/check.h"
#include "common/device.h"
#include "debug.h"
#include "memory/kinds.h"

#define GST_CAT_DEFAULT gcv_memory_debug

typedef struct {
  GstMemory *memory;
  /* Its memory is NULL once it is unmapped. */
  GstMapInfo map;
  /* Where the backend finds it: the mapping itself, or a copy on the device. */
  gpointer data;
} Mapping;

static void
release_mapping (gpointer data)
{
  Mapping *mapping = data;

  if (mapping->map.memory)
    gst_memory_unmap (mapping->memory, &mapping->map);
  gst_memory_unref (mapping->memory);
}

static GcvStream
stream_of (GstBuffer *buffer, const GcvDevice *device)
{
  if (!device->context.handle || gst_buffer_n_memory (buffer) == 0)
    return NULL;

  GstMemory *memory = gst_buffer_peek_memory (buffer, 0);
  const GcvMemoryKind *kind = gcv_memory_kind_of (memory);
  return kind->get_stream && kind->get_context (memory).handle == device->context.handle
      ? kind->get_stream (memory)
      : NULL;
}

gboolean
gcv_job_begin (
    GcvJob *job, const GcvDevice *device, GstBuffer *input, GstBuffer *output, GError **error)
{
  if (!gcv_context_push (device->context, error))
    return FALSE;

  /* Downstream may still be reading the output's last frame on its stream, so that one comes first.
   */
  GcvStream stream = stream_of (output, device);
  if (!stream)
    stream = stream_of (input, device);

  *job = (GcvJob){
    .device = device,
    .backend = device->backend,
    .stream = stream ? stream : device->stream,
    .output = output,
    .mappings = g_array_new (FALSE, FALSE, sizeof (Mapping)),
  };
  g_array_set_clear_func (job->mappings, release_mapping);
  return TRUE;
}

gboolean
gcv_job_wait (GcvJob *job, GError **error)
{
  return !gcv_backend_is_on_device (job->backend) || gcv_stream_wait (job->stream, error);
}

static void
clear (GcvJob *job)
{
  g_clear_pointer (&job->mappings, g_array_unref);
  g_clear_pointer (&job->opened, g_hash_table_unref);
  g_clear_pointer (&job->foreign_writes, gcv_fence_unref);
  gcv_context_pop (job->device->context);
}

gboolean
gcv_job_end (GcvJob *job, GError **error)
{
  const gboolean done = gcv_job_wait (job, error);

  clear (job);
  return done;
}

gboolean
gcv_job_mark_picture (GcvJob *job, GError **error)
{
  if (!job->writes_foreign_memory)
    return TRUE;
  job->writes_foreign_memory = FALSE;
  job->foreign_writes = gcv_fence_new (job->device->context, job->stream, error);
  return job->foreign_writes != NULL;
}

gboolean
gcv_job_can_hand_over (const GcvJob *job)
{
  /* The next element would open the buffer a second time. */
  return gcv_backend_is_on_device (job->backend) && !job->writes_foreign_memory
      && !(job->opened && g_hash_table_contains (job->opened, job->output));
}

GcvFence *
gcv_job_hand_over (GcvJob *job, GError **error)
{
  g_autoptr (GcvFence) fence = gcv_fence_new (job->device->context, job->stream, error);

  if (!fence || (job->foreign_writes && !gcv_fence_wait (job->foreign_writes, error))) {
    gcv_job_end (job, NULL);
    return NULL;
  }

  /* What is mapped for writing could not be read. */
  for (guint i = 0; i < job->mappings->len; i++) {
    Mapping *mapping = &g_array_index (job->mappings, Mapping, i);

    if (!(mapping->map.flags & GST_MAP_WRITE))
      continue;
    if (GCV_IS_ALLOCATOR (mapping->memory->allocator))
      gcv_memory_set_fence (mapping->memory, fence);
    gst_memory_unmap (mapping->memory, &mapping->map);
    mapping->map.memory = NULL;
  }
  gcv_fence_hold (fence, g_steal_pointer (&job->mappings), (GDestroyNotify) g_array_unref);
  if (job->opened)
    gcv_fence_hold (fence, g_steal_pointer (&job->opened), (GDestroyNotify) g_hash_table_unref);
  clear (job);
  return g_steal_pointer (&fence);
}

GstBuffer *
gcv_job_open (GcvJob *job, GstBuffer *buffer, const GcvMemoryKind *kind, const GstVideoInfo *info,
    GError **error)
{
  if (!kind->open)
    return buffer;
  if (!job->opened)
    job->opened = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) gst_buffer_unref);

  GstBuffer *picture = g_hash_table_lookup (job->opened, buffer);
  if (picture)
    return picture;
  GST_LOG_OBJECT (job->element, "opening a buffer in %s", kind->feature);
  picture = kind->open (buffer, info, job->device->context, error);
  if (picture)
    g_hash_table_insert (job->opened, buffer, picture);
  return picture;
}

/* Whether the backend can read @memory where it is. */
static gboolean
is_in_reach (const GcvJob *job, GstMemory *memory)
{
  gconstpointer context = gcv_memory_get_context (memory).handle;

  return !gcv_backend_is_on_device (job->backend) || context == job->device->context.handle
      || (!context && gcv_allocator_reads_host_memory (job->device->allocator));
}

static gboolean
maps_on_device (const GcvJob *job, GstMemory *memory)
{
  return gcv_backend_is_on_device (job->backend) && gcv_memory_get_context (memory).handle;
}

static gpointer
map (GcvJob *job, GstMemory *memory, GstMapFlags flags, gboolean on_device, GError **error)
{
  Mapping mapping;

  if (!gcv_memory_kind_of (memory)->map (
          memory, &mapping.map, on_device ? flags | GCV_MAP_DEVICE : flags, job->stream, error)) {
    if (error && !*error)
      gcv_fail (error, GCV_ERROR_INPUT, "Could not map %zu bytes of %s", memory->size,
          memory->allocator->mem_type);
    return NULL;
  }
  GST_LOG_OBJECT (job->element, "mapped %zu bytes of %s on the %s", memory->size,
      memory->allocator->mem_type, on_device ? "device" : "host");

  job->uploads += on_device && gcv_memory_take_upload (memory);
  job->writes_foreign_memory
      |= on_device && flags & GST_MAP_WRITE && !GCV_IS_ALLOCATOR (memory->allocator);
  mapping.memory = gst_memory_ref (memory);
  mapping.data = mapping.map.data;
  g_array_append_val (job->mappings, mapping);
  return mapping.data;
}

gpointer
gcv_job_write (GcvJob *job, GstMemory *memory, GError **error)
{
  return map (job, memory, GST_MAP_WRITE, maps_on_device (job, memory), error);
}

static const Mapping *
find_mapping (const GcvJob *job, const GstMemory *memory)
{
  for (guint i = 0; i < job->mappings->len; i++)
    if (g_array_index (job->mappings, Mapping, i).memory == memory)
      return &g_array_index (job->mappings, Mapping, i);
  return NULL;
}

gconstpointer
gcv_job_read_on_host (GcvJob *job, GstMemory *memory, GError **error)
{
  const Mapping *mapping = find_mapping (job, memory);

  if (!mapping)
    return map (job, memory, GST_MAP_READ, FALSE, error);
  if (!(mapping->map.flags & GCV_MAP_DEVICE))
    return mapping->map.data;

  /* It cannot be mapped in a second way. */
  gconstpointer on_device = mapping->data;
  gpointer copy = gcv_job_new_readback (job, memory->maxsize, error);
  return copy && gcv_job_copy (job, copy, on_device, memory->size, error)
          && gcv_job_wait (job, error)
      ? copy
      : NULL;
}

gpointer
gcv_job_read (GcvJob *job, GstMemory *memory, GError **error)
{
  const guint count = job->mappings->len;
  const Mapping *mapping = find_mapping (job, memory);

  if (mapping)
    return mapping->data;

  gpointer data = map (job, memory, GST_MAP_READ, maps_on_device (job, memory), error);
  if (!data || is_in_reach (job, memory))
    return data;

  GcvPlane copy;
  GST_LOG_OBJECT (job->element, "uploading them from the host or another context");
  if (!gcv_job_new_plane (job, memory->size, 1, &copy, error)
      || !gcv_stream_copy (job->stream, copy.data, data, memory->size, error))
    return NULL;
  job->uploads++;
  g_array_index (job->mappings, Mapping, count).data = copy.data;
  return copy.data;
}

gboolean
gcv_job_copy (GcvJob *job, gpointer to, gconstpointer from, gsize size, GError **error)
{
  if (gcv_backend_is_on_device (job->backend))
    return size == 0 || gcv_stream_copy (job->stream, to, from, size, error);
  memcpy (to, from, size);
  return TRUE;
}

gpointer
gcv_job_new_readback (GcvJob *job, gsize size, GError **error)
{
  g_autoptr (GstMemory) memory = gcv_allocator_alloc_for_host (job->device->allocator, size, error);

  return memory ? map (job, memory, GST_MAP_WRITE, FALSE, error) : NULL;
}

GstMemory *
gcv_job_new_plane (GcvJob *job, gsize row_bytes, gint rows, GcvPlane *plane, GError **error)
{
  g_autoptr (GstMemory) memory
      = gcv_allocator_alloc (job->device->allocator, row_bytes * rows, error);

  *plane = (GcvPlane){ memory ? gcv_job_write (job, memory, error) : NULL, row_bytes };
  return plane->data ? memory : NULL;
}
