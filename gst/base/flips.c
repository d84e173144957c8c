#include "base/flips.h"

#include <gst/video/video.h>

#include "base/upstream.h"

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

static GcvUpstreamStep
look_for_flip (GstElement *element, gconstpointer origin)
{
  if (is_from_factory (element, origin))
    return GCV_UPSTREAM_NO_INPUT;
  return is_flipping (element) ? GCV_UPSTREAM_FOUND : GCV_UPSTREAM_FIRST_INPUT;
}

GstElement *
gcv_find_flip (GstPad *srcpad, const gchar *origin)
{
  return gcv_find_upstream (srcpad, look_for_flip, origin);
}
