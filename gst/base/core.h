/* The part of every element that is not its algorithm: the common properties, the device and the
 * statistics. GcvFilter and GcvPair each embed one. */
#pragma once

#include "base/backlog.h"
#include "base/fields.h"
#include "base/input_watch.h"
#include "base/settings.h"
#include "memory/pool.h"
#include "outputs/output.h"

/* What an element adds. All are optional, and run with the device's context current. */
typedef struct {
  /* Attaches results to job->output. @views[0] is the picture that they describe. */
  gboolean (*analyse) (GstElement *element, GcvJob *job, const GcvFrame *views, GError **error);
  /* Forgets earlier frames, before the first one of a segment. */
  void (*reset) (GstElement *element);
  /* Frees the engines. */
  void (*release) (GstElement *element);
  /* May put a row of its own, with the same caps, in the place of @output for the next frame. */
  const GcvOutput *(*select_output) (GstElement *element, const GcvOutput *output);
  /* Adds fields to the `stats` property. It runs in any thread, with no context. */
  void (*add_stats) (GstElement *element, GstStructure *stats);
  /* Whether the analysis is the same at any `bit-depth`. */
  gboolean ignores_bit_depth;
  /* Whether a drawing of results is fit to be its input. */
  gboolean takes_renderings;

  /* The rows that the `output` property offers, by value. */
  GPtrArray *outputs;
  gsize core_offset;
} GcvCoreClass;

typedef struct {
  GcvBackend backend;
  gint device_id, threads, bit_depth, output;
  gboolean keep_metas;
} GcvCoreSettings;

typedef struct {
  /* Of the last run. */
  GcvBackend backend;
  guint64 frames, dropped, uploads;
  /* Of the input, singly and for any cause. */
  guint64 received, dropped_frames;
  GstClockTime processing_time, fastest_time;
} GcvStats;

typedef struct {
  const GcvCoreClass *klass;
  GstElement *element;
  GstPad *srcpad;

  /* The core's own settings, and its element's. */
  GcvSettings all_settings;
  GcvCoreSettings settings, committed, active;
  /* Under the object lock. The output lags behind its setting until downstream can take it. */
  const GcvOutput *output;
  GcvStats stats;

  GcvDevice device;
  GcvOutputPool pool;
  GcvInputWatch watch;
  GcvBacklog backlog;
  /* Of the last frame, if it was handed over unfinished. */
  GcvFence *fence;
  /* Those that have left with the old output since a new one was set. */
  gint frames_deferred;
  /* Whether the last frame left in the buffer that it came in. */
  gboolean passed_input;
  gboolean needs_reset;
} GcvCore;

/* Reconfigures the @engine of gcv_NAME_new(), and gives FALSE with @error set if that cannot be
 * done. Failing that it starts afresh, since the new memory may fit once the old is freed. */
#define GCV_ENSURE_ENGINE(name, engine, backend, error, ...) \
  (((engine) && gcv_##name##_configure (engine, __VA_ARGS__, NULL)) \
      || (gcv_##name##_free (engine), \
          ((engine) = gcv_##name##_new (backend, __VA_ARGS__, error))))

/* @core_offset is that of the GcvCore in the instance. */
void gcv_core_class_init (GcvCoreClass *self, GstElementClass *klass, gsize core_offset);
/* Installs `output`, with the view and the rows of the tables that follow. NULL ends those. */
#define gcv_core_class_set_outputs(self, klass, initial, ...) \
  gcv_core_class_install_outputs ( \
      self, klass, initial, (const GcvOutput *const[]){ gcv_view_outputs, __VA_ARGS__ })
void gcv_core_class_install_outputs (
    GcvCoreClass *self, gpointer klass, gint initial, const GcvOutput *const *tables);
void gcv_install_bit_depth (GstElementClass *klass, gsize offset);

/* From constructed(), when the element's class is known. */
void gcv_core_init (GcvCore *self, const GcvCoreClass *klass, GstElement *element, GstPad *srcpad);
gboolean gcv_core_start (GcvCore *self);
/* Also the last call before the element is freed. */
void gcv_core_stop (GcvCore *self);
void gcv_core_release_engines (GcvCore *self);

/* Whether the source pad is linked straight to an element that can take an unfinished frame. */
gboolean gcv_core_has_successor (GcvCore *self);
/* After a push: waits for a frame that was handed over, and lets go of its inputs. */
void gcv_core_finish_frame (GcvCore *self);

const GcvOutput *gcv_core_find_output (const GcvCore *self, gint value);
/* Adds to the counts of frames received and dropped. */
void gcv_core_count (GcvCore *self, GcvStats more);
