#include "calibration/samples.h"

int
main (int argc, char **argv)
{
  /* Without gst_init(), which loading must not need. */
  g_test_init (&argc, &argv, NULL);
  add_format_tests ();
  add_key_tests ();
  add_lens_tests ();
  add_numpy_tests ();
  add_doubt_tests ();
  add_refusal_tests ();
  add_damage_tests ();
  add_public_case_tests ();
  return run_with_scratch_folder ();
}
