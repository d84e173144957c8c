#include "flow/flow.h"

#include "common/engine.h"
#include "common/trace.h"
#include "flow/rules.h"

/* Holds a window with a border of one sample. */
#define SIDE (GCV_FLOW_MAX_WINDOW + 2)
#define AREA (SIDE * SIDE)
/* Samples that a vector unit takes at once. */
#define GROUP 16

typedef void (*SampleFunction) (const GcvLevel *level, GcvWindow window, gint side, gint16 *to);

static void
sample (const GcvLevel *level, GcvWindow window, gint side, gint16 *to)
{
  for (gint row = 0; row < side; row++)
    for (gint column = 0; column < side; column++)
      *to++ = gcv_window_sample (level, window, column, row);
}

/* The same in loops that a compiler vectorises. Each row's last group runs into the next row. */
static void
sample_by_rows (const GcvLevel *level, GcvWindow window, gint side, gint16 *to)
{
  guint16 mixed[AREA + SIDE + GROUP] = { 0 };

  if (window.x < 0 || window.y < 0 || window.x + gcv_round_up (side, GROUP) >= level->width
      || window.y + side >= level->height) {
    sample (level, window, side, to);
    return;
  }
  for (gint row = 0; row <= side; row++)
    for (gint group = 0; group < side; group += GROUP) {
      const guint8 *from = GCV_ROW (const guint8, level->plane, window.y + row) + window.x + group;

      for (gint i = 0; i < GROUP; i++)
        mixed[row * side + group + i] = gcv_flow_mix (from[i], from[i + 1], window.weight_x);
    }
  for (gint i = 0; i < side * side; i++)
    to[i] = gcv_flow_mix_rows (mixed[i], mixed[i + side], window.weight_y);
}

/* Products are summed in 32 bits for as long as they fit, which is faster. */
static gint64
dot (const gint16 *a, const gint16 *b, gint count)
{
  const gint run = GCV_FLOW_MAX_PRODUCTS;
  gint64 total = 0;

  for (gint start = 0; start < count; start += run) {
    gint sum = 0;

    for (gint i = start; i < MIN (start + run, count); i++)
      sum += a[i] * b[i];
    total += sum;
  }
  return total;
}

static gint
sum_of (const gint16 *values, gint count)
{
  gint sum = 0;

  for (gint i = 0; i < count; i++)
    sum += values[i];
  return sum;
}

static void
follow_on_level (const GcvFlowArgs *args, gint level, SampleFunction read, GcvFlowPoint *point)
{
  const gint side = args->window, wide = side + 2, n = side * side;
  const GcvFlowPlace start = point->to;
  gint16 s[AREA] = { 0 }, x[AREA] = { 0 }, y[AREA] = { 0 }, t[AREA] = { 0 };
  GcvFlowState state = GCV_FLOW_MOVING;

  read (&args->from.levels[level], gcv_window_around (point->from, level, wide), wide, t);
  for (gint row = 0; row < side; row++)
    for (gint column = 0; column < side; column++) {
      const gint16 *centre = &t[(row + 1) * wide + column + 1];

      s[row * side + column] = *centre;
      x[row * side + column] = (gint16) (centre[1] - centre[-1]);
      y[row * side + column] = (gint16) (centre[wide] - centre[-wide]);
    }

  const GcvPatchSums patch = { sum_of (s, n), sum_of (x, n), sum_of (y, n), dot (s, s, n),
    dot (s, x, n), dot (s, y, n), dot (x, x, n), dot (x, y, n), dot (y, y, n) };
  for (gint step = 0; step < GCV_FLOW_MAX_STEPS && state == GCV_FLOW_MOVING; step++) {
    read (&args->to.levels[level], gcv_window_around (point->to, level, side), side, t);

    const GcvTrialSums trial
        = { sum_of (t, n), dot (t, t, n), dot (t, s, n), dot (t, x, n), dot (t, y, n) };
    state = gcv_flow_step (args, level, &patch, &trial, point);
  }
  gcv_flow_end_level (point, level, state, start);
}

static void
follow_points (const GcvFlowArgs *args, gint first, gint end, SampleFunction read)
{
  for (GcvFlowPoint *point = args->points + first; point < args->points + end; point++)
    for (gint level = args->from.n_levels - 1; level >= 0 && point->is_alive; level--)
      follow_on_level (args, level, read, point);
}

static GCV_ITEM_SIGNATURE (follow_on_reference, GcvFlowArgs)
{
  follow_points (args, 0, count, sample);
  return TRUE;
}

static void
follow_by_rows (gconstpointer args, gint first, gint end)
{
  follow_points (args, first, end, sample_by_rows);
}

static GCV_ITEM_SIGNATURE (follow_on_cpu, GcvFlowArgs)
{
  gcv_run_items (follow_by_rows, args, count);
  return TRUE;
}

typedef struct {
  GCV_ITEM_SIGNATURE ((*follow), GcvFlowArgs);
} Functions;

static const Functions reference_functions = { follow_on_reference };
static const Functions cpu_functions = { follow_on_cpu };
#if GCV_HAVE_CUDA
static const Functions cuda_functions = { gcv_flow_launch };
#endif

gboolean
gcv_flow_follow (
    GcvBackend backend, const GcvFlowArgs *args, gint count, GcvStream stream, GError **error)
{
  GCV_TRACE ("flow");
  const Functions *functions
      = GCV_CHOOSE_FUNCTIONS (backend, cuda_functions, cpu_functions, reference_functions);

  return functions->follow (args, count, stream, error);
}
