/* Fills a document from NumPy's .npz, a zip archive with a .npy file for each array. */
#pragma once

#include "calibration/document.h"

#define GCV_NPY_MAGIC "\x93NUMPY"
#define GCV_ZIP_MAGIC "PK\3\4"
/* It starts the last record, which is all that an empty archive has. */
#define GCV_ZIP_END_MAGIC "PK\5\6"
#define GCV_MAX_ARRAYS 1000

/* Large arrays, such as remap tables, are skipped without being unpacked. */
gboolean gcv_parse_npz (GcvDocument *document, GError **error);

gboolean gcv_fail_for_pickle (const GcvNode *node, GError **error);
