/* Reads a calibration file, in any text encoding, into a document. */
#pragma once

#include "calibration/document.h"

#define GCV_MAX_FILE_SIZE (1 << 20)

GcvDocument *gcv_document_load (const gchar *path, GError **error);
