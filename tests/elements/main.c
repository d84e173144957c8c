#include <gst/gst.h>

#include "elements/suites.h"

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  gst_init (&argc, &argv);
  add_backend_tests ();
  add_cudafast_tests ();
  add_cudaframecompare_tests ();
  add_cudapermuto_tests ();
  add_cudasegtree_tests ();
  add_cudasgm_tests ();
  add_live_tests ();
  add_meta_tests ();
  add_pairing_tests ();
  add_rectify_tests ();
  add_render_tests ();
  add_rtp_tests ();
  add_stereotestsrc_tests ();
  return g_test_run ();
}
