/* Which entry of a file is which part of a stereo calibration. */
#pragma once

#include "calibration/entries.h"
#include "calibration/formats.h"

/* The second camera's follows the first's. */
typedef enum {
  GCV_ROLE_K1,
  GCV_ROLE_K2,
  GCV_ROLE_D1,
  GCV_ROLE_D2,
  GCV_ROLE_XI1,
  GCV_ROLE_XI2,
  GCV_ROLE_R1,
  GCV_ROLE_R2,
  GCV_ROLE_P1,
  GCV_ROLE_P2,
  GCV_ROLE_R,
  GCV_ROLE_T,
  GCV_N_ROLES,
} GcvRole;

/* As calibration-keys spells it, given in any case; NULL for no role. */
const gchar *gcv_role_canonical_name (const gchar *name);

/* Fills @roles, by calibration-keys and else by the entries' kinds and sides, with one of these:
 * - K1, K2, any of D1, D2, xi1 and xi2, and T with R, or T with R1 and R2, or T as a whole pose;
 * - the same lenses, and R1, R2, P1 and P2, which may also come with the above;
 * - P1 and P2 alone.
 * If it cannot, @error lists the keys and shows the calibration-keys to set. */
gboolean gcv_assign_roles (
    const GcvReading *reading, GArray *entries, const GcvEntry *roles[GCV_N_ROLES], GError **error);
