/* Counts the frames whose planes downstream still holds, and warns once a run if they pile up. */
#pragma once

#include <gst/gst.h>

typedef struct {
  /* An atomic count in a reference-counted box, because planes outlive their element. */
  gint *frames;
  gboolean warned;
} GcvBacklog;

/* For a @buffer that is about to leave. One that an element upstream counts is left to that one. */
void gcv_backlog_add (GcvBacklog *self, GstElement *element, GstBuffer *buffer);

/* Warns if the backlog is the likely reason that memory ran out. */
void gcv_backlog_explain_shortage (GcvBacklog *self, GstElement *element);

void gcv_backlog_clear (GcvBacklog *self);
