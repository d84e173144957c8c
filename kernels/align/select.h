/* Hoare's selection. Sorting a frame's matches would take longer than fitting them. */
#pragma once

#include <gcv/types.h>

/* The value that has @rank others below it. It reorders @values. */
static inline gfloat
gcv_select (gfloat *values, gint count, gint rank)
{
  for (gint first = 0, last = count - 1; first < last;) {
    const gfloat pivot = values[rank];
    gint low = first, high = last;

    while (low <= high) {
      while (values[low] < pivot)
        low++;
      while (values[high] > pivot)
        high--;
      if (low <= high) {
        const gfloat value = values[low];

        values[low++] = values[high];
        values[high--] = value;
      }
    }
    first = high < rank ? low : first;
    last = rank < low ? high : last;
  }
  return values[rank];
}
