/* What every test needs: the GPU, seeded cases and assertions. */
#pragma once

#include <gcv/types.h>

G_BEGIN_DECLS

/* Without a GPU this skips the test, or fails it under GCV_REQUIRE_GPU=1. */
gboolean require_gpu (void);

/* Adds @test for the CPU and for CUDA. */
void add_for_backends (const gchar *path, void (*test) (GcvBackend backend));
void add_for_cuda (const gchar *path, void (*test) (GcvBackend backend));

/* From now on, runs one of this many @shares of the random cases, with seeds of its own. */
void share_cases (gint share, gint shares);
/* How many random cases to run: @usual, divided by GCV_TEST_THINNING under slow checkers. */
gint random_cases (gint usual);

/* GCV_TEST_SEED, else 1. */
gint test_seed (void);
/* Seeded from that and @index. */
GRand *case_random (gint index);

/* Both ends included. */
gint between (GRand *random, gint low, gint high);
#define PICK(random, ...) \
  ((const gint[]){ __VA_ARGS__ })[g_rand_int_range ( \
      random, 0, sizeof ((const gint[]){ __VA_ARGS__ }) / sizeof (gint))]

void assert_says (const gchar *message, const gchar *words);

/* For a @call that takes `&error`. */
#define assert_ok(call) \
  G_STMT_START \
  { \
    GError *error = NULL; \
    const gboolean succeeded_ = (call) ? TRUE : FALSE; \
    g_assert_no_error (error); \
    g_assert_true (succeeded_); \
  } \
  G_STMT_END

/* For a @call that takes `&error`, and must fail with @code and a message that has @words. */
#define assert_fails(call, code, words) \
  G_STMT_START \
  { \
    g_autoptr (GError) error = NULL; \
    g_assert_false (call); \
    g_assert_error (error, GCV_ERROR, code); \
    assert_says (error->message, words); \
  } \
  G_STMT_END

G_END_DECLS
