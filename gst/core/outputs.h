/* The values of the `output` property: their names, their caps, and what each is drawn from. */
#pragma once

#include "core/frame.h"
#include "picture/render.h"

/* Sets of outputs. */
#define GCV_OUTPUT_BIT(name) (1U << GCV_OUTPUT_##name)
#define GCV_DISPARITY_OUTPUTS \
  (GCV_OUTPUT_BIT (VIEW) | GCV_OUTPUT_BIT (HEATMAP) | GCV_OUTPUT_BIT (DISPARITY) \
      | GCV_OUTPUT_BIT (DISPARITY8) | GCV_OUTPUT_BIT (CONFIDENCE) | GCV_OUTPUT_BIT (DEPTH))
/* Those that one picture and its metas suffice for. */
#define GCV_META_OUTPUTS (((1U << GCV_N_OUTPUTS) - 1) & ~GCV_OUTPUT_BIT (RECTIFIED))

GType gcv_output_register_enum (const gchar *type_name, guint offered);
const gchar *gcv_output_name (GcvOutput output);

/* Every format that we take or give, system memory first. */
GstCaps *gcv_template_caps (void);

/* What can leave for @input, best first. */
GstCaps *gcv_output_caps (GcvOutput output, GstCaps *input, gboolean may_use_cuda);
/* What can come in if @downstream is to leave. */
GstCaps *gcv_input_caps (GcvOutput output, GstCaps *downstream);

/* Fills @target from @views and from the metas on @target's buffer. */
gboolean gcv_output_draw (
    GcvOutput output, GcvJob *job, const GcvFrame *views, const GcvFrame *target, GError **error);
