#include "elements/disparity.h"

#include "support/testing.h"

GcvSgmParams
unfiltered_params (void)
{
  GcvSgmParams params = GCV_SGM_PARAMS_INIT;

  params.num_disparities = 24;
  params.uniqueness = 0;
  params.lr_check = FALSE;
  params.speckle_size = 0;
  return params;
}

static Image *
meta_plane (GstSample *sample, GstMemory *(*get) (const GcvDisparityMeta *), gint sample_size)
{
  const GcvDisparityMeta *meta = gcv_buffer_get_disparity_meta (gst_sample_get_buffer (sample));
  gint width = 0, height = 0;

  g_assert_nonnull (meta);
  gcv_disparity_meta_get_size (meta, &width, &height);
  return image_from_memory (get (meta), width, height, sample_size);
}

Image *
meta_disparity (GstSample *sample)
{
  return meta_plane (sample, gcv_disparity_meta_get_disparity, 2);
}

Image *
meta_confidence (GstSample *sample)
{
  return meta_plane (sample, gcv_disparity_meta_get_confidence, 1);
}

void
assert_matched (GstSample *result, const Image *left, const Image *right, GcvSgmParams params,
    const gchar *context)
{
  g_autoptr (Image) disparity = meta_disparity (result);
  g_autoptr (Image) confidence = meta_confidence (result);
  g_autoptr (Image) expected_disparity = image_new (left->width, left->height, 2, 0);
  g_autoptr (Image) expected_confidence = image_new (left->width, left->height, 1, 0);
  g_autoptr (GcvSgm) sgm = NULL;
  gint min_disparity = 0, num_disparities = 0;

  if (left->sample_size == 2 && params.bit_depth == 8)
    params.bit_depth = 16;
  assert_ok (sgm = gcv_sgm_new (GCV_BACKEND_CPU, left->width, left->height, &params, &error));
  assert_ok (gcv_sgm_match (sgm, left->host, right->host, expected_disparity->host,
      expected_confidence->host, NULL, &error));
  assert_images_equal (disparity, expected_disparity, context);
  assert_images_equal (confidence, expected_confidence, context);

  gcv_disparity_meta_get_range (gcv_buffer_get_disparity_meta (gst_sample_get_buffer (result)),
      &min_disparity, &num_disparities);
  g_assert_cmpint (min_disparity, ==, params.min_disparity);
  g_assert_cmpint (num_disparities, ==, params.num_disparities);
}
