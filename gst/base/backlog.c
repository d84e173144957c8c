#include "base/backlog.h"

#include "debug.h"
#include "metas/meta.h"

#define GST_CAT_DEFAULT gcv_base_debug

/* More than a default queue's 200 buffers and an encoder's lookahead together. */
#define MAX_FRAMES 320
/* A default queue holds large frames for at most a second, and they fill a device much sooner. */
#define MAX_LARGE_FRAMES 128
#define LARGE_FRAME_SIZE (8 << 20)
/* Fewer are in flight in any pipeline. */
#define MIN_FRAMES_TO_BLAME 16

static G_DEFINE_QUARK (GcvBacklog, counted);

static void
count_release (gpointer frames)
{
  g_atomic_int_add ((gint *) frames, -1);
  g_atomic_rc_box_release (frames);
}

static void
warn_above (GcvBacklog *self, GstElement *element, gint limit)
{
  const gint frames = self->frames ? g_atomic_int_get (self->frames) : 0;

  if (self->warned || frames <= limit)
    return;
  self->warned = TRUE;
  GST_ELEMENT_WARNING (element, RESOURCE, NO_SPACE_LEFT,
      ("Downstream holds the results of %d frames, which stay in memory even after a video "
       "encoder. Set keep-metas=false on the last element that needs them, or queue fewer frames",
          frames),
      (NULL));
}

void
gcv_backlog_add (GcvBacklog *self, GstElement *element, GstBuffer *buffer)
{
  GstMiniObject *last_plane = NULL;
  gpointer state = NULL;
  gsize size = 0;

  for (const GstMeta *meta; (meta = gst_buffer_iterate_meta (buffer, &state));) {
    const GcvMetaDescriptor *descriptor = gcv_meta_get_descriptor (meta->info);

    for (guint i = 0; descriptor && i < descriptor->n_planes; i++) {
      GstMemory *plane = gcv_meta_get_plane (meta, i);

      if (!plane)
        continue;
      last_plane = GST_MINI_OBJECT (plane);
      if (gst_mini_object_get_qdata (last_plane, counted_quark ()))
        return;
      size += plane->maxsize;
    }
  }
  if (!last_plane)
    return;

  if (!self->frames)
    self->frames = g_atomic_rc_box_new0 (gint);
  g_atomic_int_inc (self->frames);
  gst_mini_object_set_qdata (
      last_plane, counted_quark (), g_atomic_rc_box_acquire (self->frames), count_release);
  warn_above (self, element, size >= LARGE_FRAME_SIZE ? MAX_LARGE_FRAMES : MAX_FRAMES);
}

void
gcv_backlog_explain_shortage (GcvBacklog *self, GstElement *element)
{
  warn_above (self, element, MIN_FRAMES_TO_BLAME);
}

void
gcv_backlog_clear (GcvBacklog *self)
{
  g_clear_pointer (&self->frames, g_atomic_rc_box_release);
  self->warned = FALSE;
}
