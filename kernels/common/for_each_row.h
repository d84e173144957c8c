/* Stands a function with vector instructions in for one of for_each.h.
 *
 * A *_vector.c defines `GCV_ROW_SIGNATURE (NAME)`, which does one row. The macro below then gives
 * NAME_threads(), for an engine's table. */
#pragma once

#include "common/for_each.h"
#include "common/isa.h"

#define GCV_DECLARE_VECTOR_ROW(name) \
  GCV_DECLARE_VECTOR (void, name, (gconstpointer data, gint width, gint y))
#define GCV_ROW_SIGNATURE(name) void GCV_VECTOR (name) (gconstpointer data, gint width, gint y)

#define GCV_DEFINE_FOR_EACH_ROW(name, Args) \
  GCV_DECLARE_VECTOR_ROW (name); \
  static inline GCV_PIXEL_SIGNATURE (name##_threads, Args) \
  { \
    gcv_run_rows (GCV_FOR_ISA (gcv_isa (), name), args, width, height); \
    return TRUE; \
  }
