#include "base/flips.h"

#include <gst/video/video.h>

/* A pipeline may have a loop. */
#define MAX_LINKS 256

/* Of the input of @element. The stream's tag wins over a global one. */
static GstVideoOrientationMethod
find_tagged_orientation (GstElement *element)
{
  g_autoptr (GstPad) sinkpad = gst_element_get_static_pad (element, "sink");
  GstVideoOrientationMethod method = GST_VIDEO_ORIENTATION_IDENTITY;

  for (guint i = 0; sinkpad; i++) {
    g_autoptr (GstEvent) event = gst_pad_get_sticky_event (sinkpad, GST_EVENT_TAG, i);
    GstTagList *tags = NULL;

    if (!event)
      break;
    gst_event_parse_tag (event, &tags);
    if (gst_video_orientation_from_tag (tags, &method)
        && gst_tag_list_get_scope (tags) == GST_TAG_SCOPE_STREAM)
      break;
  }
  return method;
}

static gboolean
is_flipping (GstElement *element)
{
  GstVideoOrientationMethod method = GST_VIDEO_ORIENTATION_IDENTITY;

  if (GST_IS_VIDEO_DIRECTION (element))
    g_object_get (element, "video-direction", &method, NULL);
  if (method == GST_VIDEO_ORIENTATION_AUTO)
    method = find_tagged_orientation (element);
  return method != GST_VIDEO_ORIENTATION_IDENTITY;
}

static gboolean
is_from_factory (GstElement *element, const gchar *name)
{
  const GstElementFactory *factory = gst_element_get_factory (element);

  return factory && g_str_equal (GST_OBJECT_NAME (factory), name);
}

/* The source pad that feeds the first input behind @srcpad, or NULL. */
static GstPad *
step_upstream (GstPad *srcpad)
{
  g_autoptr (GstIterator) links = gst_pad_iterate_internal_links (srcpad);
  g_auto (GValue) sinkpad = G_VALUE_INIT;

  if (!links || gst_iterator_next (links, &sinkpad) != GST_ITERATOR_OK)
    return NULL;
  return gst_pad_get_peer (g_value_get_object (&sinkpad));
}

GstElement *
gcv_find_flip (GstPad *srcpad, const gchar *origin)
{
  g_autoptr (GstPad) pad = gst_object_ref (srcpad);

  for (gint i = 0; pad && i < MAX_LINKS; i++) {
    /* The inner side of a ghost pad has none. */
    g_autoptr (GstElement) element = gst_pad_get_parent_element (pad);

    if (element && is_from_factory (element, origin))
      return NULL;
    if (element && is_flipping (element))
      return g_steal_pointer (&element);

    GstPad *next = step_upstream (pad);
    gst_object_unref (pad);
    pad = next;
  }
  return NULL;
}
