/* For the outputs that are lines over the view, and that show earlier frames too. */
#pragma once

#include "outputs/output.h"
#include "picture/overlay.h"

static inline guint32
gcv_line_mark (guint layer, guint8 red, guint8 green, guint8 blue)
{
  return layer << 24 | blue << 16 | green << 8 | red;
}

/* What an output remembers in the element that draws it: @size bytes that start as zeros. */
gpointer gcv_output_get_history (const GcvOutput *self, GcvJob *job, gsize size, GError **error);

/* Room for up to @count lines, which is the same for every frame. */
GcvLine *gcv_output_new_lines (GcvJob *job, gint count, GError **error);

gboolean gcv_output_render_lines (const GcvOutput *self, GcvJob *job, const GcvFrame *views,
    const GcvFrame *target, const GcvLine *lines, gint count, GError **error);
