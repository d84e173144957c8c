/* Reads a calibration file, an archive of NumPy's or text in any encoding, into a document. */
#pragma once

#include "calibration/document.h"

/* Of a text file. */
#define GCV_MAX_FILE_SIZE (1 << 20)
#define GCV_MAX_KEYS 30000

GcvDocument *gcv_document_load (const gchar *path, GError **error);
