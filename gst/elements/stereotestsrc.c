/**
 * SECTION:element-stereotestsrc
 *
 * Makes a moving stereo scene with occlusions. Each buffer carries the left view's true disparity
 * as a #GcvDisparityMeta, with holes where the right view does not see the point. A camera that
 * moves has its true pose as a #GcvPoseMeta too.
 *
 * |[
 * gst-launch-1.0 stereotestsrc is-live=true ! cudasgm ! videoconvert ! autovideosink
 * ]|
 */
#include <gst/base/gstpushsrc.h>
#include <gst/video/video.h>

#include "base/error.h"
#include "base/fields.h"
#include "common/arena.h"
#include "elements/elements.h"
#include "elements/stereo/views.h"

typedef enum {
  LAYOUT_SIDE_BY_SIDE,
  LAYOUT_TOP_BOTTOM,
  LAYOUT_LEFT,
  LAYOUT_RIGHT,
} Layout;

/* The names are those of the multiview modes in caps. */
static const GEnumValue layouts[] = {
  { LAYOUT_SIDE_BY_SIDE, "The left view beside the right", "side-by-side" },
  { LAYOUT_TOP_BOTTOM, "The left view above the right", "top-bottom" },
  { LAYOUT_LEFT, "The left view alone", "left" },
  { LAYOUT_RIGHT, "The right view alone", "right" },
  { 0, NULL, NULL },
};

static const GEnumValue cameras[] = {
  { GCV_CAMERA_FIXED, "Stands before boxes that move", "fixed" },
  { GCV_CAMERA_FLY, "Moves and turns about all axes in a room", "fly" },
  { GCV_CAMERA_TURN, "Turns on the spot in that room", "turn" },
  { GCV_CAMERA_SHAKE, "Shakes in that room", "shake" },
  { 0, NULL, NULL },
};

static GstStaticPadTemplate src_template
    = GST_STATIC_PAD_TEMPLATE ("src", GST_PAD_SRC, GST_PAD_ALWAYS,
        GST_STATIC_CAPS ("video/x-raw, format=GRAY8, width=[1,8192], height=[1,8192], "
                         "framerate=" GST_VIDEO_FPS_RANGE));

G_DECLARE_FINAL_TYPE (GcvStereoTestSrc, gcv_stereo_test_src, GCV, STEREO_TEST_SRC, GstPushSrc)

struct _GcvStereoTestSrc {
  GstPushSrc parent;
  /* Under the object lock. */
  Layout layout;
  GcvCameraPath path;
  gboolean is_live, has_passer_by;
  GstVideoInfo info;

  /* Frames are counted from `origin`, which moves when the rate changes. */
  GstClockTime origin;
  guint64 frame;
};

GCV_DEFINE_ELEMENT (stereotestsrc, GcvStereoTestSrc, gcv_stereo_test_src, GST_TYPE_PUSH_SRC)

#define PARENT_CLASS GST_BASE_SRC_CLASS (gcv_stereo_test_src_parent_class)

static GstClockTime
frame_time (const GstVideoInfo *info, guint64 frame)
{
  return info->fps_n > 0 ? gst_util_uint64_scale (frame, info->fps_d * GST_SECOND, info->fps_n) : 0;
}

static GstCaps *
get_caps (GstBaseSrc *src, GstCaps *filter)
{
  GcvStereoTestSrc *self = GCV_STEREO_TEST_SRC (src);
  g_autoptr (GstCaps) caps
      = gst_caps_make_writable (gst_static_pad_template_get_caps (&src_template));
  Layout layout = LAYOUT_SIDE_BY_SIDE;
  GValue even = G_VALUE_INIT;

  GCV_ASSIGN_LOCKED (self, layout, self->layout);
  gst_caps_set_simple (caps, "multiview-mode", G_TYPE_STRING, layouts[layout].value_nick, NULL);
  if (layout <= LAYOUT_TOP_BOTTOM) {
    gst_value_set_int_range_step (g_value_init (&even, GST_TYPE_INT_RANGE), 2, GCV_MAX_SIZE, 2);
    gst_structure_take_value (gst_caps_get_structure (caps, 0),
        layout == LAYOUT_SIDE_BY_SIDE ? "width" : "height", &even);
  }
  return filter ? gst_caps_intersect_full (filter, caps, GST_CAPS_INTERSECT_FIRST)
                : g_steal_pointer (&caps);
}

static gboolean
has_mode (const GstStructure *structure, Layout layout)
{
  return g_strcmp0 (
             gst_structure_get_string (structure, "multiview-mode"), layouts[layout].value_nick)
      == 0;
}

static GstCaps *
fixate (GstBaseSrc *src, GstCaps *caps)
{
  caps = gst_caps_make_writable (caps);
  GstStructure *structure = gst_caps_get_structure (caps, 0);

  gst_structure_fixate_field_nearest_int (
      structure, "width", has_mode (structure, LAYOUT_SIDE_BY_SIDE) ? 1280 : 640);
  gst_structure_fixate_field_nearest_int (
      structure, "height", has_mode (structure, LAYOUT_TOP_BOTTOM) ? 960 : 480);
  gst_structure_fixate_field_nearest_fraction (structure, "framerate", 30, 1);
  if (gst_structure_has_field (structure, "pixel-aspect-ratio"))
    gst_structure_fixate_field_nearest_fraction (structure, "pixel-aspect-ratio", 1, 1);
  return PARENT_CLASS->fixate (src, caps);
}

static gboolean
set_caps (GstBaseSrc *src, GstCaps *caps)
{
  GcvStereoTestSrc *self = GCV_STEREO_TEST_SRC (src);
  GstVideoInfo info;

  if (!gst_video_info_from_caps (&info, caps))
    return FALSE;
  if (info.fps_n != self->info.fps_n || info.fps_d != self->info.fps_d) {
    self->origin += frame_time (&self->info, self->frame);
    self->frame = 0;
  }
  GCV_ASSIGN_LOCKED (self, self->info, info);
  return TRUE;
}

static gboolean
start (GstBaseSrc *src)
{
  GST_OBJECT_LOCK (src);
  gst_video_info_init (&GCV_STEREO_TEST_SRC (src)->info);
  GST_OBJECT_UNLOCK (src);
  return TRUE;
}

static gboolean
is_seekable (GstBaseSrc *src)
{
  return TRUE;
}

/* A seek backwards is refused before the base class flushes for it. */
static gboolean
event (GstBaseSrc *src, GstEvent *event)
{
  gdouble rate = 1;

  if (GST_EVENT_TYPE (event) == GST_EVENT_SEEK)
    gst_event_parse_seek (event, &rate, NULL, NULL, NULL, NULL, NULL, NULL);
  return rate > 0 && PARENT_CLASS->event (src, event);
}

static gboolean
do_seek (GstBaseSrc *src, GstSegment *segment)
{
  GcvStereoTestSrc *self = GCV_STEREO_TEST_SRC (src);

  segment->time = segment->start;
  self->origin = self->info.fps_n > 0 ? 0 : segment->position;
  self->frame
      = gst_util_uint64_scale (segment->position, self->info.fps_n, self->info.fps_d * GST_SECOND);
  return TRUE;
}

static void
get_times (GstBaseSrc *src, GstBuffer *buffer, GstClockTime *start_time, GstClockTime *end_time)
{
  /* The base class waits for the clock only if given a time. */
  *start_time = gst_base_src_is_live (src) ? GST_BUFFER_PTS (buffer) : GST_CLOCK_TIME_NONE;
  *end_time = GST_CLOCK_TIME_NONE;
}

static gboolean
query (GstBaseSrc *src, GstQuery *query)
{
  GstClockTime latency = 0;

  if (GST_QUERY_TYPE (query) != GST_QUERY_LATENCY)
    return PARENT_CLASS->query (src, query);
  GCV_ASSIGN_LOCKED (src, latency, frame_time (&GCV_STEREO_TEST_SRC (src)->info, 1));
  gst_query_set_latency (query, gst_base_src_is_live (src), latency, GST_CLOCK_TIME_NONE);
  return TRUE;
}

static GstBuffer *
draw_frame (GcvStereoTestSrc *self, GError **error)
{
  const GstVideoInfo *info = &self->info;
  const GstVideoMultiviewMode mode = GST_VIDEO_INFO_MULTIVIEW_MODE (info);
  const gboolean beside = mode == GST_VIDEO_MULTIVIEW_MODE_SIDE_BY_SIDE,
                 above = mode == GST_VIDEO_MULTIVIEW_MODE_TOP_BOTTOM;
  const gsize stride = info->stride[0];
  guint8 *pixels = gcv_host_alloc (info->size, error);
  GcvTestViews views;

  if (!pixels)
    return NULL;
  GST_OBJECT_LOCK (self);
  gcv_test_views_init (&views, info->width / (beside ? 2 : 1), info->height / (above ? 2 : 1),
      self->path, self->has_passer_by, self->frame);
  GST_OBJECT_UNLOCK (self);
  gcv_test_views_draw (
      &views, mode == GST_VIDEO_MULTIVIEW_MODE_RIGHT, (GcvPlane){ pixels, stride });
  if (beside || above)
    gcv_test_views_draw (&views, TRUE,
        (GcvPlane){ pixels + (beside ? (gsize) views.width : views.height * stride), stride });

  g_autoptr (GstBuffer) buffer = gst_buffer_new_wrapped (pixels, info->size);
  GST_BUFFER_PTS (buffer) = self->origin + frame_time (info, self->frame);
  if (info->fps_n > 0)
    GST_BUFFER_DURATION (buffer)
        = frame_time (info, self->frame + 1) - frame_time (info, self->frame);
  GST_BUFFER_OFFSET (buffer) = self->frame;
  GST_BUFFER_OFFSET_END (buffer) = self->frame + 1;
  return mode == GST_VIDEO_MULTIVIEW_MODE_RIGHT
          || gcv_test_views_attach_truth (&views, buffer, error)
      ? g_steal_pointer (&buffer)
      : NULL;
}

/* Frames come from no pool, so the base class need not fill the one that downstream offers. */
static gboolean
decide_allocation (GstBaseSrc *src, GstQuery *query)
{
  while (gst_query_get_n_allocation_pools (query) > 0)
    gst_query_remove_nth_allocation_pool (query, 0);
  return TRUE;
}

static GstFlowReturn
create (GstPushSrc *src, GstBuffer **buffer)
{
  GcvStereoTestSrc *self = GCV_STEREO_TEST_SRC (src);
  g_autoptr (GError) error = NULL;

  /* A rate of 0 means a still picture. */
  if (self->info.fps_n == 0 && self->frame > 0)
    return GST_FLOW_EOS;
  *buffer = draw_frame (self, &error);
  if (!*buffer)
    return gcv_post_error (GST_ELEMENT (self), error);
  GST_LOG_OBJECT (self, "drew %" GST_PTR_FORMAT, *buffer);
  self->frame++;
  return GST_FLOW_OK;
}

static void
set_property (GObject *object, guint offset, const GValue *value, GParamSpec *spec)
{
  gcv_set_field (object, offset, value, spec);
  if (offset == offsetof (GcvStereoTestSrc, is_live))
    gst_base_src_set_live (GST_BASE_SRC (object), g_value_get_boolean (value));
}

static void
gcv_stereo_test_src_class_init (GcvStereoTestSrcClass *klass)
{
  GstBaseSrcClass *src_class = GST_BASE_SRC_CLASS (klass);

  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass), "Stereo test source",
      "Source/Video", "Makes a moving stereo scene with known disparity", GCV_AUTHOR);
  gst_element_class_add_static_pad_template (GST_ELEMENT_CLASS (klass), &src_template);

  G_OBJECT_CLASS (klass)->set_property = set_property;
  gcv_install_field (klass, offsetof (GcvStereoTestSrc, layout),
      g_param_spec_enum ("layout", "Layout", "The views in each frame",
          g_enum_register_static ("GcvStereoTestSrcLayout", layouts), LAYOUT_SIDE_BY_SIDE,
          GCV_FIELD_READY));
  gcv_install_field (klass, offsetof (GcvStereoTestSrc, path),
      g_param_spec_enum ("camera", "Camera", "What the camera does",
          g_enum_register_static ("GcvStereoTestSrcCamera", cameras), GCV_CAMERA_FIXED,
          GCV_FIELD_READY));
  GCV_INSTALL (klass, GcvStereoTestSrc, has_passer_by, boolean, "passer-by", "Passer-by",
      "In the room, a board that moves by itself covers a third of the view", FALSE);
  gcv_install_field (klass, offsetof (GcvStereoTestSrc, is_live),
      g_param_spec_boolean (
          "is-live", "Is live", "Keep pace with the clock, like a camera", FALSE, GCV_FIELD_READY));

  src_class->get_caps = get_caps;
  src_class->fixate = fixate;
  src_class->set_caps = set_caps;
  src_class->decide_allocation = decide_allocation;
  src_class->start = start;
  src_class->is_seekable = is_seekable;
  src_class->event = event;
  src_class->do_seek = do_seek;
  src_class->get_times = get_times;
  src_class->query = query;
  GST_PUSH_SRC_CLASS (klass)->create = create;
}

static void
gcv_stereo_test_src_init (GcvStereoTestSrc *self)
{
  gst_base_src_set_format (GST_BASE_SRC (self), GST_FORMAT_TIME);
}
