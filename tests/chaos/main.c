/* Two live cameras feed cudasgm on seeded schedules of faults: `test-chaos [COUNT [FIRST]]`. */
#include <gcv/elements.h>

#include "chaos/camera.h"
#include "chaos/player.h"
#include "chaos/watchdog.h"
#include "support/rig.h"

#define USUAL_COUNT 50

static guint64 count, first;

static void
test_schedules (void)
{
  Tally total = { 0 };

  for (gint index = (gint) first; index < (gint) (first + count); index++) {
    g_autoptr (Schedule) schedule = schedule_new (index);

    watchdog_start (schedule, index);
    play_schedule (schedule, &total);
    watchdog_stop ();
  }
  g_test_message ("%" G_GUINT64_FORMAT " schedules, %" G_GUINT64_FORMAT
                  " frames, %" G_GUINT64_FORMAT " pairs",
      count, total.frames, total.pairs);
}

static gboolean
parse_number (const gchar *text, guint64 least, guint64 *number)
{
  return g_ascii_string_to_unsigned (text, 10, least, G_MAXINT / 2, number, NULL);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  gst_init (&argc, &argv);
  count = random_cases (USUAL_COUNT);
  if (argc > 3 || (argc > 1 && !parse_number (argv[1], 1, &count))
      || (argc > 2 && !parse_number (argv[2], 0, &first))) {
    g_printerr ("Usage: test-chaos [COUNT [FIRST]]\n");
    return 2;
  }

  g_assert_true (gcv_register_elements (NULL));
  g_assert_true (
      gst_element_register (NULL, "chaoscamera", GST_RANK_NONE, chaos_camera_get_type ()));
  g_test_add_func ("/chaos/schedules", test_schedules);
  return rig_run_tests ();
}
