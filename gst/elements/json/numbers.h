/* Numbers as text, in any locale. C has no call for the shortest form of a double; C++ has. */
#pragma once

#include <stdint.h>

/* The most that either function writes, as for -2.2250738585072014e-308. */
#define GCV_NUMBER_LENGTH 24

#ifdef __cplusplus
extern "C" {
#endif

/* Both return the end of the text, which has no terminator. */
char *gcv_print_integer (char *to, int64_t value);
/* The fewest digits that read back as @value, which is finite. */
char *gcv_print_real (char *to, double value);

#ifdef __cplusplus
}
#endif
