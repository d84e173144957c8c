/* The part of every element that is not its algorithm: the common properties, the device, output
 * caps, the course of a frame, statistics and errors. GcvFilter and GcvPair each embed one. */
#pragma once

#include "core/failure.h"
#include "core/fields.h"
#include "core/outlet.h"
#include "core/settings.h"

typedef struct {
  GcvBackend backend;
  gint device_id;
  gint bit_depth;
  GcvOutput output;
} GcvCoreSettings;

typedef struct {
  /* Of the last run. */
  GcvBackend backend;
  guint64 frames, dropped, uploads;
  GstClockTime processing_time, fastest_time;
} GcvStats;

typedef struct {
  GstElement *element;
  GstPad *srcpad;

  /* The core's own settings, its base's and its element's. */
  GcvSettings all_settings;
  GcvCoreSettings settings, committed, active;
  /* Under the object lock. The output lags behind its setting until downstream can take it. */
  GcvOutput output;
  GcvStats stats;

  GcvDevice device;
  GcvOutlet outlet;
  GcvEngineSlot engines[GCV_N_ENGINE_SLOTS];
  /* Whether analysis fills job->target itself, at the size of the second view. */
  gboolean paints_view;
  /* Those that have left with the old output since a new one was set. */
  gint frames_deferred;
  gboolean warned_of_rendering, failed;
} GcvCore;

/* Attaches results to job->output. @views[0] is the picture that they describe. */
typedef gboolean (*GcvAnalyseFunc) (
    GstElement *element, GcvJob *job, const GcvFrame *views, GError **error);

/* @core_offset is that of the GcvCore in the instance. */
void gcv_core_class_init (GstElementClass *klass, gsize core_offset);
void gcv_core_class_set_outputs (
    GstElementClass *klass, gsize core_offset, guint outputs, GcvOutput initial);
void gcv_install_bit_depth (GstElementClass *klass, gsize offset);
void gcv_add_pad_template (GstElementClass *klass, const gchar *name, GstPadDirection direction,
    GstPadPresence presence, GType pad_type);

void gcv_core_init (GcvCore *self, GstElement *element, GstPad *srcpad);
/* Once before each frame. */
void gcv_core_activate_settings (GcvCore *self);
gboolean gcv_core_start (GcvCore *self);
/* Also the last call before the element is freed. */
void gcv_core_stop (GcvCore *self);

void gcv_core_set_context (GcvCore *self, GstContext *context);
gboolean gcv_core_answer_context_query (GcvCore *self, GstQuery *query);

/* Takes up the active `output` if it can, for a view of @input caps. Returns whether it changed. */
gboolean gcv_core_update_output (GcvCore *self, GstCaps *input);

/* Carries the caps of a pad of @direction across the element. */
GstCaps *gcv_core_transform_caps (
    GcvCore *self, GstPadDirection direction, GstCaps *caps, GstCaps *filter);
/* The fixed caps to leave with for a view of @input caps. */
GstCaps *gcv_core_choose_caps (GcvCore *self, GstCaps *input, GError **error);

/* Analyses and draws one frame. Takes @input, a reference to the buffer of @views[0]. @analyse may
 * be NULL, and so may the buffer of @views[1]. */
GstFlowReturn gcv_core_process (
    GcvCore *self, GstBuffer *input, GcvFrame views[2], GcvAnalyseFunc analyse, GstBuffer **output);

void gcv_core_count_drop (GcvCore *self);

/* Posts @error, and returns the flow that ends the stream. */
GstFlowReturn gcv_core_fail (GcvCore *self, const GError *error);
