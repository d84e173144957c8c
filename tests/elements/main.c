#include <gcv/elements.h>

#include "elements/suites.h"
#include "support/rig.h"

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  gst_init (&argc, &argv);
  g_assert_true (gcv_register_elements (NULL));
  add_alignment_tests ();
  add_backend_tests ();
  add_backlog_tests ();
  add_buffer_tests ();
  add_chain_tests ();
  add_cudadepthfilter_tests ();
  add_cudafast_tests ();
  add_cudaframecompare_tests ();
  add_cudapermuto_tests ();
  add_cudasegtree_tests ();
  add_cudasgm_tests ();
  add_input_watch_tests ();
  add_live_tests ();
  add_meta_tests ();
  add_pad_tests ();
  add_pairing_tests ();
  add_rectify_tests ();
  add_registration_tests ();
  add_render_tests ();
  add_rtp_tests ();
  add_seeking_tests ();
  add_stereotestsrc_tests ();
  return rig_run_tests ();
}
