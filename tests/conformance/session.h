/* A subject in a pipeline, whose results are held against those of a fresh one. */
#pragma once

#include "conformance/subjects.h"

/* Plain frames in system memory, one for each pad. */
typedef struct {
  GstSample *pads[2];
} Frames;

void frames_clear (Frames *frames);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Frames, frames_clear)

typedef struct Session {
  const Trial *trial;
  Rig *rig;
  GRand *random;
  GstClockTime time;
  /* Since the last start or flush, for a subject that remembers. */
  GArray *history;
  /* It has had the same history, so that each expectation need not play it all again. */
  struct Session *twin;
} Session;

extern const gchar *const source_names[2];

Session *session_new_stopped (const Trial *trial);
Session *session_new (const Trial *trial);
Session *session_new_seekable (const Trial *trial);
void session_free (Session *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Session, session_free)

gint session_pads (const Session *session);
GstPad *session_source_pad (const Session *session, gint index);
/* Noise. The height is rounded up if the subject needs it even. */
Frames session_frames (Session *session, const gchar *format, gint width, gint height);
Frames session_usual_frames (Session *session);

/* @sample in the CUDA memory of the shared context, with its crop meta if it has one. */
GstSample *sample_to_cuda (GstSample *sample);

/* @frames in the trial's kind of memory. */
Frames session_place (Session *session, const Frames *frames);
/* Placed frames of the aspect that the chain is calibrated for. */
Frames session_chain_frames (Session *session, gint scale);
/* Pushes the samples as they are, or placed. */
void session_push_raw (Session *session, const Frames *frames);
void session_push (Session *session, const Frames *frames);
/* The digest of the next result. */
gchar *session_pull (Session *session);

/* The digest that a new pipeline gives for @frames, with the properties in @setting, which may be
 * NULL, after the session's history. */
gchar *session_predict (Session *session, const Frames *frames, const gchar *setting);
/* Adds @frames to the history, with the @setting that they met. */
void session_remember (Session *session, const Frames *frames, const gchar *setting);

/* The next result must be that of @frames. */
void session_expect (Session *session, const Frames *frames);
/* Pushes some new frames, and expects them. */
void session_check (Session *session);
/* Ends every source. */
void session_end (Session *session);
/* With a flush. */
void session_seek (Session *session, GstClockTime position);
/* Stops the pipeline and plays it again. */
void session_restart (Session *session, GstState through);

/* Sets the properties in @setting, and all others to their values in @start, in one call. */
void apply_setting (GstElement *element, GstElement *start, const gchar *setting);
/* Whether it is one of ours that can change while playing. */
gboolean is_live_property (const GParamSpec *spec);
