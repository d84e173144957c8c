/* A playing pipeline, fed through appsrcs and read from appsinks. */
#pragma once

#include <gst/app/app.h>
#include <gst/video/video.h>

#include "support/testing.h"

/* Pieces of a description. */
#define SOURCE(name) " appsrc name=" name " format=time max-bytes=0 "
#define SINK(name) " appsink name=" name " sync=false enable-last-sample=false "
#define IN_CUDA_MEMORY "video/x-raw(memory:CUDAMemory)"
#define IN_NVMM "video/x-raw(memory:NVMM)"

/* A backend and a kind of input memory. */
typedef struct {
  const gchar *name;
  const gchar *backend;
  gboolean cuda_memory;
  /* Goes between a source and the element. */
  const gchar *upload;
} Variant;

#define cpu_variant variants[0]

/* One less than @even, except in CUDA memory, where upstream loses the last chroma samples of an
 * odd size. */
static inline gint
odd_if_possible (const Variant *variant, gint even)
{
  return even - !variant->cuda_memory;
}

/* The last one needs GStreamer's CUDA library. */
#define N_VARIANTS (2 + GCV_HAVE_GST_CUDA)
extern const Variant variants[3];

/* Adds @test once for each variant. */
void add_variants (const gchar *path, void (*test) (const Variant *variant));

typedef GstElement Rig;

Rig *rig_new_stopped (const gchar *format, ...) G_GNUC_PRINTF (1, 2);
Rig *rig_play (Rig *rig);
#define rig_new(...) rig_play (rig_new_stopped (__VA_ARGS__))
/* For a rig whose sink is "out", so that it can be played again. */
void rig_stop (Rig *rig, GstState state);
void rig_free (Rig *rig);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Rig, rig_free)

/* g_test_run(), and then the end of GStreamer, where its leaks tracer reports. */
gint rig_run_tests (void);

/* The rig keeps the element alive. */
GstElement *rig_element (Rig *rig, const gchar *name);

void rig_push (Rig *rig, const gchar *source, GstSample *sample, GstClockTime pts);
void rig_end (Rig *rig, const gchar *source);
/* NULL at the end of the stream. */
GstSample *rig_try_pull (Rig *rig, const gchar *sink);
GstSample *rig_pull (Rig *rig, const gchar *sink);
/* Pushes into "in" and pulls from "out". */
GstSample *rig_process (Rig *rig, GstSample *sample);
void rig_expect_eos (Rig *rig, const gchar *sink);

/* Waits for an error, stops the rig, and checks that it was the only one and said all this. */
void rig_expect_error (Rig *rig, const gchar *cause, const gchar *remedy);

/* A pipeline up to its sink, and what its one error must say. */
typedef struct {
  const gchar *pipeline, *cause, *remedy;
} Refusal;

void assert_refusals (const Refusal *cases, gsize count);

/* Counts the warnings so far, which must each say @words. */
gint rig_count_warnings (Rig *rig, const gchar *words);

guint64 rig_statistic (Rig *rig, const gchar *element, const gchar *field);
/* Of all its elements. */
guint64 rig_count_uploads (Rig *rig);

/* Skips the test without NVIDIA's element, or fails it under GCV_REQUIRE_NVMM=1. */
gboolean require_nvvideoconvert (void);
