/* The text of the JSON lines. The keys are checked in tests/pipelines. */
#include <float.h>
#include <math.h>

#include "elements/json/text.h"
#include "support/testing.h"

/* From RFC 8259, but with the fraction or the exponent that marks a real. */
#define REAL "^-?(0|[1-9][0-9]*)(\\.[0-9]+|(\\.[0-9]+)?e[+-][0-9]+)\n$"

static gsize memory_limit = G_MAXSIZE;

gpointer __real_g_try_realloc (gpointer memory, gsize size);
gpointer __wrap_g_try_realloc (gpointer memory, gsize size);

gpointer
__wrap_g_try_realloc (gpointer memory, gsize size)
{
  return size <= memory_limit ? __real_g_try_realloc (memory, size) : NULL;
}

static gchar *
finish (GcvJson *json)
{
  g_autofree gchar *text = NULL;

  assert_ok (text = gcv_json_finish (json, &error));
  return g_strndup (text, json->length);
}

static gchar *
real_text (gdouble value)
{
  g_auto (GcvJson) json = { 0 };

  gcv_json_real (&json, NULL, value);
  return finish (&json);
}

static void
test_structure (void)
{
  g_auto (GcvJson) json = { 0 };

  gcv_json_open (&json, NULL, '{');
  gcv_json_integer (&json, "least", G_MININT64);
  gcv_json_reals (&json, "none", NULL, 0);
  gcv_json_open (&json, "list", '[');
  gcv_json_open (&json, NULL, '{');
  gcv_json_close (&json, '}');
  gcv_json_word (&json, NULL, "rows");
  gcv_json_reals (&json, NULL, (const gdouble[]){ 0.5, NAN }, 2);
  gcv_json_close (&json, ']');
  gcv_json_null (&json, "unknown");
  gcv_json_real (&json, "once", -1.25);
  gcv_json_real (&json, "twice", -1.25);
  gcv_json_close (&json, '}');

  g_autofree gchar *text = finish (&json);
  g_assert_cmpstr (text, ==,
      "{\"least\":-9223372036854775808,\"none\":[],\"list\":[{},\"rows\",[0.5,null]],"
      "\"unknown\":null,\"once\":-1.25,\"twice\":-1.25}\n");
}

static void
test_forms_of_reals (void)
{
  static const struct {
    gdouble value;
    const gchar *text;
  } cases[] = {
    { 0, "0.0\n" },
    { -0.0, "-0.0\n" },
    { 0.1, "0.1\n" },
    { 100000, "100000.0\n" },
    { 1e-4, "0.0001\n" },
    { 1e-8, "1e-08\n" },
    { 1e16, "10000000000000000.0\n" },
    { 1e17, "1e+17\n" },
    { -DBL_MIN, "-2.2250738585072014e-308\n" },
    { DBL_TRUE_MIN, "5e-324\n" },
    { -INFINITY, "null\n" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree gchar *text = real_text (cases[i].value);

    g_assert_cmpstr (text, ==, cases[i].text);
  }
}

static void
test_reals_read_back (void)
{
  g_autoptr (GRand) random = case_random (0);
  g_autoptr (GRegex) grammar = g_regex_new (REAL, 0, 0, NULL);

  for (gint i = 0; i < random_cases (20000); i++) {
    const gint exponent = i % 2 ? between (random, -1074, 1023) : between (random, -20, 60);
    const gdouble value = ldexp (g_rand_double_range (random, -1, 1), exponent);
    g_autofree gchar *text = real_text (value);

    g_assert_true (g_regex_match (grammar, text, 0, NULL));
    g_assert_cmpfloat (g_ascii_strtod (text, NULL), ==, value);
  }
}

static void
write_counting (GcvJson *json, gint count)
{
  gcv_json_open (json, NULL, '[');
  for (gint i = 0; i < count; i++)
    gcv_json_integer (json, NULL, i);
  gcv_json_close (json, ']');
}

static void
test_long_line (void)
{
  g_auto (GcvJson) json = { 0 };
  g_autoptr (GString) expected = g_string_new ("[0");

  write_counting (&json, 50000);
  for (gint i = 1; i < 50000; i++)
    g_string_append_printf (expected, ",%d", i);

  g_autofree gchar *text = finish (&json);
  g_assert_cmpstr (text, ==, g_string_append (expected, "]\n")->str);
}

/* More values than the writer remembers, with both zeros, while the text grows and moves. */
static void
test_recurring_reals (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (GString) expected = g_string_new ("[");
  g_auto (GcvJson) json = { 0 };

  gcv_json_open (&json, NULL, '[');
  for (gint i = 0; i < 50000; i++) {
    const gdouble value = g_rand_int_range (random, 0, 2000) / (i % 2 ? 16.0 : -7.0);
    gchar number[GCV_NUMBER_LENGTH];

    gcv_json_real (&json, NULL, value);
    g_string_append_len (expected, number, gcv_print_real (number, value) - number);
    g_string_append_c (expected, ',');
  }
  gcv_json_null (&json, NULL);
  gcv_json_close (&json, ']');

  g_autofree gchar *text = finish (&json);
  g_assert_cmpstr (text, ==, g_string_append (expected, "null]\n")->str);
}

static void
test_out_of_memory (void)
{
  for (memory_limit = 0; memory_limit < 100000; memory_limit += 30000) {
    g_auto (GcvJson) json = { 0 };

    write_counting (&json, 50000);
    assert_fails (gcv_json_finish (&json, &error), GCV_ERROR_NO_MEMORY, "Out of host memory");
  }
  memory_limit = G_MAXSIZE;
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/json/structure", test_structure);
  g_test_add_func ("/json/forms-of-reals", test_forms_of_reals);
  g_test_add_func ("/json/reals-read-back", test_reals_read_back);
  g_test_add_func ("/json/long-line", test_long_line);
  g_test_add_func ("/json/recurring-reals", test_recurring_reals);
  g_test_add_func ("/json/out-of-memory", test_out_of_memory);
  return g_test_run ();
}
