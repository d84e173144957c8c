#pragma once

#include "lattice/crf_rules.h"
#include "lattice/workspace.h"

G_BEGIN_DECLS

/* With CUDA, in place of filtering each term's messages and gcv_crf_update(). There is a lattice
 * for each term, with room for all classes in one batch. */
gboolean gcv_crf_launch_iteration (const GcvCrfArgs *args,
    const GcvLatticeWorkspace *const *lattices, GcvStream stream, GError **error);

G_END_DECLS
