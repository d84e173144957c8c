#include <string.h>

#include "common/arena.h"
#include "common/check.h"
#include "common/engine.h"
#include "common/threads.h"
#include "common/trace.h"
#include "compare/rules.h"

typedef struct {
  gboolean (*compare) (
      const GcvCompareArgs *args, GcvNumberType type, GcvStream stream, GError **error);
} Functions;

struct _GcvCompare {
  const Functions *functions;
  GcvArena arena;
  GcvCompareParams params;
  GcvCompareState *state;
};

#define DEFINE_REFERENCE(Type) \
  static guint64 first_difference_##Type (gconstpointer first, gconstpointer second, gsize length) \
  { \
    const Type *a = first, *b = second; \
    for (gsize i = 0; i < length; i++) \
      if (a[i] < b[i] || b[i] < a[i]) \
        return 2 * i + (b[i] < a[i]); \
    return GCV_NO_DIFFERENCE; \
  }
GCV_FOR_NUMBER_TYPES (DEFINE_REFERENCE)

#define DESCRIBE(Type) { sizeof (Type), first_difference_##Type },
static const struct {
  gsize size;
  guint64 (*first_difference) (gconstpointer first, gconstpointer second, gsize length);
} types[] = { GCV_FOR_NUMBER_TYPES (DESCRIBE) };

static gboolean
reference_compare (const GcvCompareArgs *args, GcvNumberType type, GcvStream stream, GError **error)
{
  const gsize length = MIN (args->first_length, args->second_length);

  *args->result
      = gcv_comparison_of (args, types[type].first_difference (args->first, args->second, length));
  return TRUE;
}

/* Equal bytes hold no difference, so the C library's vector instructions pass over them. */
#define BLOCK_SIZE 4096
#define BLOCKS_PER_TASK 64

typedef struct {
  const GcvCompareArgs *args;
  GcvNumberType type;
  gsize size;
  /* The first so far. */
  guint64 *difference;
} Search;

static void
search_blocks (gconstpointer data, gint index, gint worker)
{
  const Search *search = data;
  const gsize element = types[search->type].size,
              first = (gsize) index * BLOCKS_PER_TASK * BLOCK_SIZE,
              end = MIN (first + BLOCKS_PER_TASK * BLOCK_SIZE, search->size);

  if (__atomic_load_n (search->difference, __ATOMIC_RELAXED) < 2 * (first / element))
    return;
  for (gsize at = first; at < end; at += BLOCK_SIZE) {
    const guint8 *a = (const guint8 *) search->args->first + at,
                 *b = (const guint8 *) search->args->second + at;
    const gsize size = MIN (BLOCK_SIZE, end - at);
    const guint64 difference = memcmp (a, b, size) == 0
        ? GCV_NO_DIFFERENCE
        : types[search->type].first_difference (a, b, size / element);

    if (difference != GCV_NO_DIFFERENCE) {
      gcv_lower (search->difference, 2 * (at / element) + difference);
      return;
    }
  }
}

static gboolean
cpu_compare (const GcvCompareArgs *args, GcvNumberType type, GcvStream stream, GError **error)
{
  const gsize size = MIN (args->first_length, args->second_length) * types[type].size;
  guint64 difference = GCV_NO_DIFFERENCE;

  gcv_run_tasks (search_blocks, &(Search){ args, type, size, &difference },
      (gint) (size / (BLOCKS_PER_TASK * BLOCK_SIZE)) + 1);
  *args->result = gcv_comparison_of (args, difference);
  return TRUE;
}

static const Functions reference_functions = { reference_compare };
static const Functions cpu_functions = { cpu_compare };
#if GCV_HAVE_CUDA
static const Functions cuda_functions = { gcv_compare_launch };
#endif

static void
lay_out (GcvArena *arena, gpointer owner)
{
  ((GcvCompare *) owner)->state = GCV_ARENA_NEW (arena, GcvCompareState, 1);
}

GcvCompare *
gcv_compare_new (GcvBackend backend, const GcvCompareParams *params, GError **error)
{
  g_autoptr (GcvCompare) compare = g_new0 (GcvCompare, 1);

  compare->functions
      = GCV_CHOOSE_FUNCTIONS (backend, cuda_functions, cpu_functions, reference_functions);
  compare->params = (GcvCompareParams) GCV_COMPARE_PARAMS_INIT;
  if (!gcv_read_params (&compare->params, params, error)
      || !gcv_check_range ("type", (gint) compare->params.type, 0, G_N_ELEMENTS (types) - 1, error)
      || !gcv_check_engine (backend, 1, 1, error)
      || !gcv_arena_init (&compare->arena, backend, lay_out, compare, error))
    return NULL;
  return g_steal_pointer (&compare);
}

gboolean
gcv_compare_ranges (GcvCompare *compare, gconstpointer first, gsize first_length,
    gconstpointer second, gsize second_length, GcvComparison *result, GcvStream stream,
    GError **error)
{
  g_return_val_if_fail (compare != NULL, FALSE);

  GCV_TRACE ("compare");
  const GcvNumberType type = compare->params.type;
  const GcvCompareArgs args
      = { first, second, first_length, second_length, result, compare->state };

  if ((first_length > 0 && !gcv_check_array ("first", first, types[type].size, error))
      || (second_length > 0 && !gcv_check_array ("second", second, types[type].size, error))
      || !gcv_check_array ("result", result, sizeof (guint64), error))
    return FALSE;
  return compare->functions->compare (&args, type, stream, error);
}

void
gcv_compare_free (GcvCompare *compare)
{
  if (!compare)
    return;
  gcv_arena_clear (&compare->arena);
  g_free (compare);
}
