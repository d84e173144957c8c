#include "memory/job.h"

#include <gcv/metas.h>

#include "common/check.h"
#include "common/device.h"
#include "debug.h"
#include "memory/kinds.h"

#define GST_CAT_DEFAULT gcv_memory_debug

typedef struct {
  GstMapInfo map;
  /* Where the backend finds it: the mapping itself, or a copy on the device. */
  gpointer data;
} Mapping;

static void
release_mapping (gpointer data)
{
  Mapping *mapping = data;
  GstMemory *memory = mapping->map.memory;

  gst_memory_unmap (memory, &mapping->map);
  gst_memory_unref (memory);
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

gboolean
gcv_job_end (GcvJob *job, GError **error)
{
  const gboolean done = gcv_job_wait (job, error);

  g_array_unref (job->mappings);
  g_clear_pointer (&job->opened, g_hash_table_unref);
  gcv_context_pop (job->device->context);
  return done;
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
  gst_memory_ref (memory);
  mapping.data = mapping.map.data;
  g_array_append_val (job->mappings, mapping);
  return mapping.data;
}

gpointer
gcv_job_write (GcvJob *job, GstMemory *memory, GError **error)
{
  return map (job, memory, GST_MAP_WRITE, maps_on_device (job, memory), error);
}

gpointer
gcv_job_read (GcvJob *job, GstMemory *memory, GError **error)
{
  const guint count = job->mappings->len;

  for (guint i = 0; i < count; i++)
    if (g_array_index (job->mappings, Mapping, i).map.memory == memory)
      return g_array_index (job->mappings, Mapping, i).data;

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
