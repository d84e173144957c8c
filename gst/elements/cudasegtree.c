/**
 * SECTION:element-cudasegtree
 *
 * Merges a picture's pixels into ever larger regions, and attaches the whole hierarchy and one cut
 * through it as a #GcvRegionMeta.
 *
 * |[
 * gst-launch-1.0 v4l2src ! videoconvert ! cudasegtree regions=400 ! videoconvert ! autovideosink
 * ]|
 */
#include "base/filter.h"
#include "elements/analytics.h"
#include "elements/elements.h"
#include "metas/disparity.h"
#include "metas/regions.h"
#include "outputs/outputs.h"
#include "segtree/segtree.h"

G_DECLARE_FINAL_TYPE (GcvCudaSegtree, gcv_cuda_segtree, GCV, CUDA_SEGTREE, GcvFilter)

typedef struct {
  GcvSegtreeParams params;
  gdouble compactness;
  gboolean analytics_meta;
} Settings;

struct _GcvCudaSegtree {
  GcvFilter parent;
  Settings settings, committed, active;
  GcvSegtree *tree;
};

GCV_DEFINE_ELEMENT (cudasegtree, GcvCudaSegtree, gcv_cuda_segtree, GCV_TYPE_FILTER)

static gboolean
allocate_results (
    GcvJob *job, GcvMeta *meta, gsize capacity, GcvSegtreeResults *results, GError **error)
{
  if (!gcv_meta_new_plane (meta, GCV_PLANE_LABELS, job, &results->labels, error)
      || !gcv_meta_new_plane (meta, GCV_PLANE_BASE_LABELS, job, &results->base_labels, error))
    return FALSE;
  results->parents = gcv_meta_new_array (
      meta, GCV_PLANE_PARENTS, job, (gsize) meta->width * meta->height, error);
  results->regions = results->parents
      ? gcv_meta_new_array (meta, GCV_PLANE_REGIONS, job, capacity, error)
      : NULL;
  results->summary
      = results->regions ? gcv_job_new_readback (job, sizeof (GcvSegtreeSummary), error) : NULL;
  return results->summary != NULL;
}

static void
reset (GstElement *element)
{
  GcvCudaSegtree *self = GCV_CUDA_SEGTREE (element);

  if (self->tree)
    gcv_segtree_reset (self->tree);
}

static gboolean
analyse (GstElement *element, GcvJob *job, const GcvFrame *view, GError **error)
{
  GcvCudaSegtree *self = GCV_CUDA_SEGTREE (element);
  const gint width = view->region.w, height = view->region.h;
  GcvSegtreeResults results = { .struct_size = sizeof results };
  GcvPlane disparity = { 0 };
  GcvSegtreeParams params = self->active.params;
  GcvPicture picture;

  params.compactness = (gfloat) self->active.compactness;
  if (GST_BUFFER_IS_DISCONT (view->buffer))
    reset (element);
  if (!GCV_ENSURE_ENGINE (segtree, self->tree, job->backend, error, width, height, &params)
      || !gcv_frame_read (view, job, &picture, error)
      || (gcv_buffer_get_disparity_meta (job->output)
          && !gcv_disparity_meta_read (job, GCV_PLANE_DISPARITY, width, height, &disparity, error)))
    return FALSE;

  GcvRegionMeta *meta = gcv_meta_add (job->output, gcv_region_meta_get_info (), width, height);
  if (!allocate_results (job, &meta->base, gcv_segtree_get_capacity (self->tree), &results, error)
      || !gcv_segtree_segment_picture (
          self->tree, &picture, disparity, &results, job->stream, error)
      || !gcv_job_wait (job, error))
    return FALSE;

  meta->summary = *results.summary;
  GST_LOG_OBJECT (
      self, "cut %u regions from %u levels", meta->summary.n_regions, meta->summary.n_levels);
  return gcv_meta_fit_arrays (&meta->base, job, error)
      && (!self->active.analytics_meta || gcv_analytics_add_regions (job, view, error));
}

static void
release (GstElement *element)
{
  g_clear_pointer (&GCV_CUDA_SEGTREE (element)->tree, gcv_segtree_free);
}

static void
gcv_cuda_segtree_class_init (GcvCudaSegtreeClass *klass)
{
  static const GEnumValue metrics[] = {
    { GCV_SEGTREE_METRIC_REGION, "The distance between mean Lab colours", "region" },
    { GCV_SEGTREE_METRIC_EDGE, "The least RGB distance across the border", "edge" },
    { 0, NULL, NULL },
  };
  const GcvSegtreeParams initial = GCV_SEGTREE_PARAMS_INIT;

  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass), "CUDA segmentation tree",
      "Filter/Analyzer/Video/Hardware", "Finds a picture's hierarchy of regions", GCV_AUTHOR);
  gcv_core_class_set_outputs (
      &klass->parent_class.core, klass, GCV_OUTPUT_REGIONS, gcv_region_outputs, NULL);
  klass->parent_class.core.analyse = analyse;
  klass->parent_class.core.reset = reset;
  klass->parent_class.core.release = release;

#define INSTALL(field, ...) GCV_INSTALL (klass, GcvCudaSegtree, settings.field, __VA_ARGS__)
  INSTALL (params.metric, enum, "metric", "Metric", "The weight between two regions",
      g_enum_register_static ("GcvSegtreeMetric", metrics), (gint) initial.metric);
  INSTALL (params.level, int, "level", "Level", "The level to cut at (-1: cut by regions)", -1,
      GCV_SEGTREE_MAX_LEVELS - 1, initial.level);
  INSTALL (params.regions, int, "regions", "Regions", "How many regions the cut has", 1, G_MAXINT,
      initial.regions);
  INSTALL (params.min_size, int, "min-size", "Minimum size",
      "The fewest pixels in a region of the cut; it wins over regions", 0, G_MAXINT,
      initial.min_size);
  INSTALL (compactness, double, "compactness", "Compactness",
      "Makes the regions rounder and more alike in size, as in SLIC (0: off)", 0, 100,
      initial.compactness);
  INSTALL (params.temporal, boolean, "temporal", "Temporal",
      "Regions keep their borders and numbers from frame to frame", initial.temporal);
  INSTALL (analytics_meta, boolean, "analytics-meta", "Analytics meta",
      "Also attach the cut as standard segmentation metadata (GStreamer 1.26)", FALSE);
#undef INSTALL
}

static void
gcv_cuda_segtree_init (GcvCudaSegtree *self)
{
  self->settings.params = (GcvSegtreeParams) GCV_SEGTREE_PARAMS_INIT;
  GCV_SETTINGS_ADD (&self->parent.core.all_settings, self);
}
