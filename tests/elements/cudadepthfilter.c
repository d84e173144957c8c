/* What cudadepthfilter adds to its engine: the meta, and when it forgets. */
#include "elements/disparity.h"
#include "elements/suites.h"
#include "support/rig.h"

#define MATCHER "cudasgm layout=side-by-side num-disparities=8 speckle-size=0 output=view "

static gboolean
have_equal_disparities (GstSample *first, GstSample *second)
{
  g_autoptr (Image) a = meta_disparity (first), b = meta_disparity (second);

  return memcmp (a->host.data, b->host.data, a->host.pitch * a->height) == 0;
}

/* Other noise on the right gives other matches in a view that stands still. */
static GstSample *
new_pair (GRand *random)
{
  g_autoptr (GRand) same = case_random (1);
  GstSample *sample = sample_new_noise (same, "GRAY8", 128, 32, 0);
  GstBuffer *buffer = gst_sample_get_buffer (sample);

  for (gint i = 0; i < 128 * 32; i++)
    if (i % 128 >= 64)
      gst_buffer_memset (buffer, i, between (random, 0, 255), 1);
  return sample;
}

static void
test_forgets_at_a_discontinuity (const Variant *variant)
{
  g_autoptr (GRand) random = case_random (0);
  g_autoptr (Rig) rig = rig_new (SOURCE ("in") "! " MATCHER "backend=%s ! tee name=t ! queue ! "
                                               "cudadepthfilter backend=%s temporal=true !" SINK (
                                                   "out") "t. ! queue !" SINK ("unfiltered"),
      variant->backend, variant->backend);

  for (gint i = 0; i < 4; i++) {
    g_autoptr (GstSample) pair = new_pair (random);

    if (i == 2)
      GST_BUFFER_FLAG_SET (gst_sample_get_buffer (pair), GST_BUFFER_FLAG_DISCONT);
    rig_push (rig, "in", pair, i * GST_SECOND);

    g_autoptr (GstSample) filtered = rig_pull (rig, "out"),
                          unfiltered = rig_pull (rig, "unfiltered");
    g_assert_cmpint (have_equal_disparities (filtered, unfiltered), ==, i % 2 == 0);
  }
}

static void
test_refusals (void)
{
  static const Refusal cases[] = {
    { "videotestsrc ! cudadepthfilter backend=cpu", "disparity meta", "cudasgm" },
    { "stereotestsrc ! " MATCHER "backend=cpu ! cudadepthfilter backend=cpu max-distance=3",
        "the rig's geometry", "Set calibration" },
    { "stereotestsrc ! " MATCHER "backend=cpu focal-length=90 baseline=0.1 ! "
      "cudadepthfilter backend=cpu min-distance=500 max-distance=3",
        "less than min-distance", "metres" },
  };

  assert_refusals (cases, G_N_ELEMENTS (cases));
}

void
add_cudadepthfilter_tests (void)
{
  add_variants ("/cudadepthfilter/forgets-at-a-discontinuity", test_forgets_at_a_discontinuity);
  g_test_add_func ("/cudadepthfilter/refusals", test_refusals);
}
