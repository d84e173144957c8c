/* Errors name the place that raised them. */
#include <gcv/sgm.h>

#include "common/device.h"
#include "kernels/suites.h"
#include "support/testing.h"

static void
assert_place (const GError *error, const gchar *file, const gchar *function, gint line)
{
  g_autoptr (GError) copy = g_error_copy (error);
  GcvPlace place = { "none", "none", -1 };

  gcv_error_get_place (copy, &place.file, &place.function, &place.line);
  g_assert_cmpstr (place.file, ==, file);
  g_assert_cmpstr (place.function, ==, function);
  g_assert_cmpint (place.line, ==, line);
}

#define ASSERT_FAILS_HERE(call) \
  G_STMT_START \
  { \
    g_autoptr (GError) error = NULL; \
    g_assert_false (call); \
    assert_place (error, __FILE__, G_STRFUNC, __LINE__); \
  } \
  G_STMT_END

static void
test_callers_place (void)
{
  GcvSgmParams params = GCV_SGM_PARAMS_INIT;

  ASSERT_FAILS_HERE (gcv_fail (&error, GCV_ERROR_INPUT, "%d", 1));
  ASSERT_FAILS_HERE (gcv_check_range ("a", 2, 0, 1, &error));
  ASSERT_FAILS_HERE (gcv_check_real ("a", 2, 0, 1, &error));
  ASSERT_FAILS_HERE (gcv_check_channels ("a", 2, &error));
  ASSERT_FAILS_HERE (gcv_check_plane ("a", (GcvPlane){ 0 }, 1, 1, &error));
  ASSERT_FAILS_HERE (gcv_check_array ("a", NULL, 1, &error));
  ASSERT_FAILS_HERE (gcv_read_params (&params, NULL, &error));
  /* There is no device, or it has not this much. */
  ASSERT_FAILS_HERE (gcv_device_alloc ((gsize) 1 << 46, &error));
}

static void
test_no_place (void)
{
  g_autoptr (GError) ours = g_error_new_literal (GCV_ERROR, GCV_ERROR_INPUT, "a");
  g_autoptr (GError) foreign = g_error_new_literal (G_FILE_ERROR, G_FILE_ERROR_IO, "a");

  g_assert_cmpstr (g_quark_to_string (GCV_ERROR), ==, "GcvError");
  assert_place (ours, "none", "none", -1);
  assert_place (foreign, "none", "none", -1);
}

void
add_error_tests (void)
{
  g_test_add_func ("/errors/callers-place", test_callers_place);
  g_test_add_func ("/errors/no-place", test_no_place);
}
