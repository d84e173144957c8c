/* Fills a document from YAML, in OpenCV's dialect too, or from JSON. */
#pragma once

#include "calibration/document.h"

gboolean gcv_parse_yaml (GcvDocument *document, const gchar *text, GError **error);
