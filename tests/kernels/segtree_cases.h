/* Pictures and settings for the segmentation tree, and its results on any backend. */
#pragma once

#include <gcv/segtree.h>

#include "support/image.h"
#include "support/testing.h"

typedef enum {
  SCENE_NOISE,
  SCENE_BLOCKS,
  SCENE_FLAT,
  SCENE_RAMP,
  SCENE_CHECKERBOARD,
  N_SCENES
} Scene;
enum { SUMMARY, LABELS, BASE_LABELS, PARENTS, REGIONS, N_RESULTS };

typedef struct {
  gint width, height;
  GcvSegtreeParams params;
} Case;

/* Each result is held in an image of 16-bit samples. */
typedef struct {
  Image *parts[N_RESULTS];
} Results;

void results_clear (Results *results);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Results, results_clear)

Image *draw_scene (const Case *c, Scene scene, GRand *random);
/* Of at most this many pixels a side. */
Case random_cut (GRand *random, gint most);
GcvSegtree *new_tree (GcvBackend backend, const Case *c);
/* @disparity may be NULL. */
Results segment (
    GcvSegtree *tree, GcvBackend backend, const Case *c, Image *picture, Image *disparity);
void assert_results_equal (
    const Results *actual, const Results *expected, const Case *c, gint index, gint frame);
