/* Filters of pictures on a lattice of position and a guide's colour. */
#pragma once

#include <gcv/lattice.h>

#include "picture/picture.h"

G_BEGIN_DECLS

#define GCV_MIN_SIGMA_SPACE 0.1
#define GCV_MIN_SIGMA_COLOR 0.001

typedef struct {
  /* In pixels, and as a fraction of the range. */
  gfloat space, color;
} GcvSigmas;

/* The colour features that @guide gives: 1 or 3. */
gint gcv_guide_colors (const GcvPicture *guide);

/* A pixel's features: its position, 0, 1 or 3 colours, and perhaps its disparity. */
typedef struct {
  GcvPicture picture;
  gint colors;
  GcvSigmas sigmas;
  /* Its data may be NULL. The sigma is in pixels. */
  GcvPlane disparity;
  gfloat sigma_disparity;
} GcvGuide;

/* @features is scratch memory for those of every pixel. */
gboolean gcv_guide_build_lattice (GcvBackend backend, const GcvGuide *guide, gfloat *features,
    GcvLattice *lattice, GcvStream stream, GError **error);

typedef struct {
  guint struct_size;
  gint guide_colors, picture_colors;
} GcvBilateralParams;

typedef struct _GcvBilateral GcvBilateral;

GcvBilateral *gcv_bilateral_new (
    GcvBackend backend, gint width, gint height, const GcvBilateralParams *params, GError **error);
void gcv_bilateral_free (GcvBilateral *self);

/* @guide and @target have the engine's size. @picture has @target's format, and may be smaller.
 * Returns the lattice's vertex count, or 0 with @error set. */
guint gcv_bilateral_filter (GcvBilateral *self, const GcvPicture *picture, const GcvPicture *guide,
    GcvSigmas sigmas, const GcvPicture *target, GcvStream stream, GError **error);

G_END_DECLS
