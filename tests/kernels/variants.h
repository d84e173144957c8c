/* The implementations that are tested against the reference. */
#pragma once

#include <gcv/types.h>

G_BEGIN_DECLS

/* What this program is told that it may use. */
#define TESTED_CORES 5

/* Adds @test for CUDA, and for the CPU with each instruction set. Each of those has its own number
 * of threads, and a share of the random cases. */
void add_for_variants (const gchar *path, void (*test) (GcvBackend backend));

/* Between the two calls, the CPU backend has one thread and no more than the baseline. */
void begin_plainest_variant (void);
void end_plainest_variant (void);

G_END_DECLS
