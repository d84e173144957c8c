#pragma once

#include <glib.h>

/* libFuzzer's entry point: reads @data as a packet, whose checksum it mends first. */
int LLVMFuzzerTestOneInput (const guint8 *data, gsize size);

/* The same, and says whether the packet was accepted. */
gboolean try_packet (const guint8 *data, gsize size);
