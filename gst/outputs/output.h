/* A value of the `output` property: its name, its caps, and how it is drawn. */
#pragma once

#include "memory/frame.h"
#include "picture/render.h"

#define GCV_COLOR_OUTPUT "{ RGBA, BGRx, NV12 }"
#define GCV_GRAY8_OUTPUT "{ GRAY8 }"
#define GCV_GRAY16_OUTPUT "{ GRAY16_LE, GRAY16_BE }"

typedef struct GcvOutput GcvOutput;

/* Fills @target from @views and from the metas on the job's output. */
typedef gboolean (*GcvDrawFunc) (const GcvOutput *self, GcvJob *job, const GcvFrame *views,
    const GcvFrame *target, GError **error);

/* A table of them ends in a row with no name. */
struct GcvOutput {
  /* The number is public, and the same in every element. */
  gint value;
  const gchar *name, *description;
  /* NULL for the input's own. */
  const gchar *formats;
  GcvDrawFunc draw;
  GcvDrawing drawing;
  /* Whether it is twice as wide as a view. */
  gboolean side_by_side;
};

/* The input picture, whose buffer passes on where it can. Every element has this table. */
#define GCV_OUTPUT_VIEW 0
extern const GcvOutput gcv_view_outputs[];

/* For a GcvDrawFunc: renders the output, with what @rendering has and the first @n_views. */
gboolean gcv_output_render (const GcvOutput *self, GcvJob *job, const GcvFrame *views, gint n_views,
    const GcvFrame *target, GcvRendering *rendering, GError **error);
