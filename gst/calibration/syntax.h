/* Fills a document from YAML, XML or key=value lines. */
#pragma once

#include "calibration/document.h"

#define GCV_MAX_NESTING 32

/* Tells the syntax from @text itself. */
gboolean gcv_parse_text (GcvNode *root, const gchar *text, GError **error);
