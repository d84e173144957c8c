#include "base/upstream.h"

/* A pipeline may have a loop, so each pad is added only once. */
static void
add_peer (GPtrArray *srcpads, GstPad *sinkpad)
{
  g_autoptr (GstPad) peer = gst_pad_get_peer (sinkpad);

  if (peer && !g_ptr_array_find (srcpads, peer, NULL))
    g_ptr_array_add (srcpads, g_steal_pointer (&peer));
}

static void
add_inputs (GPtrArray *srcpads, GstPad *srcpad, GcvUpstreamStep step)
{
  g_autoptr (GstIterator) links = gst_pad_iterate_internal_links (srcpad);
  g_auto (GValue) sinkpad = G_VALUE_INIT;

  while (links && gst_iterator_next (links, &sinkpad) == GST_ITERATOR_OK) {
    add_peer (srcpads, g_value_get_object (&sinkpad));
    if (step == GCV_UPSTREAM_FIRST_INPUT)
      return;
    g_value_reset (&sinkpad);
  }
}

GstElement *
gcv_find_upstream (GstPad *pad, GcvUpstreamFunc func, gconstpointer data)
{
  g_autoptr (GPtrArray) srcpads = g_ptr_array_new_with_free_func (gst_object_unref);

  if (GST_PAD_IS_SRC (pad))
    g_ptr_array_add (srcpads, gst_object_ref (pad));
  else
    add_peer (srcpads, pad);

  for (guint i = 0; i < srcpads->len; i++) {
    /* The inner side of a ghost pad has none. */
    g_autoptr (GstElement) element = gst_pad_get_parent_element (srcpads->pdata[i]);
    const GcvUpstreamStep step = element ? func (element, data) : GCV_UPSTREAM_ALL_INPUTS;

    if (step == GCV_UPSTREAM_FOUND)
      return g_steal_pointer (&element);
    if (step != GCV_UPSTREAM_NO_INPUT)
      add_inputs (srcpads, srcpads->pdata[i], step);
  }
  return NULL;
}
