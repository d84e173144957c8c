#include "flow/patch_reference.h"
/* It needs the patch. */
#include "track/move.h"

void
gcv_move_tracks_reference (gconstpointer work, gint first, gint end)
{
  gcv_move_some_tracks (work, first, end);
}
