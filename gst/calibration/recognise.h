/* Tells which tool wrote a file, from its keys. */
#pragma once

#include "calibration/formats.h"

const GcvFormat *gcv_recognise (const GcvNode *file, GError **error);
