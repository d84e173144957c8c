/* Plays a schedule on a pipeline, as its application would, and checks how each take ends. */
#pragma once

#include "chaos/referee.h"

/* Adds what it saw to @total. */
void play_schedule (const Schedule *schedule, Tally *total);
