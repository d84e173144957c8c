/* Two live cameras feed cudasgm on seeded schedules of faults: `test-chaos [COUNT [FIRST]]`. */
#include <gcv/elements.h>

#include "chaos/camera.h"
#include "chaos/journal.h"
#include "chaos/player.h"
#include "chaos/watchdog.h"
#include "support/rig.h"

#define USUAL_COUNT 50

static Tally total;

static void
play_watched (const Schedule *schedule)
{
  watchdog_start ();
  play_schedule (schedule, &total);
  watchdog_stop ();
}

static void
test_schedules (gconstpointer range)
{
  play_schedules (range, play_watched);
  g_test_message (
      "%" G_GUINT64_FORMAT " frames, %" G_GUINT64_FORMAT " pairs", total.frames, total.pairs);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  gst_init (&argc, &argv);
  const Range range = parse_range (argc, argv, USUAL_COUNT);

  g_assert_true (gcv_register_elements (NULL));
  g_assert_true (
      gst_element_register (NULL, "chaoscamera", GST_RANK_NONE, chaos_camera_get_type ()));
  g_test_add_data_func ("/chaos/schedules", &range, test_schedules);
  return rig_run_tests ();
}
