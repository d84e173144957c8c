/* Decides which frames of two streams belong together. */
#pragma once

#include <gst/video/video.h>

typedef enum {
  GCV_PAIRING_TIME,
  GCV_PAIRING_ORDER,
} GcvPairingMode;

typedef struct {
  GcvPairingMode mode;
  /* Nanoseconds. A negative skew follows from the frame rates. */
  gint64 max_skew;
} GcvPairing;

/* The oldest waiting frame of a stream. */
typedef struct {
  GstBuffer *buffer;
  const GstSegment *segment;
  const GstVideoInfo *info;
} GcvCandidate;

#define GCV_PAIRED (-1)

/* @offset is that of the GcvPairing in the instance. */
void gcv_pairing_install_properties (gpointer klass, gsize offset);

/* GCV_PAIRED, or the index of the candidate that can no longer get a partner. */
gint gcv_pairing_judge (const GcvPairing *self, const GcvCandidate candidates[2]);
