/* Lets an element send a frame on to another of ours while the GPU is still at work on it.
 *
 * The frame then carries the work's fence in a private meta. The next element's stream follows the
 * fence of each memory that it reads, and anyone else who maps such a memory waits. The last
 * element of the chain finishes the fences, so no frame leaves it unfinished or with an error
 * unreported. */
#pragma once

#include "memory/fence.h"

/* Freeing @buffer finishes the fence, since its memory may be written again. */
void gcv_chain_attach (GstBuffer *buffer, GcvFence *fence);

/* Finishes the fences of a writable @buffer, and removes them. */
gboolean gcv_chain_finish (GstBuffer *buffer, GError **error);
