/* The lexicographical order of two ranges of numbers. */
#pragma once

#include <gcv/types.h>

G_BEGIN_DECLS

/**
 * GcvNumberType:
 * @GCV_NUMBER_INT8: #gint8
 * @GCV_NUMBER_UINT8: #guint8
 * @GCV_NUMBER_INT16: #gint16
 * @GCV_NUMBER_UINT16: #guint16
 * @GCV_NUMBER_INT32: #gint32
 * @GCV_NUMBER_UINT32: #guint32
 * @GCV_NUMBER_INT64: #gint64
 * @GCV_NUMBER_UINT64: #guint64
 * @GCV_NUMBER_FLOAT: #gfloat
 * @GCV_NUMBER_DOUBLE: #gdouble
 */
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

/**
 * GcvComparison:
 * @position: of the elements that decide, or else the shorter range's length
 * @order: -1 if the first range is less, 1 if the second is, else 0
 */
typedef struct {
  guint64 position;
  gint64 order;
} GcvComparison;

/**
 * GcvCompareParams:
 * @struct_size: set by %GCV_COMPARE_PARAMS_INIT, so that fields can be appended
 * @type: of the elements
 */
typedef struct {
  guint struct_size;
  GcvNumberType type;
} GcvCompareParams;

/**
 * GCV_COMPARE_PARAMS_INIT:
 *
 * The defaults. Start every #GcvCompareParams from it.
 */
#define GCV_COMPARE_PARAMS_INIT \
  { \
    sizeof (GcvCompareParams), GCV_NUMBER_UINT8 \
  }

typedef struct _GcvCompare GcvCompare;

/**
 * gcv_compare_new: (skip)
 *
 * Makes a comparer for ranges of any length, on the same terms as gcv_sgm_new().
 */
GCV_API GcvCompare *gcv_compare_new (
    GcvBackend backend, const GcvCompareParams *params, GError **error);

/**
 * gcv_compare_ranges: (skip)
 * @first: may be %NULL if it is empty, like @second
 * @first_length: in elements
 * @result: with CUDA, in device or pinned memory
 *
 * Orders as `std::lexicographical_compare` does: the first elements of which one is less decide, so
 * a NaN never does, and a proper prefix is less. With CUDA this only queues work on @stream, and is
 * fastest for ranges aligned to 16 bytes. Calls on one comparer must not overlap.
 */
GCV_API gboolean gcv_compare_ranges (GcvCompare *compare, gconstpointer first, gsize first_length,
    gconstpointer second, gsize second_length, GcvComparison *result, GcvStream stream,
    GError **error);

/**
 * gcv_compare_free: (skip)
 * @compare: (nullable): the engine
 *
 * Frees it, on the same terms as gcv_sgm_free().
 */
GCV_API void gcv_compare_free (GcvCompare *compare);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GcvCompare, gcv_compare_free)

G_END_DECLS
