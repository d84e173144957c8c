#pragma once
#include <gcv/types.h>
G_BEGIN_DECLS
typedef enum {
  GCV_NUMBER_INT8,
  GCV_NUMBER_UINT8,
  GCV_NUMBER_INT16,
  GCV_NUMBER_UINT16,
  GCV_NUMBER_INT32,
  GCV_NUMBER_UINT32,
  GCV_NUMBER_INT64,
  GCV_NUMBER_UINT64,
  GCV_NUMBER_FLOAT,
  GCV_NUMBER_DOUBLE,
} GcvNumberType;
typedef struct {
  guint64 position;
  gint64 order;
} GcvComparison;
typedef struct {
  guint struct_size;
  GcvNumberType type;
} GcvCompareParams;
#define GCV_COMPARE_PARAMS_INIT \
  { \
    sizeof (GcvCompareParams), GCV_NUMBER_UINT8 \
  }
typedef struct _GcvCompare GcvCompare;
GCV_API GcvCompare *gcv_compare_new (
    GcvBackend backend, const GcvCompareParams *params, GError **error);
GCV_API gboolean gcv_compare_ranges (GcvCompare *compare, gconstpointer first, gsize first_length,
    gconstpointer second, gsize second_length, GcvComparison *result, GcvStream stream,
    GError **error);
GCV_API void gcv_compare_free (GcvCompare *compare);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GcvCompare, gcv_compare_free)
G_END_DECLS
