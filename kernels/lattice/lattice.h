#pragma once

#include <gcv/lattice.h>

/* For points that are a picture's pixels, in rows. Knowing their neighbours speeds up the CPU. */
GcvLattice *gcv_lattice_new_for_picture (
    GcvBackend backend, gint width, gint height, const GcvLatticeParams *params, GError **error);
