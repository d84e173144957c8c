#include "conformance/subjects.h"

#define MATCHER "cudasgm BACKEND num-disparities=8 speckle-size=0 focal-length=90 baseline=0.1 "
#define PAIRING \
  "pairing=order max-skew=1000 stall-timeout=0 qos=false latency=1 min-upstream-latency=1 " \
  "emit-signals=true start-time=1 start-time-selection=first "

const Subject subjects[] = {
  { "cudasgm", MATCHER "name=e", "e.sink_left", "sink_right",
      .settings
      = { "output=depth layout=separate swap-views=true num-disparities=40 search=pyramid "
          "min-disparity=-3 census=full paths=8 p1=5 p2=70 p2-edge=3 focal-length=50 "
          "baseline=0.2 disparity-offset=4 center-x=3 center-y=5 alignment=correct "
          "right-offset=1 " PAIRING,
          "output=view bit-depth=12 uniqueness=1 lr-check=false subpixel=false median=false "
          "speckle-size=9 speckle-range=3 focal-length=0 baseline=0 calibration=DATA/kalibr.yaml "
          "calibration-cameras=0,2 rectify-alpha=1",
          "output=rectified focal-length=0 baseline=0 calibration=DATA/opencv-intrinsics.yml "
          "calibration-extra=DATA/opencv-extrinsics.yml calibration-unit=cm "
          "calibration-size=672x376 calibration-keys=K1=M1,K2=M2 alignment=off "
          "keep-metas=false threads=1" } },
  { "cudasgm-packed", MATCHER "name=e layout=top-bottom output=view", .packed = TRUE },
  { "cudadepthfilter",
      MATCHER "layout=top-bottom output=view ! cudadepthfilter BACKEND name=e temporal=true",
      .remembers = TRUE, .packed = TRUE,
      .settings = { "output=depth edges=true min-confidence=9 min-distance=1.5 max-distance=7",
          "temporal=false bit-depth=12 keep-metas=false threads=1" } },
  { "cudafast", "cudafast BACKEND name=e",
      .settings
      = { "output=corners bit-depth=12 threshold=9 arc-length=11 nonmax=false max-corners=30 "
          "keep-metas=false",
          "output=strength cell-size=16 max-per-cell=2 levels=3 scale-factor=1.3 "
          "orientation=true nonmax-levels=true" } },
  { "cudapermuto", "cudapermuto BACKEND name=e sigma-color=0.4", .pad = NULL },
  { "cudapermuto-guided", "cudapermuto BACKEND name=e sigma-color=0.4", "e.sink", "sink_guide",
      .settings = { "sigma-space=5 sigma-color=0.3 wait-guide=true bit-depth=12 " PAIRING } },
  { "cudapermuto-holes",
      "cudafast BACKEND name=sparse output=strength ! cudapermuto BACKEND name=e sigma-color=0.4",
      "sparse.sink", "sink_guide", .settings = { "zero-is-hole=true" } },
  { "cudapermuto-crf",
      "cudafast BACKEND name=classes output=strength ! cudapermuto BACKEND name=e mode=crf "
      "classes=255 "
      "iterations=1 sigma-color=0.4",
      "classes.sink", "sink_guide",
      .settings = { "classes=254 iterations=2 label-confidence=0.1",
          "smoothness-sigma=5 smoothness-weight=1 appearance-weight=4" } },
  { "cudapermuto-mask",
      "cudafast BACKEND name=mask output=strength ! cudapermuto BACKEND name=e mode=mask "
      "iterations=1 sigma-color=0.4 appearance-weight=1 smoothness-weight=1",
      "mask.sink", "sink_guide", .mixes_sizes = TRUE, .settings = { "label-confidence=0.95" } },
  { "cudapermuto-disparity",
      MATCHER
      "layout=top-bottom output=view ! cudapermuto BACKEND name=e mode=disparity sigma-color=0.4",
      .packed = TRUE,
      .settings = { "output=heatmap sigma-space=9 keep-metas=false", "mode=bilateral" } },
  { "cudapermuto-planes",
      MATCHER "layout=top-bottom output=view ! cudapermuto BACKEND name=e mode=disparity",
      .packed = TRUE, .settings = { "output=disparity max-fill=2", "sigma-color=0.4" } },
  { "cudasegtree", "cudasegtree BACKEND name=e regions=20",
      .settings
      = { "output=boundaries bit-depth=12 metric=edge regions=7 min-size=5 keep-metas=false",
          GCV_HAVE_ANALYTICS ? "output=labels level=2 analytics-meta=true"
                             : "output=labels level=2",
          "compactness=15" } },
  { "cudasegtree-temporal", "cudasegtree BACKEND name=e regions=20 compactness=8 temporal=true",
      .remembers = TRUE, .settings = { "temporal=false", "compactness=0" } },
  { "cudatrack", "cudafast BACKEND ! cudatrack BACKEND name=e max-tracks=30", .remembers = TRUE,
      .settings = { "output=tracks max-tracks=12 spacing=7 window=5 levels=2 bit-depth=12",
          "output=tracks max-tracks=40 keep-metas=false threads=1" } },
  { "visionodometry",
      MATCHER "layout=top-bottom output=view ! cudafast BACKEND ! cudatrack BACKEND max-tracks=30 "
              "! visionodometry BACKEND name=e",
      .remembers = TRUE, .packed = TRUE,
      .settings = { "output=trajectory min-inliers=6 bit-depth=12",
          "output=trajectory keep-metas=false threads=1" } },
  { "cudaframecompare", "cudaframecompare BACKEND name=e", .remembers = TRUE,
      .settings
      = { "bit-depth=12 drop-repeats=true", "frozen-after=1 keep-metas=false threads=1" } },
  { "visionrender", "cudafast BACKEND ! visionrender BACKEND name=e output=corners",
      .settings = { "output=strength bit-depth=12 keep-metas=false", "output=view" } },
  { "visionjsonenc", "cudafast BACKEND max-corners=20 ! visionjsonenc name=e", .pad = NULL },
  { "visionplyenc", MATCHER "layout=top-bottom output=view ! visionplyenc name=e", .packed = TRUE,
      .settings = { "bit-depth=12", "bit-depth=9 step=3" } },
  { "visionpcdenc", MATCHER "layout=top-bottom output=view ! visionpcdenc name=e step=2",
      .packed = TRUE },
  { "visionpfmenc", MATCHER "layout=top-bottom ! visionpfmenc name=e", .packed = TRUE },
  { "visionpack", "cudafast BACKEND max-corners=20 ! visionpack name=e ! visionunpack",
      .settings = { "picture=false", "compression=none" } },
  { "visionimport",
      MATCHER "layout=top-bottom output=depth ! visionimport BACKEND name=e focal-length=90",
      .packed = TRUE,
      .settings = { "output=kitti input=disparity scale=0.01 baseline=0.2 " PAIRING,
          "output=heatmap center-x=3 center-y=4 disparity-offset=2 keep-metas=false "
          "calibration-cameras=0,1",
          "focal-length=0 calibration=DATA/opencv-intrinsics.yml "
          "calibration-extra=DATA/opencv-extrinsics.yml calibration-unit=cm "
          "calibration-size=672x188 calibration-keys=K1=M1,K2=M2 rectify-alpha=1" } },
  { 0 },
};

const Subject chain = { "chain",
  "cudaframecompare BACKEND ! cudasgm BACKEND name=e layout=side-by-side num-disparities=8 "
  "calibration=DATA/kalibr.yaml output=view ! cudapermuto BACKEND mode=disparity sigma-color=0.3 ! "
  "cudafast BACKEND ! cudasegtree BACKEND regions=12",
  .remembers = TRUE };

typedef struct {
  Trial trial;
  void (*test) (const Trial *trial);
} Run;

static void
run_trial (gconstpointer data)
{
  const Run *run = data;

  if (!trial_uses_cuda (&run->trial) || require_gpu ())
    run->test (&run->trial);
}

void
add_trials (
    const gchar *name, void (*test) (const Trial *trial), gboolean (*applies) (const Trial *trial))
{
  for (gsize i = 0; subjects[i / N_VARIANTS].name; i++) {
    const Run run = { { &subjects[i / N_VARIANTS], &variants[i % N_VARIANTS] }, test };
    g_autofree gchar *path
        = g_strjoin ("/", "", name, run.trial.subject->name, run.trial.variant->name, NULL);

    if (!applies || applies (&run.trial))
      g_test_add_data_func_full (path, g_memdup2 (&run, sizeof run), run_trial, g_free);
  }
}

gchar *
trial_expand (const Trial *trial, const gchar *text)
{
  GString *expanded = g_string_new (text);

  g_string_replace (
      expanded, "BACKEND", trial_uses_cuda (trial) ? "backend=cuda" : "backend=cpu", 0);
  g_string_replace (
      expanded, "DATA", g_test_get_filename (G_TEST_DIST, "data", "calibration", NULL), 0);
  return g_string_free (expanded, FALSE);
}

gboolean
trial_uses_cuda (const Trial *trial)
{
  return trial->variant != &cpu_variant;
}

gboolean
trial_has_two_pads (const Trial *trial)
{
  return trial->subject->second_pad != NULL;
}

gboolean
trial_has_backend (const Trial *trial)
{
  return strstr (trial->subject->description, "BACKEND name=e") != NULL
      || g_str_has_prefix (trial->subject->name, "cuda");
}
