/* Elements that are linked straight hand frames over unfinished. Nobody else may notice. */
#include "elements/suites.h"
#include "support/digest.h"
#include "support/rig.h"
#include "support/samples.h"

#define FRAMES 4
#define STAGES 4

typedef enum { UNWATCHED, WATCHED, DROPPED } Meddling;

typedef struct {
  Meddling meddling;
  GString *digests;
  gint frames, unfinished;
} Stage;

static gboolean
is_unfinished (GstBuffer *buffer)
{
  const GType api = g_type_from_name ("GcvFenceMetaAPI");

  return api && gst_buffer_get_meta (buffer, api);
}

static void
add_digest (GString *digests, GstSample *sample)
{
  g_autofree gchar *digest = digest_sample (sample);

  g_string_append (digests, digest);
}

static GstPadProbeReturn
meddle (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Stage *stage = data;
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);
  g_autoptr (GstSample) sample = gst_sample_new (info->data, caps, NULL, NULL);

  stage->unfinished += is_unfinished (info->data);
  if (stage->meddling == WATCHED)
    add_digest (stage->digests, sample);
  return stage->meddling == DROPPED && stage->frames++ == 1 ? GST_PAD_PROBE_DROP : GST_PAD_PROBE_OK;
}

/* The matcher's settings keep the GPU busy for longer than the others take to queue their work. */
static gchar *
run_chain (const Variant *variant, const gchar *link, Meddling meddling)
{
  g_autoptr (GRand) random = case_random (0);
  g_autoptr (Rig) rig = rig_new (
      SOURCE (
          "in") "%s ! cudasgm name=0 backend=cuda layout=top-bottom num-disparities=512 paths=8 "
                "speckle-size=0 uniqueness=0 output=view ! %s cudapermuto name=1 backend=cuda "
                "mode=disparity ! %s "
                "cudadepthfilter name=2 backend=cuda temporal=true ! %s cudafast name=3 "
                "backend=cuda output=corners ! %s "
                "visionrender backend=cuda output=disparity !" SINK ("out"),
      variant->upload, link, link, link, link);
  GString *all = g_string_new (NULL);
  Stage stages[STAGES];

  for (gint i = 0; i < STAGES; i++) {
    stages[i] = (Stage){ meddling == DROPPED && i != 2 ? UNWATCHED : meddling, g_string_new (NULL),
      0, 0 };
    gst_pad_add_probe (rig_element (rig, (gchar[]){ (gchar) ('0' + i), 0 })->srcpads->data,
        GST_PAD_PROBE_TYPE_BUFFER, meddle, &stages[i], NULL);
  }
  for (gint i = 0; i < FRAMES; i++) {
    g_autoptr (GstSample) pair = sample_new_noise (random, "NV12", 640, 960, 0);

    rig_push (rig, "in", pair, i * GST_SECOND);
  }
  rig_end (rig, "in");
  for (gint i = meddling == DROPPED; i < FRAMES; i++) {
    g_autoptr (GstSample) result = rig_pull (rig, "out");

    g_assert_false (is_unfinished (gst_sample_get_buffer (result)));
    add_digest (all, result);
  }
  rig_expect_eos (rig, "out");

  for (gint i = 0; i < STAGES; i++) {
    g_assert_cmpint (
        stages[i].unfinished, ==, !*link ? FRAMES - (meddling == DROPPED && i == 3) : 0);
    g_string_append (all, stages[i].digests->str);
    g_string_free (stages[i].digests, TRUE);
  }
  return g_string_free (all, FALSE);
}

static void
test_changes_no_result (const Variant *variant)
{
  if (variant == &cpu_variant) {
    g_test_skip ("The CPU finishes each frame");
    return;
  }
  for (Meddling meddling = UNWATCHED; meddling <= DROPPED; meddling++) {
    g_autofree gchar *chained = run_chain (variant, "", meddling),
                     *apart = run_chain (variant, "identity !", meddling);

    g_assert_cmpstr (chained, ==, apart);
  }
}

void
add_chain_tests (void)
{
  add_variants ("/chain/changes-no-result", test_changes_no_result);
}
