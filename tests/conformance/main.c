/* What every element must hold up to in a long-running application. `-m slow` runs the endurance
 * tests at full length. */
#include <gcv/elements.h>

#include "conformance/subjects.h"

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  gst_init (&argc, &argv);
  g_assert_true (gcv_register_elements (NULL));
  add_stream_tests ();
  add_ending_tests ();
  add_layout_tests ();
  add_property_tests ();
  add_fault_tests ();
  add_full_device_tests ();
  add_context_tests ();
#if GCV_HAVE_CUDA
  add_integrated_tests ();
  add_nvmm_tests ();
#endif
  add_source_tests ();
  add_endurance_tests ();
  return rig_run_tests ();
}
