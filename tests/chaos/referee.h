/* Hears what goes into a pairing element and what comes out, and holds each pair to the manual's
 * rule. It shares no code with the element. Any thread may tell it things. */
#pragma once

#include "chaos/schedule.h"

typedef struct Referee Referee;

typedef struct {
  /* Frames that the sink pads were given, and pairs that left. */
  guint64 frames, pairs;
  /* Of the pairs of two calm frames: how many, and the most ticks between the two. */
  gint calm_pairs, calm_misalignment;
} Tally;

Referee *referee_new (void);
void referee_free (Referee *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Referee, referee_free)

void referee_begin_take (Referee *self, const Take *take);
/* These two go before and after the setting of a property. Each @now is for the journal. */
void referee_expect_property (Referee *self, const gchar *name, gint64 value, GstClockTime now);
void referee_note_property (Referee *self);
void referee_note_arrival (Referee *self, gint side, gint tick, GstClockTime now);
void referee_judge_pair (Referee *self, const gint ticks[2], GstClockTime now);
/* After a take that ends in calm. @delays has, for each side and tick, the most by which the frame
 * can have arrived after its trigger. */
void referee_judge_calm (Referee *self, const GstClockTime *const delays[2]);
Tally referee_get_tally (Referee *self);
const Take *referee_get_take (Referee *self);
