#include "conformance/session.h"

#include "support/digest.h"
#include "support/samples.h"

#define FRAME_TIME (40 * GST_MSECOND)

const gchar *const source_names[2] = { "in", "second" };

typedef struct {
  /* First, so that frames_clear() clears the whole. */
  Frames frames;
  const gchar *setting;
} Past;

void
frames_clear (Frames *frames)
{
  for (gint i = 0; i < 2; i++)
    g_clear_pointer (&frames->pads[i], gst_sample_unref);
}

Session *
session_new_stopped (const Trial *trial)
{
  const Subject *subject = trial->subject;
  g_autofree gchar *description = trial_expand (trial, subject->description);
  Session *session = g_new (Session, 1);

  *session = (Session){ trial,
    subject->second_pad
        ? rig_new_stopped ("%s !" SINK ("out") SOURCE ("in") "! %s" SOURCE ("second") "! e.%s",
            description, subject->pad, subject->second_pad)
        : rig_new_stopped (SOURCE ("in") "! %s !" SINK ("out"), description),
    case_random (0), 0, g_array_new (FALSE, FALSE, sizeof (Past)), NULL };
  g_array_set_clear_func (session->history, (GDestroyNotify) frames_clear);
  return session;
}

Session *
session_new (const Trial *trial)
{
  Session *session = session_new_stopped (trial);

  rig_play (session->rig);
  return session;
}

static gboolean
accept_seek (GstElement *source, guint64 position, gpointer unused)
{
  return TRUE;
}

Session *
session_new_seekable (const Trial *trial)
{
  Session *session = session_new_stopped (trial);

  for (gint i = 0; i < session_pads (session); i++) {
    GstElement *source = rig_element (session->rig, source_names[i]);

    gst_app_src_set_stream_type (GST_APP_SRC (source), GST_APP_STREAM_TYPE_SEEKABLE);
    g_signal_connect (source, "seek-data", G_CALLBACK (accept_seek), NULL);
  }
  rig_play (session->rig);
  return session;
}

static void
free_without_twin (Session *session)
{
  rig_free (session->rig);
  g_rand_free (session->random);
  g_array_unref (session->history);
  g_free (session);
}

static void
forget_history (Session *session)
{
  g_array_set_size (session->history, 0);
  g_clear_pointer (&session->twin, free_without_twin);
}

void
session_free (Session *session)
{
  forget_history (session);
  free_without_twin (session);
}

gint
session_pads (const Session *session)
{
  return session->trial->subject->second_pad ? 2 : 1;
}

GstPad *
session_source_pad (const Session *session, gint index)
{
  return rig_element (session->rig, source_names[index])->srcpads->data;
}

Frames
session_frames (Session *session, const gchar *format, gint width, gint height)
{
  Frames frames;

  for (gint i = 0; i < 2; i++)
    frames.pads[i] = sample_new_noise (session->random, format, width,
        session->trial->subject->packed ? GST_ROUND_UP_2 (height) : height, 0);
  return frames;
}

Frames
session_usual_frames (Session *session)
{
  return session_frames (session, "NV12", 48, 28);
}

GstSample *
sample_to_cuda (GstSample *sample)
{
  GstBuffer *buffer = gst_sample_get_buffer (sample);
  const GstVideoMeta *layout = gst_buffer_get_video_meta (buffer);
  const GstVideoCropMeta *crop = gst_buffer_get_video_crop_meta (buffer);
  g_autoptr (Rig) rig = rig_new (SOURCE ("in") "! cudaupload ! " IN_CUDA_MEMORY " !" SINK ("out"));
  g_autoptr (GstCaps) caps = gst_caps_copy (gst_sample_get_caps (sample));
  g_autofree gchar *whole_size
      = crop ? g_strdup_printf ("width=%u,height=%u", layout->width, layout->height) : NULL;
  g_autoptr (GstSample) whole
      = crop ? sample_with_caps (sample, whole_size) : gst_sample_ref (sample);
  g_autoptr (GstSample) uploaded = rig_process (rig, whole);
  g_autoptr (GstBuffer) copy = gst_buffer_copy (gst_sample_get_buffer (uploaded));

  /* It was the uploader's first, which would make an element forget the frames before. */
  GST_BUFFER_FLAG_UNSET (copy, GST_BUFFER_FLAG_DISCONT);
  if (crop) {
    GstVideoCropMeta *kept = gst_buffer_get_video_crop_meta (copy);

    kept = kept ? kept : gst_buffer_add_video_crop_meta (copy);
    *kept = (GstVideoCropMeta){ kept->meta, crop->x, crop->y, crop->width, crop->height };
  }
  gst_caps_set_features (caps, 0, gst_caps_features_from_string ("memory:CUDAMemory"));
  return gst_sample_new (copy, caps, NULL, NULL);
}

void
session_push_raw (Session *session, const Frames *frames)
{
  for (gint i = 0; i < session_pads (session); i++)
    rig_push (session->rig, source_names[i], frames->pads[i], session->time);
  session->time += FRAME_TIME;
}

Frames
session_place (Session *session, const Frames *frames)
{
  Frames placed = { { NULL } };

  for (gint i = 0; i < session_pads (session); i++)
    placed.pads[i] = session->trial->variant->cuda_memory ? sample_to_cuda (frames->pads[i])
                                                          : gst_sample_ref (frames->pads[i]);
  return placed;
}

Frames
session_chain_frames (Session *session, gint scale)
{
  g_auto (Frames) plain = session_frames (session, "NV12", 100 * scale, 28 * scale);

  return session_place (session, &plain);
}

void
session_push (Session *session, const Frames *frames)
{
  g_auto (Frames) placed = session_place (session, frames);

  session_push_raw (session, &placed);
}

gchar *
session_pull (Session *session)
{
  g_autoptr (GstSample) result = rig_pull (session->rig, "out");

  return digest_sample (result);
}

static gchar *
process_with (Session *fresh, const Frames *frames, const gchar *setting)
{
  if (setting) {
    g_autoptr (Session) start = session_new_stopped (fresh->trial);

    apply_setting (rig_element (fresh->rig, "e"), rig_element (start->rig, "e"), setting);
  }
  if (GST_STATE_TARGET (fresh->rig) != GST_STATE_PLAYING)
    rig_play (fresh->rig);
  session_push_raw (fresh, frames);
  return session_pull (fresh);
}

static Session *
replay (const Session *session)
{
  Session *fresh = session_new_stopped (session->trial);

  for (guint i = 0; i < session->history->len; i++) {
    const Past *past = &g_array_index (session->history, Past, i);

    g_free (process_with (fresh, &past->frames, past->setting));
  }
  return fresh;
}

gchar *
session_predict (Session *session, const Frames *frames, const gchar *setting)
{
  g_autoptr (Session) fresh = replay (session);

  return process_with (fresh, frames, setting);
}

void
session_remember (Session *session, const Frames *frames, const gchar *setting)
{
  g_clear_pointer (&session->twin, session_free);
  if (!session->trial->subject->remembers)
    return;

  const Past kept = { { { gst_sample_ref (frames->pads[0]), gst_sample_ref (frames->pads[1]) } },
    g_intern_string (setting) };
  g_array_append_val (session->history, kept);
}

void
session_expect (Session *session, const Frames *frames)
{
  g_autofree gchar *actual = session_pull (session);
  g_autoptr (Session) twin = session->twin ? g_steal_pointer (&session->twin) : replay (session);
  g_autofree gchar *expected = process_with (twin, frames, NULL);

  g_assert_cmpstr (actual, ==, expected);
  session_remember (session, frames, NULL);
  if (session->history->len > 0)
    session->twin = g_steal_pointer (&twin);
}

void
session_check (Session *session)
{
  g_auto (Frames) frames = session_usual_frames (session);

  session_push (session, &frames);
  session_expect (session, &frames);
}

void
session_end (Session *session)
{
  for (gint i = 0; i < session_pads (session); i++)
    rig_end (session->rig, source_names[i]);
}

void
session_seek (Session *session, GstClockTime position)
{
  g_assert_true (gst_element_seek_simple (
      session->rig, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, (gint64) position));
  forget_history (session);
  session->time = position;
}

void
session_restart (Session *session, GstState through)
{
  rig_stop (session->rig, through);
  forget_history (session);
  session->time = 0;
  rig_play (session->rig);
}

gboolean
is_live_property (const GParamSpec *spec)
{
  return g_str_has_prefix (g_type_name (spec->owner_type), "Gcv")
      && spec->flags & GST_PARAM_MUTABLE_PLAYING;
}

void
apply_setting (GstElement *element, GstElement *start, const gchar *setting)
{
  g_auto (GStrv) words = g_strsplit (setting, " ", -1);
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  g_autoptr (GArray) values = g_array_new (FALSE, FALSE, sizeof (GValue));
  guint count = 0;
  g_autofree GParamSpec **specs
      = g_object_class_list_properties (G_OBJECT_GET_CLASS (element), &count);

  g_array_set_clear_func (values, (GDestroyNotify) g_value_unset);
  for (guint i = 0; i < count; i++) {
    GValue value = G_VALUE_INIT;

    if (!is_live_property (specs[i]))
      continue;
    g_object_get_property (G_OBJECT (start), specs[i]->name, &value);

    g_autofree gchar *prefix = g_strconcat (specs[i]->name, "=", NULL);
    for (gchar **word = words; *word; word++)
      if (g_str_has_prefix (*word, prefix))
        g_assert_true (gst_value_deserialize (&value, *word + strlen (prefix)));
    g_ptr_array_add (names, (gpointer) specs[i]->name);
    g_array_append_val (values, value);
  }
  g_object_setv (
      G_OBJECT (element), names->len, (const gchar **) names->pdata, (GValue *) values->data);
}
