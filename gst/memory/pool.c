#include "memory/pool.h"

#include <gst/allocators/allocators.h>

#include "common/check.h"
#include "debug.h"
#include "memory/kinds.h"

#define GST_CAT_DEFAULT gcv_memory_debug

gboolean
gcv_output_pool_set_caps (GcvOutputPool *self, GstCaps *caps)
{
  if (self->pool)
    gst_buffer_pool_set_active (self->pool, FALSE);
  gst_clear_object (&self->pool);
  gst_clear_object (&self->shared_memory);
  self->negotiated = FALSE;
  self->kind = caps ? gcv_memory_kind_of_caps (caps, 0) : NULL;
  gst_caps_replace (&self->caps, caps);
  return !caps || gst_video_info_from_caps (&self->info, caps);
}

/* Returns the size of the pool's buffers, or 0 if it refuses. */
static guint
configure_pool (GstBufferPool *pool, GstCaps *caps, GstAllocator *allocator)
{
  GstStructure *config = gst_buffer_pool_get_config (pool);
  GstVideoInfo info;
  guint size = 0;

  gst_video_info_init (&info);
  gst_video_info_from_caps (&info, caps);
  gst_buffer_pool_config_set_params (config, caps, info.size, 0, 0);
  if (allocator)
    gst_buffer_pool_config_set_allocator (config, allocator, NULL);
  gst_buffer_pool_config_add_option (config, GST_BUFFER_POOL_OPTION_VIDEO_META);
  if (!gst_buffer_pool_set_config (pool, config))
    return 0;

  /* A CUDA pool widens the rows. */
  config = gst_buffer_pool_get_config (pool);
  gst_buffer_pool_config_get_params (config, NULL, &size, NULL, NULL);
  gst_structure_free (config);
  return size;
}

static GstAllocator *
find_shared_memory (GstQuery *query)
{
  g_autoptr (GstAllocator) allocator = NULL;

  if (gst_query_get_n_allocation_params (query) > 0)
    gst_query_parse_nth_allocation_param (query, 0, &allocator, NULL);
  if (!GST_IS_FD_ALLOCATOR (allocator)
      || GST_OBJECT_FLAG_IS_SET (allocator, GST_ALLOCATOR_FLAG_CUSTOM_ALLOC))
    return NULL;
  return g_steal_pointer (&allocator);
}

static guint
find_min_buffers (GstQuery *query)
{
  guint min_buffers = 0;

  if (gst_query_get_n_allocation_pools (query) > 0)
    gst_query_parse_nth_allocation_pool (query, 0, NULL, NULL, &min_buffers, NULL);
  return min_buffers;
}

guint
gcv_output_pool_query_min_buffers (const GcvOutputPool *self, GstPad *srcpad)
{
  g_autoptr (GstQuery) query = self->caps ? gst_query_new_allocation (self->caps, FALSE) : NULL;

  return query && gst_pad_peer_query (srcpad, query) ? find_min_buffers (query) : 0;
}

gboolean
gcv_output_pool_negotiate (GcvOutputPool *self, GstPad *srcpad, const GcvDevice *device)
{
  if (self->negotiated)
    return TRUE;

  const gboolean needs_pool = self->kind->accepts_pool != NULL;
  g_autoptr (GstQuery) query = gst_query_new_allocation (self->caps, needs_pool);

  if (!gst_pad_peer_query (srcpad, query) && GST_PAD_IS_FLUSHING (srcpad))
    return FALSE;
  GST_CAT_INFO_OBJECT (gcv_base_debug, srcpad, "negotiated %" GST_PTR_FORMAT, self->caps);
  self->negotiated = TRUE;
  self->min_buffers = find_min_buffers (query);
  self->takes_video_meta
      = needs_pool || gst_query_find_allocation_meta (query, GST_VIDEO_META_API_TYPE, NULL);
  self->takes_crop_meta
      = gst_query_find_allocation_meta (query, GST_VIDEO_CROP_META_API_TYPE, NULL);
  if (device->allocator)
    gcv_allocator_trim (device->allocator, FALSE);
  if (!needs_pool) {
    self->shared_memory = find_shared_memory (query);
    GST_INFO_OBJECT (
        srcpad, "frames leave in %s memory", self->shared_memory ? "shared" : "system");
    return TRUE;
  }

  /* Downstream's pool brings downstream's stream with it. */
  if (gst_query_get_n_allocation_pools (query) > 0)
    gst_query_parse_nth_allocation_pool (query, 0, &self->pool, NULL, NULL, NULL);
  if (self->pool
      && (!self->kind->accepts_pool (self->pool, device->context)
          || gst_buffer_pool_is_active (self->pool)))
    gst_clear_object (&self->pool);
  GST_INFO_OBJECT (srcpad, "frames leave in %s, from %s pool", self->kind->feature,
      self->pool ? "downstream's" : "our own");
  if (!self->pool)
    self->pool = self->kind->new_pool (device->context);
  return TRUE;
}

gboolean
gcv_output_pool_can_pass (const GcvOutputPool *self, const GcvFrame *view)
{
  if (!gcv_frame_is_whole (view) || gcv_memory_kind_of_caps (view->caps, 0) != self->kind)
    return FALSE;
  return gcv_frame_has_plain_layout (view)
      || (self->takes_video_meta
          && (self->takes_crop_meta || !gst_buffer_get_video_crop_meta (view->buffer)));
}

GstBuffer *
gcv_output_pool_pass (const GcvOutputPool *self, GstBuffer *input)
{
  if (!self->kind->open || gst_buffer_is_writable (input))
    return gst_buffer_make_writable (input);

  /* A copy may get only the picture's description, so it keeps the original from its pool. */
  GstBuffer *copy = gst_buffer_copy (input);
  gst_buffer_add_parent_buffer_meta (copy, input);
  gst_buffer_unref (input);
  return copy;
}

static gboolean
activate_pool (GcvOutputPool *self, GcvContext context)
{
  const gboolean configured = self->kind->configure_pool
      ? self->kind->configure_pool (self->pool, self->caps, context)
      : configure_pool (self->pool, self->caps, NULL) > 0;

  return configured && gst_buffer_pool_set_active (self->pool, TRUE);
}

static GstFlowReturn
acquire_buffer (GcvOutputPool *self, GcvContext context, GstBuffer **buffer, GError **error)
{
  GstFlowReturn flow = GST_FLOW_ERROR;

  if (gst_buffer_pool_is_active (self->pool) || activate_pool (self, context))
    flow = gst_buffer_pool_acquire_buffer (self->pool, buffer, NULL);
  if (flow == GST_FLOW_ERROR)
    gcv_fail (error, GCV_ERROR_NO_MEMORY,
        "Out of device memory for a %dx%d output frame. Scale the input down, or queue fewer "
        "frames downstream",
        self->info.width, self->info.height);
  return flow;
}

static GstFlowReturn
allocate_buffer (
    const GcvOutputPool *self, const GcvDevice *device, GstBuffer **buffer, GError **error)
{
  GstMemory *memory = gcv_allocator_alloc_for_host (device->allocator, self->info.size, error);

  if (!memory)
    return GST_FLOW_ERROR;
  *buffer = gst_buffer_new ();
  gst_buffer_append_memory (*buffer, memory);
  return GST_FLOW_OK;
}

static gboolean
meta_still_holds (GType api, gboolean same_geometry)
{
  if (api == GST_VIDEO_META_API_TYPE || api == GST_VIDEO_CROP_META_API_TYPE)
    return FALSE;

  for (const gchar *const *tag = gst_meta_api_type_get_tags (api); tag && *tag; tag++) {
    const gboolean geometric = g_str_equal (*tag, GST_META_TAG_VIDEO_SIZE_STR)
        || g_str_equal (*tag, GST_META_TAG_VIDEO_ORIENTATION_STR);

    if (geometric ? !same_geometry : !g_str_equal (*tag, GST_META_TAG_VIDEO_STR))
      return FALSE;
  }
  return TRUE;
}

GstFlowReturn
gcv_output_pool_new_buffer (GcvOutputPool *self, const GcvDevice *device, const GcvFrame *view,
    GstBuffer **buffer, GError **error)
{
  const GstFlowReturn flow = self->pool ? acquire_buffer (self, device->context, buffer, error)
                                        : allocate_buffer (self, device, buffer, error);
  const gboolean same_geometry = !view->map && view->info->width == self->info.width
      && view->info->height == self->info.height;
  GstMetaTransformCopy whole = { FALSE, 0, -1 };
  gpointer state = NULL;
  GstMeta *meta = NULL;

  if (flow != GST_FLOW_OK)
    return flow;

  gst_buffer_copy_into (
      *buffer, view->buffer, GST_BUFFER_COPY_FLAGS | GST_BUFFER_COPY_TIMESTAMPS, 0, -1);
  while ((meta = gst_buffer_iterate_meta (view->buffer, &state)))
    if (meta->info->transform_func && meta_still_holds (meta->info->api, same_geometry))
      meta->info->transform_func (*buffer, meta, view->buffer, _gst_meta_transform_copy, &whole);
  return GST_FLOW_OK;
}

/* Before GStreamer 1.28, unixfdsink takes no other memory. */
gboolean
gcv_output_pool_share (const GcvOutputPool *self, GstBuffer *buffer, GError **error)
{
  if (!self->shared_memory || gst_is_fd_memory (gst_buffer_peek_memory (buffer, 0)))
    return TRUE;

  const gsize size = gst_buffer_get_size (buffer);
  g_autoptr (GstMemory) memory = gst_allocator_alloc (self->shared_memory, size, NULL);
  GstMapInfo map;

  if (!memory || !gst_memory_map (memory, &map, GST_MAP_WRITE))
    return gcv_fail (error, GCV_ERROR_NO_MEMORY,
        "Downstream's allocator has no shared memory for a frame of %zu bytes", size);

  const gsize copied = gst_buffer_extract (buffer, 0, map.data, size);
  gst_memory_unmap (memory, &map);
  gst_buffer_replace_all_memory (buffer, g_steal_pointer (&memory));
  return copied == size
      || gcv_fail (error, GCV_ERROR_NO_MEMORY, "The frame could not be copied from the device");
}

gboolean
gcv_propose_allocation (GcvAllocator *allocator, guint held, GstQuery *query)
{
  GstCaps *caps = NULL;
  gboolean needs_pool = FALSE;
  GstVideoInfo info;

  gst_query_parse_allocation (query, &caps, &needs_pool);
  if (!caps || !gst_video_info_from_caps (&info, caps))
    return FALSE;

  const GcvMemoryKind *kind = gcv_memory_kind_of_caps (caps, 0);
  const GcvContext context = allocator ? gcv_allocator_get_context (allocator) : (GcvContext){ 0 };
  /* Whoever describes pictures in buffers makes those in its own way. */
  const gboolean can_offer
      = allocator && !kind->open && (!kind->contexts || kind->contexts == context.source);
  GstAllocator *pinned = kind->accepts_pool ? NULL : GST_ALLOCATOR (allocator);
  g_autoptr (GstBufferPool) pool = needs_pool && can_offer ? kind->new_pool (context) : NULL;
  const guint size = pool ? configure_pool (pool, caps, pinned) : 0;

  GST_DEBUG (
      "asking upstream for %u buffers in %s", held, pinned ? "pinned memory" : kind->feature);
  gst_query_add_allocation_meta (query, GST_VIDEO_META_API_TYPE, NULL);
  gst_query_add_allocation_meta (query, GST_VIDEO_CROP_META_API_TYPE, NULL);
  if (pinned)
    gst_query_add_allocation_param (query, pinned, NULL);
  /* An entry without a pool still tells a camera how many buffers to make. */
  gst_query_add_allocation_pool (
      query, size > 0 ? pool : NULL, size > 0 ? size : info.size, held, 0);
  return TRUE;
}
