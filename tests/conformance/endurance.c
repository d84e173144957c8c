/* The whole chain many times over: side by side, in cycles, for many frames, and on large ones. */
#include <malloc.h>

#include "conformance/allocations.h"
#include "conformance/session.h"
#include "support/digest.h"

#if GCV_HAVE_CUDA
#include <cuda_runtime_api.h>
#endif

/* In the slow run, 3 bytes a frame or 500 a cycle. */
#define HOST_TOLERANCE (256 << 10)

typedef struct {
  gint64 host, device, blocks;
} Footprint;

static Footprint
footprint (const Variant *variant)
{
  gsize available = 0;

#if GCV_HAVE_CUDA
  gsize total = 0;

  /* Other tests share the device, except in the slow run. */
  if (variant != &cpu_variant && g_test_slow ())
    g_assert_cmpint (cudaMemGetInfo (&available, &total), ==, cudaSuccess);
#endif
  /* Last, because the first query of the device makes a context. */
  const struct mallinfo2 heap = mallinfo2 ();
  return (Footprint){ (gint64) (heap.uordblks + heap.hblkhd), -(gint64) available,
    allocations_so_far ().live };
}

static void
assert_flat (const Variant *variant, Footprint before)
{
  const Footprint after = footprint (variant);

  g_test_message ("grew by %" G_GINT64_FORMAT " host and %" G_GINT64_FORMAT " device bytes",
      after.host - before.host, after.device - before.device);
  g_assert_cmpint (after.host - before.host, <, HOST_TOLERANCE);
  g_assert_cmpint (after.device, <=, before.device);
  g_assert_cmpint (after.blocks, <=, before.blocks);
}

static void
test_eight_pipelines (const Variant *variant)
{
  enum { PIPELINES = 8, FRAMES = 12 };
  const Trial trial = { &chain, variant };
  g_autoptr (Session) alone = session_new (&trial);
  g_autoptr (GPtrArray) sessions = g_ptr_array_new_with_free_func ((GDestroyNotify) session_free);
  g_autoptr (GPtrArray) expected = g_ptr_array_new_with_free_func (g_free);
  Frames frames[FRAMES];

  for (gint i = 0; i < FRAMES; i++) {
    frames[i] = session_chain_frames (alone, variant == &cpu_variant ? 1 : 6);
    session_push_raw (alone, &frames[i]);
    g_ptr_array_add (expected, session_pull (alone));
  }
  for (gint i = 0; i < PIPELINES; i++)
    g_ptr_array_add (sessions, session_new (&trial));
  for (gint i = 0; i < PIPELINES * FRAMES; i++)
    session_push_raw (sessions->pdata[i % PIPELINES], &frames[i / PIPELINES]);
  for (gint i = 0; i < PIPELINES * FRAMES; i++) {
    g_autofree gchar *actual = session_pull (sessions->pdata[i % PIPELINES]);
    g_assert_cmpstr (actual, ==, expected->pdata[i / PIPELINES]);
  }
  for (gint i = 0; i < FRAMES; i++)
    frames_clear (&frames[i]);
}

static void
test_cycles (const Variant *variant)
{
  const Trial trial = { &chain, variant };
  g_autoptr (Session) first = session_new (&trial);
  g_auto (Frames) frames = session_chain_frames (first, 1);
  g_autofree gchar *expected = session_predict (first, &frames, NULL);
  Footprint before = { 0 };

  for (gint cycle = -10; cycle < (g_test_slow () ? 500 : random_cases (40)); cycle++) {
    if (cycle == 0)
      before = footprint (variant);

    g_autoptr (Session) session = session_new (&trial);
    session_push_raw (session, &frames);
    g_autofree gchar *actual = session_pull (session);
    g_assert_cmpstr (actual, ==, expected);
  }
  assert_flat (variant, before);
}

/* Two frames take turns, so that every second result must be the same. */
static void
run_many_frames (const Subject *subject, const Variant *variant, gint frames, gboolean uploads)
{
  const Trial trial = { subject, variant };
  g_autoptr (Session) session = session_new (&trial);
  g_auto (Frames) even = session_chain_frames (session, 1);
  g_auto (Frames) odd = session_chain_frames (session, 1);
  g_autofree gchar *expected = NULL;
  Footprint before = { 0 };

  for (gint frame = -100; frame < frames; frame++) {
    session_push_raw (session, frame % 2 ? &odd : &even);

    g_autoptr (GstSample) result = rig_pull (session->rig, "out");
    g_autofree gchar *actual = frame <= 0 || frame % 20 == 0 ? digest_sample (result) : NULL;
    if (frame == 0) {
      expected = g_strdup (actual);
      before = footprint (variant);
      /* For a frame that is let go of a moment late. */
      before.blocks += 24;
      before.device += 4 << 20;
    }
    if (frame > 0 && actual)
      g_assert_cmpstr (actual, ==, expected);
  }
  assert_flat (variant, before);
  g_assert_cmpint (rig_count_uploads (session->rig) > 0, ==, uploads);
}

static void
test_many_frames (const Variant *variant)
{
  run_many_frames (&chain, variant, g_test_slow () ? 100000 : random_cases (400),
      variant != &cpu_variant && !variant->cuda_memory);
}

static void
test_many_nvmm_frames (void)
{
  g_autofree gchar *description
      = g_strconcat ("nvvideoconvert ! " IN_NVMM ",format=NV12 ! ", chain.description, NULL);
  const Subject subject = { "nvmm", description, .remembers = TRUE };

  if (require_gpu () && require_nvvideoconvert ())
    run_many_frames (&subject, &variants[1], g_test_slow () ? 10000 : random_cases (400), FALSE);
}

static void
test_no_allocation_per_frame (const Trial *trial)
{
  g_autoptr (Session) session = session_new (trial);
  g_auto (Frames) frames = session_usual_frames (session);
  guint64 before = 0;

  for (gint frame = -20; frame < 200; frame++) {
    before = frame == 0 ? allocations_so_far ().count : before;
    session_push_raw (session, &frames);
    gst_sample_unref (rig_pull (session->rig, "out"));
  }
  /* The threads may overlap by another frame than they did while warming up. */
  g_assert_cmpuint (allocations_so_far ().count - before, <, 12);
}

/* Lists change their size with every frame, but come from memory that earlier ones have left. */
static void
test_no_allocation_for_lists (void)
{
  if (!require_gpu ())
    return;

  const Subject corners = { "", "cudafast BACKEND name=e orientation=true", .packed = FALSE };
  const Trial trial = { &corners, &variants[1] };
  g_autoptr (Session) session = session_new (&trial);
  g_auto (Frames) frames = session_frames (session, "NV12", 640, 480);
  guint64 before = 0;

  for (gint frame = -256; frame < 512; frame++) {
    before = frame == 0 ? allocations_so_far ().count : before;
    g_object_set (rig_element (session->rig, "e"), "threshold", (frame + 256) * 37 % 256, NULL);
    session_push_raw (session, &frames);
    gst_sample_unref (rig_pull (session->rig, "out"));
  }
  g_assert_cmpuint (allocations_so_far ().count - before, <, 12);
}

static const gchar *
tuned_property (const Trial *trial)
{
  static const gchar *const properties[][2] = { { "cudasgm", "p1" }, { "cudafast", "threshold" },
    { "cudapermuto", "sigma-space" }, { "cudapermuto-crf", "iterations" },
    { "cudapermuto-disparity", "sigma-space" }, { "cudasegtree", "regions" } };

  for (gsize i = 0; i < G_N_ELEMENTS (properties); i++)
    if (g_str_equal (trial->subject->name, properties[i][0]))
      return properties[i][1];
  return NULL;
}

static gboolean
can_be_tuned (const Trial *trial)
{
  return tuned_property (trial) && !trial->variant->cuda_memory;
}

/* The allocations of some frames, for each of which the property is set. */
static guint64
count_while_tuning (Session *session, const Frames *frames, gboolean changes)
{
  const guint64 before = allocations_so_far ().count;

  for (gint frame = 0; frame < 40; frame++) {
    gst_util_set_object_arg (G_OBJECT (rig_element (session->rig, "e")),
        tuned_property (session->trial), changes && frame % 2 ? "2" : "3");
    session_push_raw (session, frames);
    gst_sample_unref (rig_pull (session->rig, "out"));
  }
  return allocations_so_far ().count - before;
}

static void
test_no_allocation_for_tuning (const Trial *trial)
{
  g_autoptr (Session) session = session_new (trial);
  g_auto (Frames) frames = session_usual_frames (session);

  count_while_tuning (session, &frames, TRUE);
  /* On the CPU, results are allocated for each frame. A new engine would add 40 or more. */
  const guint64 steady = count_while_tuning (session, &frames, FALSE);
  g_assert_cmpuint (count_while_tuning (session, &frames, TRUE), <, steady + 12);
}

static guint64
bytes_for (const Trial *trial, gint width, gint height)
{
  const guint64 before = allocations_so_far ().bytes;
  g_autoptr (Session) session = session_new (trial);
  g_auto (Frames) frames = session_frames (session, "NV12", width, height);

  session_push (session, &frames);
  gst_sample_unref (rig_pull (session->rig, "out"));
  return allocations_so_far ().bytes - before;
}

/* Hash tables grow in powers of two, which can add a factor of two. The benchmark shows time. */
static void
test_memory_in_proportion (const Trial *trial)
{
  const gint side = trial_uses_cuda (trial) ? 640 : 96;

  g_assert_cmpuint (bytes_for (trial, 4 * side, 5 * side / 2), <=,
      bytes_for (trial, side, side) * (strstr (trial->subject->name, "permuto") ? 20 : 11));
}

static gboolean
keeps_frames_on_device (const Trial *trial)
{
  return trial_uses_cuda (trial) && !trial->variant->cuda_memory
      && !g_strv_contains (
          (const gchar *const[]){ "visionpack", "visionpfmenc", NULL }, trial->subject->name);
}

void
add_endurance_tests (void)
{
  add_variants ("/eight-pipelines", test_eight_pipelines);
  add_variants ("/endurance/cycles", test_cycles);
  add_variants ("/endurance/many-frames", test_many_frames);
  g_test_add_func ("/endurance/many-frames/nvmm", test_many_nvmm_frames);
  add_trials ("no-allocation-per-frame", test_no_allocation_per_frame, keeps_frames_on_device);
  g_test_add_func ("/no-allocation-for-lists/cuda", test_no_allocation_for_lists);
  add_trials ("no-allocation-for-tuning", test_no_allocation_for_tuning, can_be_tuned);
  add_trials ("memory-in-proportion", test_memory_in_proportion, NULL);
}
