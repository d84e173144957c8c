/* Conversions and drawings in every layout, against the reference. */
#include <gcv/sgm.h>

#include "kernels/suites.h"
#include "picture/render.h"
#include "picture/warp.h"
#include "support/image.h"
#include "support/testing.h"

#define REGIONS 50

typedef struct {
  const gchar *name;
  GcvColorModel model;
  gint n_channels;
  /* The plane, the first byte, the step, and the subsampling each way. */
  gint channels[4][5];
} Layout;

/* Drawings of values take the first three, and those of colours the next four. */
static const Layout layouts[] = {
  { "GRAY8", GCV_MODEL_GRAY8, 1, { { 0, 0, 1 } } },
  { "GRAY16_LE", GCV_MODEL_GRAY16_LE, 1, { { 0, 0, 2 } } },
  { "GRAY16_BE", GCV_MODEL_GRAY16_BE, 1, { { 0, 0, 2 } } },
  { "BGRA", GCV_MODEL_RGB, 4, { { 0, 2, 4 }, { 0, 1, 4 }, { 0, 0, 4 }, { 0, 3, 4 } } },
  { "ARGB", GCV_MODEL_RGB, 4, { { 0, 1, 4 }, { 0, 2, 4 }, { 0, 3, 4 }, { 0, 0, 4 } } },
  { "NV21", GCV_MODEL_YUV, 3, { { 0, 0, 1 }, { 1, 1, 2, 1, 1 }, { 1, 0, 2, 1, 1 } } },
  { "I420", GCV_MODEL_YUV, 3, { { 0, 0, 1 }, { 1, 0, 1, 1, 1 }, { 2, 0, 1, 1, 1 } } },
  { "BGR", GCV_MODEL_RGB, 3, { { 0, 2, 3 }, { 0, 1, 3 }, { 0, 0, 3 } } },
  { "Y444", GCV_MODEL_YUV, 3, { { 0, 0, 1 }, { 1, 0, 1 }, { 2, 0, 1 } } },
  { "YUY2", GCV_MODEL_YUV, 3, { { 0, 0, 2 }, { 0, 1, 4, 1 }, { 0, 3, 4, 1 } } },
  { "UYVY", GCV_MODEL_YUV, 3, { { 0, 1, 2 }, { 0, 0, 4, 1 }, { 0, 2, 4, 1 } } },
  { "P010", GCV_MODEL_YUV, 3, { { 0, 1, 2 }, { 1, 1, 4, 1, 1 }, { 1, 3, 4, 1, 1 } } },
};

typedef struct {
  const Layout *layout;
  GcvPicture picture;
  Image *planes[3];
} Frame;

static void
frame_clear (Frame *frame)
{
  for (gint i = 0; i < 3; i++)
    g_clear_pointer (&frame->planes[i], image_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Frame, frame_clear)

static void
fill (const Image *image, GRand *random, gint low, gint high)
{
  for (gint i = 0; i < image->width * image->height; i++)
    image_set (image, i % image->width, i / image->width, between (random, low, high));
}

/* Of @like's size and place. It holds noise if there is a @random. */
static Frame
frame_new (const Layout *layout, GcvPicture like, GRand *random)
{
  Frame frame = { layout, like, { NULL } };

  frame.picture.model = layout->model;
  frame.picture.n_channels = layout->n_channels;
  frame.picture.has_low_bytes = g_str_equal (layout->name, "P010");
  frame.picture.bit_depth = gcv_is_gray16 (&frame.picture) ? MAX (like.bit_depth, 8) : 8;
  gcv_yuv_matrix_init (&frame.picture.yuv, 0.2126, 0.0722, FALSE);
  for (gint i = layout->n_channels - 1; i >= 0; i--) {
    const gint *channel = layout->channels[i];

    if (frame.planes[channel[0]])
      continue;
    frame.planes[channel[0]]
        = image_new (gcv_div_up (like.x + like.width, 1 << channel[3]) * channel[2],
            gcv_div_up (like.y + like.height, 1 << channel[4]), 1, 0);
    if (random)
      fill (frame.planes[channel[0]], random, 0, 255);
  }
  return frame;
}

static GcvPicture
picture_on (const Frame *frame, GcvBackend backend)
{
  GcvPicture picture = frame->picture;

  for (gint i = 0; i < picture.n_channels; i++) {
    const gint *channel = frame->layout->channels[i];
    const GcvPlane plane = image_plane (frame->planes[channel[0]], backend);

    picture.channels[i] = (GcvChannel){ { (guint8 *) plane.data + channel[1], plane.pitch },
      channel[2], channel[3], channel[4] };
  }
  return picture;
}

static void
assert_frames_equal (const Frame *actual, const Frame *expected, const gchar *context)
{
  for (gint i = 0; i < 3 && actual->planes[i]; i++) {
    image_fetch (actual->planes[i]);
    assert_images_equal (actual->planes[i], expected->planes[i], context);
  }
}

static Frame
random_view (GRand *random, gint index)
{
  const GcvPicture like = { .x = PICK (random, 0, 0, 1, 6),
    .y = PICK (random, 0, 0, 1, 2),
    .width = PICK (random, 1, 2, 257, between (random, 1, 600)),
    .height = PICK (random, 1, 2, between (random, 1, 40)),
    .bit_depth = PICK (random, 8, 10, 16) };

  return frame_new (&layouts[index % G_N_ELEMENTS (layouts)], like, random);
}

/* It reaches past every edge. */
static Image *
random_map (GRand *random, const GcvPicture *picture)
{
  Image *map = image_new_array (NULL, sizeof (GcvMapEntry) * picture->width * picture->height);

  for (gint i = 0; i < picture->width * picture->height; i++)
    ((GcvMapEntry *) map->host.data)[i] = (GcvMapEntry){
      between (random, 0, 9) == 0
          ? GCV_MAP_OUTSIDE
          : between (random, -GCV_MAP_SCALE, picture->width * GCV_MAP_SCALE),
      between (random, -GCV_MAP_SCALE, picture->height * GCV_MAP_SCALE),
    };
  return map;
}

static void
test_conversions (GcvBackend backend)
{
  for (gint index = 0; index < random_cases (900); index++) {
    g_autoptr (GRand) random = case_random (index);
    g_auto (Frame) view = random_view (random, index);
    g_autoptr (Image) map = g_rand_boolean (random) ? random_map (random, &view.picture) : NULL;
    g_autofree gchar *context = g_strdup_printf ("case %d: %s", index, view.layout->name);
    const gint depth = PICK (random, 8, 8, 12, 16);
    GcvPicture whole = view.picture;
    Image *grays[2];
    Frame copies[2];

    whole.x = whole.y = 0;
    for (gint i = 0; i < 2; i++) {
      const GcvBackend on = i == 0 ? backend : GCV_BACKEND_REFERENCE;
      const GcvMappedPicture from
          = { picture_on (&view, on), map ? image_plane (map, on).data : NULL };

      grays[i] = image_new (whole.width, whole.height, gcv_sample_size (depth), index % 3);
      copies[i] = frame_new (view.layout, whole, NULL);
      const GcvPicture to = picture_on (&copies[i], on);
      assert_ok (gcv_picture_to_gray (on, &from, depth, image_plane (grays[i], on), NULL, &error));
      assert_ok (gcv_picture_copy (on, &from, &to, NULL, &error));
    }
    image_fetch (grays[0]);
    assert_images_equal (grays[0], grays[1], context);
    assert_frames_equal (&copies[0], &copies[1], context);
    for (gint i = 0; i < 2; i++) {
      image_free (grays[i]);
      frame_clear (&copies[i]);
    }
  }
}

static Image *
random_values (GRand *random, GcvDrawing drawing, const GcvPicture *view)
{
  const gboolean has_numbers = drawing >= GCV_DRAW_CORNERS && drawing <= GCV_DRAW_BOUNDARIES;
  const gint size = has_numbers ? 4 : drawing == GCV_DRAW_CONFIDENCE ? 1 : 2;
  const gint most = PICK (random, 1, REGIONS - 1);
  Image *values = image_new (view->width * (has_numbers ? 2 : 1), view->height, MIN (size, 2), 0);

  for (gint y = 0; y < values->height; y++)
    for (gint x = 0; x < values->width; x++)
      image_set (values, x, y,
          has_numbers ? (x % 2 == 0) * between (random, 0, most)
                      : PICK (random, GCV_DISPARITY_HOLE, between (random, -400, 9000)));
  return values;
}

static void
test_drawings (GcvBackend backend)
{
  for (gint index = 0; index < random_cases (900); index++) {
    g_autoptr (GRand) random = case_random (index);
    const GcvDrawing drawing = between (random, 0, GCV_DRAW_RECTIFIED);
    const gboolean has_colors = drawing == GCV_DRAW_HEATMAP || drawing == GCV_DRAW_CORNERS
        || (drawing >= GCV_DRAW_REGIONS && drawing != GCV_DRAW_DEPTH && drawing != GCV_DRAW_KITTI);
    const Layout *layout = &layouts[has_colors ? between (random, 3, 6) : between (random, 0, 2)];
    g_auto (Frame) view = random_view (random, index);
    g_autoptr (Image) map = g_rand_boolean (random) ? random_map (random, &view.picture) : NULL;
    g_autoptr (Image) values = random_values (random, drawing, &view.picture);
    g_autoptr (Image) regions = image_new_array (NULL, REGIONS * sizeof (GcvRegion));
    g_autofree gchar *context = g_strdup_printf (
        "case %d: drawing %d of %s as %s", index, drawing, view.layout->name, layout->name);
    const GcvPicture size = { .width = view.picture.width * (drawing == GCV_DRAW_RECTIFIED ? 2 : 1),
      .height = view.picture.height };
    GcvRendering rendering = { .drawing = drawing,
      .min_disparity = between (random, -20, 20),
      .num_disparities = between (random, 1, 512),
      .depth_scale = 1e6,
      .depth_offset = 3.5 };
    Frame targets[2];

    fill (regions, random, 0, 255);
    for (gint i = 0; i < 2; i++) {
      const GcvBackend on = i == 0 ? backend : GCV_BACKEND_REFERENCE;

      targets[i] = frame_new (layout, size, NULL);
      rendering.target = picture_on (&targets[i], on);
      rendering.views[0] = rendering.views[1]
          = (GcvMappedPicture){ picture_on (&view, on), map ? image_plane (map, on).data : NULL };
      rendering.values = image_plane (values, on);
      rendering.regions = image_plane (regions, on).data;
      assert_ok (gcv_render (on, &rendering, NULL, &error));
    }
    assert_frames_equal (&targets[0], &targets[1], context);
    frame_clear (&targets[0]);
    frame_clear (&targets[1]);
  }
}

void
add_picture_tests (void)
{
  add_for_variants ("/picture/conversions", test_conversions);
  add_for_variants ("/picture/drawings", test_drawings);
}
