#include "flow/patch_vector.h"
/* It needs the patch. */
#include "track/move.h"

void
GCV_VECTOR (gcv_move_tracks) (gconstpointer work, gint first, gint end)
{
  gcv_move_some_tracks (work, first, end);
}
