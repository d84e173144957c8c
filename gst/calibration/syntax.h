/* Fills a document from YAML, JSON, XML, key=value lines or ROS's ost.txt. */
#pragma once

#include "calibration/document.h"

/* Tells the syntax from the @saved text itself. */
gboolean gcv_parse_text (GcvDocument *document, const gchar *saved, GError **error);
