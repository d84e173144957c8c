#include "base/chain.h"

typedef struct {
  GstMeta meta;
  GcvFence *fence;
} FenceMeta;

static gboolean
init_meta (GstMeta *meta, gpointer fence, GstBuffer *buffer)
{
  ((FenceMeta *) meta)->fence = gcv_fence_ref (fence);
  return TRUE;
}

static void
free_meta (GstMeta *meta, GstBuffer *buffer)
{
  g_autoptr (GcvFence) fence = ((FenceMeta *) meta)->fence;

  gcv_fence_finish (fence, NULL);
}

static gboolean
transform_meta (GstBuffer *to, GstMeta *meta, GstBuffer *from, GQuark type, gpointer data)
{
  return to == from || gst_buffer_add_meta (to, meta->info, ((FenceMeta *) meta)->fence);
}

static const GstMetaInfo *
get_info (void)
{
  static const gchar *no_tags[] = { NULL };
  static const GstMetaInfo *info;

  if (g_once_init_enter (&info))
    g_once_init_leave (&info,
        gst_meta_register (gst_meta_api_type_register ("GcvFenceMetaAPI", no_tags), "GcvFenceMeta",
            sizeof (FenceMeta), init_meta, free_meta, transform_meta));
  return info;
}

void
gcv_chain_attach (GstBuffer *buffer, GcvFence *fence)
{
  gst_buffer_add_meta (buffer, get_info (), fence);
}

gboolean
gcv_chain_finish (GstBuffer *buffer, GError **error)
{
  for (GstMeta *meta; (meta = gst_buffer_get_meta (buffer, get_info ()->api));) {
    if (!gcv_fence_finish (((FenceMeta *) meta)->fence, error))
      return FALSE;
    gst_buffer_remove_meta (buffer, meta);
  }
  return TRUE;
}
