/* What a file with no schema says beside its matrices: the lenses' model, the size and the unit. */
#pragma once

#include "calibration/entries.h"
#include "calibration/formats.h"

/* Sets the model of a @lens with these @terms. @stated tells whether the file has a say. */
gboolean gcv_find_model (GcvReading *reading, GArray *entries, gint side, const GcvEntry *terms,
    gboolean *stated, GError **error);
/* Sets the size of a camera whose matrix has been read, if the file has one. */
gboolean gcv_find_size (GcvReading *reading, GArray *entries, gint side, GError **error);
/* Sets the unit, if a key gives it, and checks a stated baseline. The cameras have been placed by
 * @translation. */
void gcv_find_unit (GcvReading *reading, GArray *entries, const GcvEntry *translation);
