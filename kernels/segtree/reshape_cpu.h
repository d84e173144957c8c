/* The steps of reshape_host.h on threads. */
#pragma once

#include "segtree/partition.h"
#include "segtree/reshape_host.h"

/* As gcv_reshape_on_host(). It borrows the memory and the bands of a @partition that is done. */
guint32 gcv_reshape_on_cpu (const GcvReshape *arrays, GcvPartition *partition, guint32 wanted,
    const GcvPicture *picture, GcvPlane cut);
