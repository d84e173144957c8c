/* The work on one frame. Whatever a job maps or allocates is where its backend can reach it, and
 * stays so until the job has waited for its stream. */
#pragma once

#include "memory/device.h"
#include "memory/kind.h"

typedef struct {
  /* Optional: whose job it is. */
  GstElement *element;
  const GcvDevice *device;
  GcvBackend backend;
  GcvStream stream;
  /* The `bit-depth` property. */
  gint bit_depth;
  /* The buffer that will leave, for results to be attached to. */
  GstBuffer *output;
  /* The factory that makes the first meta with planes that the job has required, or NULL. */
  const gchar *meta_source;
  /* Memories that had to be copied to the device. */
  guint uploads;
  GArray *mappings;
  /* From each buffer that had to be opened to the one with its picture, or NULL. */
  GHashTable *opened;
  /* Whether it is writing memory that cannot make its readers wait, and the end of that. */
  gboolean writes_foreign_memory;
  GcvFence *foreign_writes;
} GcvJob;

gboolean gcv_job_begin (
    GcvJob *job, const GcvDevice *device, GstBuffer *input, GstBuffer *output, GError **error);
gboolean gcv_job_wait (GcvJob *job, GError **error);
gboolean gcv_job_end (GcvJob *job, GError **error);

/* Says that the output's picture is queued whole, so that what follows can be handed over. */
gboolean gcv_job_mark_picture (GcvJob *job, GError **error);
gboolean gcv_job_can_hand_over (const GcvJob *job);
/* Ends the job without waiting for it. The fence holds what the job uses, but not its buffers. */
GcvFence *gcv_job_hand_over (GcvJob *job, GError **error);

/* These return NULL with @error set if they fail. */

/* The buffer whose memories hold the picture of @buffer: mostly that one itself. */
GstBuffer *gcv_job_open (GcvJob *job, GstBuffer *buffer, const GcvMemoryKind *kind,
    const GstVideoInfo *info, GError **error);
gpointer gcv_job_read (GcvJob *job, GstMemory *memory, GError **error);
/* For the host itself, whatever the backend. It waits for what this job writes there. Do not call
 * gcv_job_read() on the same memory after it. */
gconstpointer gcv_job_read_on_host (GcvJob *job, GstMemory *memory, GError **error);
gpointer gcv_job_write (GcvJob *job, GstMemory *memory, GError **error);

/* Queues a copy between two of the job's pointers. */
gboolean gcv_job_copy (GcvJob *job, gpointer to, gconstpointer from, gsize size, GError **error);

/* Host memory that kernels can write, to be read after gcv_job_wait(). */
gpointer gcv_job_new_readback (GcvJob *job, gsize size, GError **error);

/* Makes a plane with no padding. The job holds the memory that it returns. */
GstMemory *gcv_job_new_plane (
    GcvJob *job, gsize row_bytes, gint rows, GcvPlane *plane, GError **error);
