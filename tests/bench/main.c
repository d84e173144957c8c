/* Usage: bench [PATTERN...], where * and ? are wildcards in case names. */
#include <cuda_runtime_api.h>
#include <gcv/elements.h>
#include <stdlib.h>

#include "bench/bench.h"
#include "common/device.h"
#include "support/testing.h"

#define WARM_UP_TIME (200 * GST_MSECOND)
#define RUNS 201
/* run-bench knows it too. */
#define EXIT_NO_GPU 3

static gchar **patterns;
static gsize free_at_mark;

gboolean
bench_wants (const gchar *name)
{
  for (gchar **pattern = patterns; *pattern; pattern++)
    if (g_pattern_match_simple (*pattern, name))
      return TRUE;
  return *patterns == NULL;
}

static gsize
free_memory (void)
{
  gsize available = 0, total = 0;

  g_assert_cmpint (cudaMemGetInfo (&available, &total), ==, cudaSuccess);
  return available;
}

void
bench_mark_memory (void)
{
  free_at_mark = free_memory ();
}

static int
compare_times (const void *a, const void *b)
{
  const GstClockTime first = *(const GstClockTime *) a, second = *(const GstClockTime *) b;

  return (first > second) - (first < second);
}

static GstClockTime
time_frame (void (*frame) (gpointer data, GcvStream stream), gpointer data, GcvStream stream)
{
  const GstClockTime start = gst_util_get_timestamp ();

  frame (data, stream);
  assert_ok (gcv_stream_wait (stream, &error));
  return gst_util_get_timestamp () - start;
}

gdouble
bench_percentile (GstClockTime *times, gint count, gint percent)
{
  const gint rank = (count - 1) * percent / 100;

  qsort (times, count, sizeof *times, compare_times);
  return (gdouble) times[rank] / GST_MSECOND;
}

gdouble
bench_measure (void (*frame) (gpointer data, GcvStream stream), gpointer data)
{
  GstClockTime times[RUNS];
  GcvStream stream = NULL;

  assert_ok (stream = gcv_stream_new (&error));
  for (GstClockTime spent = 0; spent < WARM_UP_TIME;)
    spent += time_frame (frame, data, stream);
  for (gint i = 0; i < RUNS; i++)
    times[i] = time_frame (frame, data, stream);
  gcv_stream_free (stream);

  return bench_percentile (times, RUNS, 50);
}

void
bench_run (const gchar *name, void (*frame) (gpointer data, GcvStream stream), gpointer data)
{
  const gdouble median = bench_measure (frame, data);

  g_print ("%s %.4f %.0f\n", name, median,
      ((gdouble) free_at_mark - (gdouble) free_memory ()) / (1 << 20));
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;

  gst_init (&argc, &argv);
  gcv_register_elements (NULL);
  patterns = argv + 1;
  if (gcv_device_count (&error) == 0) {
    g_printerr ("Only the cpu-* cases run without a GPU: %s\n", error->message);
    return EXIT_NO_GPU;
  }
  bench_sgm ();
  bench_depth_filter ();
  bench_alignment ();
  bench_fast ();
  bench_tracks ();
  bench_lattice ();
  bench_segtree ();
  bench_compare ();
  bench_pipelines ();
  bench_encoders ();
  return EXIT_SUCCESS;
}
