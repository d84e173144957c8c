/* An application registers the elements itself, on a host that has the plugin too. */
#include <gcv/elements.h>

#include "elements/suites.h"
#include "support/rig.h"

static void
test_by_plugin_and_application (void)
{
  g_autoptr (GstElement) element = gst_element_factory_make ("cudafast", NULL);
  gpointer factory = gst_element_get_factory (element);

  g_object_add_weak_pointer (factory, &factory);
  g_assert_true (gst_plugin_register_static (GST_VERSION_MAJOR, GST_VERSION_MINOR, "twin", "A twin",
      gcv_register_elements, "1", "LGPL", "tests", "tests", "tests"));
  g_assert_true (gcv_register_elements (NULL));
  g_assert_nonnull (factory);
  g_object_remove_weak_pointer (factory, &factory);

  g_autoptr (GstElement) later = gst_element_factory_make ("cudafast", NULL);
  g_assert_cmpstr (GST_OBJECT_NAME (gst_element_get_factory (later)), ==, "cudafast");
}

void
add_registration_tests (void)
{
  g_test_add_func ("/registration/by-plugin-and-application", test_by_plugin_and_application);
}
