/* Where in a buffer the pixels are, and buffers that cannot hold them. */
#include "conformance/session.h"
#include "support/samples.h"

static GBytes *
all_bytes (GstSample *sample)
{
  gpointer data = NULL;
  gsize size = 0;

  gst_buffer_extract_dup (gst_sample_get_buffer (sample), 0,
      gst_buffer_get_size (gst_sample_get_buffer (sample)), &data, &size);
  return g_bytes_new_take (data, size);
}

/* The same bytes in two memories that part within a plane. */
static GstSample *
sample_split (GstSample *sample)
{
  GstBuffer *buffer = gst_sample_get_buffer (sample);
  const GstBufferCopyFlags deep = GST_BUFFER_COPY_MEMORY | GST_BUFFER_COPY_DEEP;
  g_autoptr (GstBuffer) split = gst_buffer_append (gst_buffer_copy_region (buffer, deep, 0, 101),
      gst_buffer_copy_region (buffer, deep, 101, -1));

  return gst_sample_new (split, gst_sample_get_caps (sample), NULL, NULL);
}

typedef enum { PADDED, CROPPED, SPLIT, N_LAYOUTS } Layout;

static GstSample *
lay_out (Session *session, GstSample *plain, Layout layout)
{
  g_autoptr (GstSample) sample = layout == SPLIT
      ? sample_split (plain)
      : sample_relaid (session->random, plain, PICK (session->random, 2, 6, 20),
          layout == CROPPED ? PICK (session->random, 2, 6) : 0);

  return session->trial->variant->cuda_memory ? sample_to_cuda (sample) : g_steal_pointer (&sample);
}

/* The pushed buffers share their memory with the test's, as behind a tee. */
static void
test_formats (const Trial *trial)
{
  g_autoptr (Session) session = session_new (trial);
  /* Odd where that is possible, in a packed frame's halves too. */
  const gint height = trial->variant->cuda_memory ? 20 : 17;

  for (const gchar *const *format = input_formats (trial->variant->cuda_memory); *format; format++)
    for (Layout layout = 0; layout < (trial->variant->cuda_memory ? SPLIT : N_LAYOUTS); layout++) {
      g_auto (Frames) plain
          = session_frames (session, *format, odd_if_possible (trial->variant, 26), height);
      g_auto (Frames) pushed = { { lay_out (session, plain.pads[0], layout),
          lay_out (session, plain.pads[1], layout) } };
      g_autoptr (GBytes) before = all_bytes (pushed.pads[0]);

      session_push_raw (session, &pushed);
      session_expect (session, &plain);

      g_autoptr (GBytes) after = all_bytes (pushed.pads[0]);
      g_assert_true (g_bytes_equal (before, after));
    }
}

static GstPadProbeReturn
keep_buffer (GstPad *pad, GstPadProbeInfo *info, gpointer kept)
{
  gst_buffer_replace (kept, info->data);
  return GST_PAD_PROBE_OK;
}

/* A second reference to the buffer itself is what a tee holds. */
static void
test_shared_buffer (const Trial *trial)
{
  g_autoptr (GstBuffer) kept = NULL;
  g_autoptr (Session) session = session_new (trial);
  gpointer state = NULL;

  gst_pad_add_probe (
      session_source_pad (session, 0), GST_PAD_PROBE_TYPE_BUFFER, keep_buffer, &kept, NULL);
  session_check (session);
  for (GstMeta *meta; (meta = gst_buffer_iterate_meta (kept, &state));)
    g_assert_false (g_str_has_prefix (g_type_name (meta->info->type), "Gcv"));
}

static gboolean
let_go (
    GstBuffer *to, GstCustomMeta *meta, GstBuffer *from, GQuark type, gpointer data, gpointer kept)
{
  gst_clear_buffer ((GstBuffer **) kept);
  return TRUE;
}

static GstPadProbeReturn
keep_until_copied (GstPad *pad, GstPadProbeInfo *info, gpointer kept)
{
  info->data = gst_buffer_make_writable (info->data);
  gst_buffer_add_custom_meta (info->data, "LetsGo");
  return keep_buffer (pad, info, kept);
}

/* The tee's other branch is done with the buffer at the very time that the element copies it. */
static void
test_shared_until_copied (const Trial *trial)
{
  static GstBuffer *kept;
  g_autoptr (Session) session = session_new (trial);

  if (!gst_meta_get_info ("LetsGo"))
    gst_meta_register_custom ("LetsGo", (const gchar *[]){ NULL }, let_go, &kept, NULL);
  gst_pad_add_probe (rig_element (session->rig, "e")->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER,
      keep_until_copied, &kept, NULL);
  session_check (session);
  gst_clear_buffer (&kept);
}

static void
test_short_buffers (const Trial *trial)
{
  g_autoptr (Session) session = session_new (trial);

  for (gint i = 0; i < 2 * session_pads (session); i++) {
    g_auto (Frames) frames = session_usual_frames (session);
    GstSample **sample = &frames.pads[i / 2];

    if (trial->variant->cuda_memory) {
      g_autoptr (GstSample) small = sample_new_noise (session->random, "NV12", 48, 2, 0);
      g_autoptr (GstSample) uploaded = sample_to_cuda (small);

      gst_sample_unref (*sample);
      *sample = sample_with_caps (uploaded, "height=28");
    } else {
      gst_buffer_set_size (gst_sample_get_buffer (*sample), i % 2 ? 0 : 48 * 42 - 1);
    }
    session_push_raw (session, &frames);
    rig_expect_error (session->rig, "too few for", "48x28 NV12");
    session_restart (session, GST_STATE_NULL);
    session_check (session);
    session_restart (session, GST_STATE_NULL);
  }
}

static void
test_size_limit (const Trial *trial)
{
  g_autoptr (Session) session = session_new (trial);

  for (GList *pad = rig_element (session->rig, "e")->sinkpads; pad; pad = pad->next)
    for (gint i = 0; i < 4; i++) {
      g_autofree gchar *text = g_strdup_printf ("%s,format=NV12,framerate=0/1,%s=%d,%s=2",
          trial->variant->cuda_memory ? IN_CUDA_MEMORY : "video/x-raw", i % 2 ? "width" : "height",
          GCV_MAX_SIZE + i / 2 * 2, i % 2 ? "height" : "width");
      g_autoptr (GstCaps) caps = gst_caps_from_string (text);

      g_assert_cmpint (gst_pad_query_accept_caps (pad->data, caps), ==, i < 2);
    }
}

void
add_layout_tests (void)
{
  add_trials ("formats", test_formats, NULL);
  add_trials ("shared-buffer", test_shared_buffer, NULL);
  add_trials ("shared-until-copied", test_shared_until_copied, NULL);
  add_trials ("short-buffers", test_short_buffers, NULL);
  add_trials ("size-limit", test_size_limit, NULL);
}
