/* Flushes through GcvPair. Downstream is flushed when a flush answers our seek, or when the same
 * one has come on every pad. It resumes when the seek has returned and every pad's flush is over.
 */
#pragma once

#include "base/pair/state.h"

/* Both take @event. */
void gcv_pair_flush_start (GcvPair *self, GcvPairPad *pad, GstEvent *event);
void gcv_pair_flush_stop (GcvPair *self, GcvPairPad *pad, GstEvent *event);

void gcv_pair_resume_if_flushed (GcvPair *self);

/* Starts or stops the task, for the source pad's activation. */
gboolean gcv_pair_set_running (GcvPair *self, gboolean running);
