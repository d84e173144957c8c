#include "kernels/segtree_cases.h"

void
results_clear (Results *results)
{
  for (gint i = 0; i < N_RESULTS; i++)
    g_clear_pointer (&results->parts[i], image_free);
}

Image *
draw_scene (const Case *c, Scene scene, GRand *random)
{
  const gint channels = c->params.channels;
  Image *picture = image_new (c->width * channels, c->height, 1, between (random, 0, 5));

  for (gint y = 0; y < c->height; y++)
    for (gint i = 0; i < picture->width; i++) {
      const gint x = i / channels;
      const gint values[N_SCENES] = { between (random, 0, 255),
        (x / 9 * 37 + y / 7 * 91 + i % channels * 50) % 250 + between (random, 0, 2), 99,
        (x * x / c->width + y) * 255 / (c->width + c->height), (x + y) % 2 * 255 };
      image_set (picture, i, y, values[scene]);
    }
  return picture;
}

Case
random_cut (GRand *random, gint most)
{
  Case c = { PICK (random, 1, between (random, 1, 8), between (random, 1, most),
                 between (random, 1, most)),
    PICK (random, 1, between (random, 1, 8), between (random, 1, most), between (random, 1, most)),
    GCV_SEGTREE_PARAMS_INIT };

  c.params.channels = PICK (random, 1, 3, 4);
  c.params.metric = between (random, 0, 1);
  c.params.level = PICK (random, -1, -1, -1, between (random, 0, 4), 31);
  c.params.regions
      = PICK (random, 1, 400, between (random, 1, 30), between (random, 1, c.width * c.height + 2));
  c.params.min_size = PICK (random, 0, 0, 0, 2, between (random, 1, 60), between (random, 1, 5000));
  return c;
}

GcvSegtree *
new_tree (GcvBackend backend, const Case *c)
{
  GcvSegtree *tree = NULL;

  assert_ok (tree = gcv_segtree_new (backend, c->width, c->height, &c->params, &error));
  return tree;
}

Results
segment (GcvSegtree *tree, GcvBackend backend, const Case *c, Image *picture, Image *disparity)
{
  const Results held = { {
      image_new (sizeof (GcvSegtreeSummary) / 2, 1, 2, 0),
      image_new (2 * c->width, c->height, 2, 2),
      image_new (2 * c->width, c->height, 2, 0),
      image_new (2 * c->width * c->height, 1, 2, 2),
      image_new ((gint) (gcv_segtree_get_capacity (tree) * sizeof (GcvRegion) / 2), 1, 2, 2),
  } };
  const GcvSegtreeResults results = { sizeof results,
    image_plane (held.parts[SUMMARY], backend).data, image_plane (held.parts[LABELS], backend),
    image_plane (held.parts[BASE_LABELS], backend), image_plane (held.parts[PARENTS], backend).data,
    image_plane (held.parts[REGIONS], backend).data };

  assert_ok (gcv_segtree_segment (tree, image_plane (picture, backend),
      disparity ? image_plane (disparity, backend) : (GcvPlane){ 0 }, &results, NULL, &error));
  for (gint i = 0; i < N_RESULTS; i++)
    image_fetch (held.parts[i]);
  return held;
}

void
assert_results_equal (
    const Results *actual, const Results *expected, const Case *c, gint index, gint frame)
{
  for (gint i = 0; i < N_RESULTS; i++) {
    g_autofree gchar *context
        = g_strdup_printf ("case %d, frame %d, result %d: %dx%d metric=%d "
                           "level=%d regions=%d min-size=%d compactness=%g temporal=%d",
            index, frame, i, c->width, c->height, c->params.metric, c->params.level,
            c->params.regions, c->params.min_size, c->params.compactness, c->params.temporal);

    assert_images_equal (actual->parts[i], expected->parts[i], context);
  }
}
