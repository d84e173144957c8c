#pragma once

#include "lattice/workspace.h"

/* For points that are a picture's pixels, in rows. Knowing their neighbours speeds up the CPU. */
GcvLattice *gcv_lattice_new_for_picture (
    GcvBackend backend, gint width, gint height, const GcvLatticeParams *params, GError **error);

const GcvLatticeWorkspace *gcv_lattice_get_workspace (const GcvLattice *lattice);
