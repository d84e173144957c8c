#include "support/testing.h"

#include "common/device.h"

static gint
number_from_environment (const gchar *name, gint fallback)
{
  const gchar *text = g_getenv (name);

  return text ? (gint) g_ascii_strtoll (text, NULL, 10) : fallback;
}

/* Elements without GStreamer's CUDA library would otherwise make it anew for each pipeline. */
static void
keep_primary_context (void)
{
  if (!GCV_HAVE_GST_CUDA)
    gcv_device_free (NULL);
}

gboolean
require_gpu (void)
{
  g_autoptr (GError) error = NULL;

  if (gcv_device_count (&error) > 0) {
    keep_primary_context ();
    return TRUE;
  }
  if (number_from_environment ("GCV_REQUIRE_GPU", 0))
    g_test_fail_printf ("GCV_REQUIRE_GPU is set: %s", error->message);
  else
    g_test_skip (error->message);
  return FALSE;
}

static void
run_on_cpu (gconstpointer test)
{
  ((void (*) (GcvBackend)) test) (GCV_BACKEND_CPU);
}

static void
run_on_cuda (gconstpointer test)
{
  if (require_gpu ())
    ((void (*) (GcvBackend)) test) (GCV_BACKEND_CUDA);
}

void
add_for_cuda (const gchar *path, void (*test) (GcvBackend backend))
{
  g_autofree gchar *cuda = g_strconcat (path, "/cuda", NULL);

  g_test_add_data_func (cuda, test, run_on_cuda);
}

void
add_for_backends (const gchar *path, void (*test) (GcvBackend backend))
{
  g_autofree gchar *cpu = g_strconcat (path, "/cpu", NULL);

  g_test_add_data_func (cpu, test, run_on_cpu);
  add_for_cuda (path, test);
}

static gint own_share, n_shares = 1;

void
share_cases (gint share, gint shares)
{
  own_share = share;
  n_shares = shares;
}

gint
random_cases (gint usual)
{
  return MAX (usual / n_shares / MAX (number_from_environment ("GCV_TEST_THINNING", 1), 1), 1);
}

gint
test_seed (void)
{
  return number_from_environment ("GCV_TEST_SEED", 1);
}

GRand *
case_random (gint index)
{
  const guint32 seed[] = { test_seed (), index + (own_share << 24) };

  return g_rand_new_with_seed_array (seed, G_N_ELEMENTS (seed));
}

gint
between (GRand *random, gint low, gint high)
{
  return g_rand_int_range (random, low, high + 1);
}

void
assert_says (const gchar *message, const gchar *words)
{
  if (!g_strrstr (message, words))
    g_error ("\"%s\" does not say \"%s\"", message, words);
}
