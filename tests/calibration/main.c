#include "calibration/samples.h"

int
main (int argc, char **argv)
{
  /* Without gst_init(), which loading must not need. */
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  add_format_tests ();
  add_damage_tests ();
  return g_test_run ();
}
