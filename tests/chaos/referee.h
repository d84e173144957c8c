/* Watches the pads of a cudasgm with output=rectified, and holds each pair to the manual's rule.
 * It shares no code with the element. */
#pragma once

#include "chaos/schedule.h"

typedef struct Referee Referee;

typedef struct {
  /* Frames that the sink pads were given, and pairs that left. */
  guint64 frames, pairs;
  /* Of the pairs of two calm frames: how many, and the most ticks between the two. */
  gint calm_pairs, calm_misalignment;
} Tally;

/* It must outlive the element's streaming. */
Referee *referee_new (GstElement *element);
void referee_free (Referee *self);

/* In READY. */
void referee_begin_take (Referee *self, const Take *take);
/* Sets a property of the element, and notes what that does to the rule. */
void referee_set_property (Referee *self, const gchar *name, gint64 value);
Tally referee_get_tally (Referee *self);
