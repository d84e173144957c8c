/* Tells a referee what passes the pads of a cudasgm with output=rectified, and checks that each
 * pair has the pixels and times of its two frames. */
#pragma once

#include "chaos/referee.h"

/* @referee must outlive the element's streaming. */
void add_probes (GstElement *element, Referee *referee);
