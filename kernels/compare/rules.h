/* What the comparer's two backends share. */
#pragma once

#include <gcv/compare.h>

#include "common/inline.h"

G_BEGIN_DECLS

/* In the order of GcvNumberType. */
#define GCV_FOR_NUMBER_TYPES(DO) \
  DO (gint8) \
  DO (guint8) \
  DO (gint16) \
  DO (guint16) DO (gint32) DO (guint32) DO (gint64) DO (guint64) DO (gfloat) DO (gdouble)

/* A difference is its position * 2, plus 1 if the first element is the greater. */
#define GCV_NO_DIFFERENCE G_MAXUINT64

/* Zero between calls. The difference is kept inverted for that. */
typedef struct {
  guint64 inverted_difference;
  guint32 finished_blocks;
} GcvCompareState;

typedef struct {
  gconstpointer first, second;
  gsize first_length, second_length;
  GcvComparison *result;
  GcvCompareState *state;
} GcvCompareArgs;

GCV_INLINE GcvComparison
gcv_comparison_of (const GcvCompareArgs *args, guint64 difference)
{
  const GcvComparison by_element = { difference / 2, difference % 2 ? 1 : -1 };
  const GcvComparison by_length = { MIN (args->first_length, args->second_length),
    (args->first_length > args->second_length) - (args->first_length < args->second_length) };

  return difference == GCV_NO_DIFFERENCE ? by_length : by_element;
}

gboolean gcv_compare_launch (
    const GcvCompareArgs *args, GcvNumberType type, GcvStream stream, GError **error);

G_END_DECLS
