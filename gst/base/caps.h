/* The caps on either side of an element, for each output. */
#pragma once

#include "outputs/output.h"

/* Every format that we take or give, system memory first. */
GstCaps *gcv_template_caps (void);
GstCaps *gcv_template_caps_in (const GcvMemoryKind *kind);
void gcv_add_pad_template (GstElementClass *klass, const gchar *name, GstPadDirection direction,
    GstPadPresence presence, GType pad_type);

/* What can leave for @input, best first. */
GstCaps *gcv_output_caps (const GcvOutput *output, GstCaps *input, gboolean may_use_device);
/* What can come in if @downstream is to leave. */
GstCaps *gcv_input_caps (const GcvOutput *output, GstCaps *downstream);
