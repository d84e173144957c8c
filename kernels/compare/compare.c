#include "common/arena.h"
#include "common/check.h"
#include "common/device.h"
#include "common/trace.h"
#include "compare/rules.h"

struct _GcvCompare {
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

static void
lay_out (GcvArena *arena, gpointer owner)
{
  ((GcvCompare *) owner)->state = GCV_ARENA_NEW (arena, GcvCompareState, 1);
}

GcvCompare *
gcv_compare_new (GcvBackend backend, const GcvCompareParams *params, GError **error)
{
  g_autoptr (GcvCompare) compare = g_new0 (GcvCompare, 1);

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
  if (gcv_backend_is_on_device (compare->arena.backend))
    return GCV_CUDA_CALL (gcv_compare_launch (&args, type, stream, error));
  *result = gcv_comparison_of (
      &args, types[type].first_difference (first, second, MIN (first_length, second_length)));
  return TRUE;
}

void
gcv_compare_free (GcvCompare *compare)
{
  if (!compare)
    return;
  gcv_arena_clear (&compare->arena);
  g_free (compare);
}
