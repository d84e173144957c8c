/* Filters of pictures on a lattice of position and a guide's colour. */
#pragma once

#include <gcv/lattice.h>

#include "picture/picture.h"

G_BEGIN_DECLS

#define GCV_MIN_SIGMA_SPACE 0.1
#define GCV_MIN_SIGMA_COLOR 0.001
#define GCV_MAX_SIGMA_COLOR 1000

typedef struct {
  /* In pixels, and as a fraction of the range. */
  gfloat space, color;
} GcvSigmas;

gboolean gcv_check_sigmas (GcvSigmas sigmas, GError **error);

/* The channels of a picture that hold colour: 1 or 3. */
static inline gint
gcv_count_colors (gint channels)
{
  return MIN (channels, 3);
}

/* A pixel's features: its position, 0, 1 or 3 colours, and perhaps its disparity. */
typedef struct {
  GcvPicture picture;
  gint colors;
  GcvSigmas sigmas;
  /* Its data may be NULL. The sigma is in pixels. */
  GcvPlane disparity;
  gfloat sigma_disparity;
} GcvGuide;

/* What is filtered: an array in place, or without one a picture, which is normalised. */
typedef struct {
  /* Two for each pixel. */
  gfloat *array;
  /* @target has the guide's size. @picture has @target's format, and may be smaller. */
  GcvPicture picture, target;
  /* Only for a grey picture. */
  gboolean zero_is_hole;
} GcvGuidedValues;

typedef struct {
  guint struct_size;
  /* 3 to 6: the position, the guide's colours, and its disparity if it has one. */
  gint n_features;
  /* 2, or 4 for a colour picture, whose guide has no disparity. */
  gint n_channels;
} GcvGuidedParams;

typedef struct _GcvGuided GcvGuided;

GcvGuided *gcv_guided_new (
    GcvBackend backend, gint width, gint height, const GcvGuidedParams *params, GError **error);
void gcv_guided_free (GcvGuided *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GcvGuided, gcv_guided_free)

/* Builds a lattice and filters once, and waits for that. Returns the vertex count, or 0 with @error
 * set. */
guint gcv_guided_filter (GcvGuided *self, const GcvGuide *guide, const GcvGuidedValues *values,
    GcvStream stream, GError **error);

G_END_DECLS
