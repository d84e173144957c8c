#include <glib.h>

#include "kernels/suites.h"

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_aligner_tests ();
  add_bilateral_tests ();
  add_compare_tests ();
  add_configure_tests ();
  add_correction_tests ();
  add_error_tests ();
  add_fast_tests ();
  add_flow_tests ();
  add_graph_tests ();
  add_guided_tests ();
  add_lattice_tests ();
  add_mask_tests ();
  add_odometry_tests ();
  add_picture_tests ();
  add_rectifier_tests ();
  add_refiner_tests ();
  add_depth_filter_tests ();
  add_segtree_tests ();
  add_reshape_tests ();
  add_sgm_tests ();
  add_sgm_stage_tests ();
  add_thread_tests ();
  add_tracker_tests ();
  return g_test_run ();
}
