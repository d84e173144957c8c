#include "elements/json/numbers.h"

#include <charconv>
#include <cmath>

char *
gcv_print_integer (char *to, int64_t value)
{
  return std::to_chars (to, to + GCV_NUMBER_LENGTH, value).ptr;
}

char *
gcv_print_real (char *to, double value)
{
  /* The range in which printf's %.17g has no exponent. */
  const bool is_plain = value == 0 || (std::fabs (value) >= 1e-4 && std::fabs (value) < 1e17);
  char *end = std::to_chars (to, to + GCV_NUMBER_LENGTH, value,
      is_plain ? std::chars_format::fixed : std::chars_format::scientific)
                  .ptr;

  /* Without a point, many readers would make it an integer. */
  if (is_plain && value == std::trunc (value)) {
    *end++ = '.';
    *end++ = '0';
  }
  return end;
}
