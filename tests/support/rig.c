#include "support/rig.h"

#define PATIENCE (60 * GST_SECOND)

/* GLib and GStreamer lose a few blocks as they load and start. Suppressing those by name would take
 * a slow walk of the stack at every allocation, so leaks count only from the first test on. */
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
__attribute__ ((section (".preinit_array"), used)) static void (*before_loading) (void)
    = __lsan_disable;
#define count_leaks __lsan_enable
#else
#define count_leaks()
#endif

const Variant variants[] = {
  { "cpu", "cpu", FALSE, "" },
  { "cuda", "cuda", FALSE, "" },
  { "cuda-memory", "cuda", TRUE, "! cudaupload ! " IN_CUDA_MEMORY },
};

typedef struct {
  void (*test) (const Variant *variant);
  const Variant *variant;
} Run;

static void
run_variant (gconstpointer data)
{
  const Run *run = data;

  if (g_str_equal (run->variant->backend, "cpu") || require_gpu ())
    run->test (run->variant);
}

void
add_variants (const gchar *path, void (*test) (const Variant *variant))
{
  for (gsize i = 0; i < N_VARIANTS; i++) {
    g_autofree gchar *name = g_strconcat (path, "/", variants[i].name, NULL);
    const Run run = { test, &variants[i] };

    g_test_add_data_func_full (name, g_memdup2 (&run, sizeof run), run_variant, g_free);
  }
}

/* Creating a CUDA context takes far longer than most tests, so each rig is offered the first. */
static GstContext *first;

gint
rig_run_tests (void)
{
  count_leaks ();
  const gint status = g_test_run ();

  g_clear_pointer (&first, gst_context_unref);
  gst_deinit ();
  return status;
}

static void
share_context (GstBus *bus, GstMessage *message, gpointer data)
{
  GstContext *shared = g_atomic_pointer_get (&first);

  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_NEED_CONTEXT && shared) {
    gst_element_set_context (GST_ELEMENT (message->src), shared);
  } else if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_HAVE_CONTEXT && !shared) {
    gst_message_parse_have_context (message, &shared);
    g_atomic_pointer_set (&first, shared);
  }
}

Rig *
rig_new_stopped (const gchar *format, ...)
{
  Rig *rig = NULL;
  va_list args;

  va_start (args, format);
  g_autofree gchar *description = g_strdup_vprintf (format, args);
  va_end (args);

  assert_ok (rig = gst_parse_launch (description, &error));
  gst_bus_enable_sync_message_emission (GST_ELEMENT_BUS (rig));
  g_signal_connect (GST_ELEMENT_BUS (rig), "sync-message", G_CALLBACK (share_context), NULL);
  return rig;
}

Rig *
rig_play (Rig *rig)
{
  gst_element_set_state (rig, GST_STATE_PLAYING);
  return rig;
}

void
rig_stop (Rig *rig, GstState state)
{
  g_assert_cmpint (gst_element_set_state (rig, state), ==, GST_STATE_CHANGE_SUCCESS);
  /* Or it would remember an EOS. */
  gst_element_set_state (rig_element (rig, "out"), GST_STATE_NULL);
}

static gchar *
pop_text (Rig *rig, GstMessageType type, GstClockTime timeout)
{
  g_autoptr (GstMessage) message
      = gst_bus_timed_pop_filtered (GST_ELEMENT_BUS (rig), timeout, type);
  g_autoptr (GError) error = NULL;

  if (!message)
    return NULL;
  (type == GST_MESSAGE_ERROR ? gst_message_parse_error : gst_message_parse_warning) (
      message, &error, NULL);
  return g_strdup (error->message);
}

static void
assert_no_bus_error (Rig *rig)
{
  g_autofree gchar *text = pop_text (rig, GST_MESSAGE_ERROR, 0);

  g_assert_cmpstr (text, ==, NULL);
}

void
rig_free (Rig *rig)
{
  assert_no_bus_error (rig);
  gst_element_set_state (rig, GST_STATE_NULL);
  /* A bin finishes a state change in another thread. If that had the last reference, the frame that
   * an appsink keeps would outlive this call. */
  for (const GstClockTime start = gst_util_get_timestamp (); GST_OBJECT_REFCOUNT_VALUE (rig) > 1;
       g_usleep (100))
    g_assert_cmpuint (gst_util_get_timestamp () - start, <, PATIENCE);
  gst_object_unref (rig);
}

GstElement *
rig_element (Rig *rig, const gchar *name)
{
  g_autoptr (GstElement) element = gst_bin_get_by_name (GST_BIN (rig), name);

  g_assert_nonnull (element);
  return element;
}

void
rig_push (Rig *rig, const gchar *source, GstSample *sample, GstClockTime pts)
{
  GstAppSrc *src = GST_APP_SRC (rig_element (rig, source));
  GstBuffer *buffer = gst_buffer_copy (gst_sample_get_buffer (sample));

  GST_BUFFER_PTS (buffer) = pts;
  gst_app_src_set_caps (src, gst_sample_get_caps (sample));
  gst_app_src_push_buffer (src, buffer);
}

void
rig_end (Rig *rig, const gchar *source)
{
  gst_app_src_end_of_stream (GST_APP_SRC (rig_element (rig, source)));
}

GstSample *
rig_try_pull (Rig *rig, const gchar *sink)
{
  GstAppSink *appsink = GST_APP_SINK (rig_element (rig, sink));
  GstSample *sample = gst_app_sink_try_pull_sample (appsink, PATIENCE);

  if (!sample && !gst_app_sink_is_eos (appsink)) {
    assert_no_bus_error (rig);
    g_error ("Nothing reached %s", sink);
  }
  return sample;
}

GstSample *
rig_pull (Rig *rig, const gchar *sink)
{
  GstSample *sample = rig_try_pull (rig, sink);

  if (!sample)
    assert_no_bus_error (rig);
  g_assert_nonnull (sample);
  return sample;
}

GstSample *
rig_process (Rig *rig, GstSample *sample)
{
  rig_push (rig, "in", sample, 0);
  return rig_pull (rig, "out");
}

void
rig_expect_eos (Rig *rig, const gchar *sink)
{
  g_assert_null (rig_try_pull (rig, sink));
}

void
rig_expect_error (Rig *rig, const gchar *cause, const gchar *remedy)
{
  g_autofree gchar *text = pop_text (rig, GST_MESSAGE_ERROR, PATIENCE);

  g_assert_nonnull (text);
  assert_says (text, cause);
  assert_says (text, remedy);

  g_autofree gchar *second = pop_text (rig, GST_MESSAGE_ERROR, 100 * GST_MSECOND);
  g_assert_cmpstr (second, ==, NULL);
  gst_element_set_state (rig, GST_STATE_NULL);
}

void
assert_refusals (const Refusal *cases, gsize count)
{
  for (gsize i = 0; i < count; i++) {
    g_autoptr (Rig) rig = rig_new ("%s ! fakesink", cases[i].pipeline);
    rig_expect_error (rig, cases[i].cause, cases[i].remedy);
  }
}

gint
rig_count_warnings (Rig *rig, const gchar *words)
{
  for (gint count = 0;; count++) {
    g_autofree gchar *text = pop_text (rig, GST_MESSAGE_WARNING, 0);

    if (!text)
      return count;
    assert_says (text, words);
  }
}

guint64
rig_statistic (Rig *rig, const gchar *element, const gchar *field)
{
  g_autoptr (GstStructure) stats = NULL;
  guint64 value = 0;

  g_object_get (rig_element (rig, element), "stats", &stats, NULL);
  g_assert_true (gst_structure_get_uint64 (stats, field, &value));
  return value;
}

guint64
rig_count_uploads (Rig *rig)
{
  guint64 uploads = 0;

  for (const GList *link = GST_BIN_CHILDREN (rig); link; link = link->next)
    if (g_str_has_prefix (G_OBJECT_TYPE_NAME (link->data), "Gcv")
        && g_object_class_find_property (G_OBJECT_GET_CLASS (link->data), "backend"))
      uploads += rig_statistic (rig, GST_OBJECT_NAME (link->data), "uploads");
  return uploads;
}

gboolean
require_nvvideoconvert (void)
{
  g_autoptr (GstElementFactory) factory = gst_element_factory_find ("nvvideoconvert");

  if (!factory && g_strcmp0 (g_getenv ("GCV_REQUIRE_NVMM"), "1") == 0)
    g_test_fail_printf ("GCV_REQUIRE_NVMM is set, but there is no nvvideoconvert");
  else if (!factory)
    g_test_skip ("There is no nvvideoconvert");
  return factory != NULL;
}
