/* Properties that another thread changes while frames flow. */
#include "conformance/session.h"

typedef struct {
  GstElement *element, *start;
  GPtrArray *settings;
  gint stop;
} Changer;

static gpointer
keep_changing (gpointer data)
{
  Changer *changer = data;

  for (guint i = 0; !g_atomic_int_get (&changer->stop); i++) {
    g_autoptr (GstStructure) stats = NULL;

    apply_setting (
        changer->element, changer->start, changer->settings->pdata[i % changer->settings->len]);
    if (g_object_class_find_property (G_OBJECT_GET_CLASS (changer->element), "stats"))
      g_object_get (changer->element, "stats", &stats, NULL);
    g_usleep (i % 7 * 20);
  }
  return NULL;
}

static GPtrArray *
settings_of (const Trial *trial)
{
  GPtrArray *settings = g_ptr_array_new_with_free_func (g_free);

  for (gint i = 0; i < MAX_SETTINGS && trial->subject->settings[i]; i++)
    g_ptr_array_add (settings, trial_expand (trial, trial->subject->settings[i]));
  return settings;
}

static void
test_changes (const Trial *trial)
{
  g_autoptr (Session) start = session_new_stopped (trial);
  g_autoptr (Session) session = session_new (trial);
  g_autoptr (GPtrArray) settings = settings_of (trial);
  Changer changer
      = { rig_element (session->rig, "e"), rig_element (start->rig, "e"), settings, FALSE };
  guint seen = 0;

  apply_setting (changer.element, changer.start, settings->pdata[0]);
  GThread *thread = g_thread_new ("changer", keep_changing, &changer);
  for (gint frame = 0; frame < 20 || seen + 1 < 1U << settings->len; frame++) {
    /* The calibrated aspect. */
    g_auto (Frames) frames
        = session_frames (session, trial->variant->cuda_memory ? "NV12" : "GRAY16_LE", 50, 28);
    guint matching = 0;

    session_push (session, &frames);
    g_autofree gchar *actual = session_pull (session);
    for (guint i = 0; i < settings->len; i++) {
      g_autofree gchar *expected = session_predict (session, &frames, settings->pdata[i]);
      matching |= (guint) g_str_equal (actual, expected) << i;
    }
    g_assert_cmpuint (matching, !=, 0);
    g_assert_cmpint (frame, <, 500);
    seen |= matching;
    session_remember (session, &frames, settings->pdata[g_bit_nth_lsf (matching, -1)]);
  }
  g_atomic_int_set (&changer.stop, TRUE);
  g_thread_join (thread);
}

static void
test_every_property_is_changed (void)
{
  g_autoptr (GHashTable) changed = g_hash_table_new (NULL, NULL);

  for (const Subject *subject = subjects; subject->name; subject++) {
    g_autoptr (Session) session = session_new_stopped (&(Trial){ subject, &cpu_variant });
    g_autofree gchar *all = g_strconcat (
        " ", subject->settings[0], " ", subject->settings[1], " ", subject->settings[2], NULL);
    guint count = 0;
    g_autofree GParamSpec **specs = g_object_class_list_properties (
        G_OBJECT_GET_CLASS (rig_element (session->rig, "e")), &count);

    for (guint i = 0; i < count; i++) {
      g_autofree gchar *word = g_strconcat (" ", specs[i]->name, "=", NULL);

      if (is_live_property (specs[i])
          && (GCV_HAVE_ANALYTICS || !g_str_equal (word, " analytics-meta=")))
        g_hash_table_insert (changed, specs[i],
            GINT_TO_POINTER (g_hash_table_lookup (changed, specs[i]) || strstr (all, word)));
    }
  }

  GHashTableIter iterator;
  gpointer spec = NULL, is_changed = NULL;
  for (g_hash_table_iter_init (&iterator, changed);
       g_hash_table_iter_next (&iterator, &spec, &is_changed);)
    if (!is_changed)
      g_error ("No setting changes %s", g_param_spec_get_name (spec));
}

static gboolean
has_settings (const Trial *trial)
{
  return trial->subject->settings[0] != NULL;
}

void
add_property_tests (void)
{
  add_trials ("properties", test_changes, has_settings);
  g_test_add_func ("/properties/every-one-is-changed", test_every_property_is_changed);
}
