/* Everything that a sample carries as one line of text, so that two can be compared whole. */
#pragma once

#include <gst/gst.h>

/* Every field and plane of our metas, through their public accessors. */
gchar *digest_metas (GstBuffer *buffer);
/* The same, and the visible pixels. */
gchar *digest_sample (GstSample *sample);

#define assert_same_digest(digest, actual, expected) \
  G_STMT_START \
  { \
    g_autofree gchar *actual_digest = digest (actual); \
    g_autofree gchar *expected_digest = digest (expected); \
    g_assert_cmpstr (actual_digest, ==, expected_digest); \
  } \
  G_STMT_END
