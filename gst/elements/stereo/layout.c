#include "elements/stereo/layout.h"

#include "common/check.h"

#define MIRRORED \
  (GST_VIDEO_MULTIVIEW_FLAGS_LEFT_FLIPPED | GST_VIDEO_MULTIVIEW_FLAGS_LEFT_FLOPPED \
      | GST_VIDEO_MULTIVIEW_FLAGS_RIGHT_FLIPPED | GST_VIDEO_MULTIVIEW_FLAGS_RIGHT_FLOPPED)

GType
gcv_layout_get_type (void)
{
  static const GEnumValue layouts[] = {
    { GCV_LAYOUT_AUTO, "Packed if the multiview caps say so, else separate", "auto" },
    { GCV_LAYOUT_SEPARATE, "One view on each pad", "separate" },
    { GCV_LAYOUT_SIDE_BY_SIDE, "The left view beside the right in one frame", "side-by-side" },
    { GCV_LAYOUT_TOP_BOTTOM, "The left view above the right in one frame", "top-bottom" },
    { 0, NULL, NULL },
  };
  static gsize type;

  if (g_once_init_enter (&type))
    g_once_init_leave (&type, g_enum_register_static ("GcvLayout", layouts));
  return type;
}

GcvLayout
gcv_layout_from_info (const GstVideoInfo *info, GError **error)
{
  const GstVideoMultiviewMode mode = GST_VIDEO_INFO_MULTIVIEW_MODE (info);
  const gboolean mirrored = (GST_VIDEO_INFO_MULTIVIEW_FLAGS (info) & MIRRORED) != 0;

  if (mode <= GST_VIDEO_MULTIVIEW_MODE_RIGHT)
    return GCV_LAYOUT_SEPARATE;
  if (mode == GST_VIDEO_MULTIVIEW_MODE_SIDE_BY_SIDE && !mirrored)
    return GCV_LAYOUT_SIDE_BY_SIDE;
  if (mode == GST_VIDEO_MULTIVIEW_MODE_TOP_BOTTOM && !mirrored)
    return GCV_LAYOUT_TOP_BOTTOM;

  gcv_fail (error, GCV_ERROR_INPUT,
      "The caps say that the views are packed %s%s, a layout that cannot be read. Repack them "
      "side-by-side or top-bottom, or set layout if the caps are wrong",
      gst_video_multiview_mode_to_caps_string (mode), mirrored ? " and mirrored" : "");
  return GCV_LAYOUT_AUTO;
}

gboolean
gcv_layout_is_marked (const GstVideoInfo *info)
{
  return GST_VIDEO_INFO_MULTIVIEW_MODE (info) != GST_VIDEO_MULTIVIEW_MODE_NONE;
}

gboolean
gcv_layout_is_right_first (const GstVideoInfo *info)
{
  return GST_VIDEO_INFO_MULTIVIEW_MODE (info) > GST_VIDEO_MULTIVIEW_MODE_RIGHT
      && (GST_VIDEO_INFO_MULTIVIEW_FLAGS (info) & GST_VIDEO_MULTIVIEW_FLAGS_RIGHT_VIEW_FIRST) != 0;
}

static gboolean
split (gboolean beside, GcvFrame views[2], GError **error)
{
  GstVideoRectangle *first = &views[0].region;
  gint *length = beside ? &first->w : &first->h;

  if (*length % 2 != 0)
    return gcv_fail (error, GCV_ERROR_INPUT,
        "A %s frame of %dx%d has an odd %s, so it cannot hold two equal views. Crop it to an even "
        "one with videocrop, or correct layout",
        beside ? "side-by-side" : "top-bottom", first->w, first->h, beside ? "width" : "height");
  *length /= 2;
  views[1] = views[0];
  *(beside ? &views[1].region.x : &views[1].region.y) = *length;
  return TRUE;
}

gboolean
gcv_layout_arrange (GcvLayout layout, gboolean swap, GcvFrame views[2], GError **error)
{
  if (layout != GCV_LAYOUT_SEPARATE) {
    if (!split (layout == GCV_LAYOUT_SIDE_BY_SIDE, views, error))
      return FALSE;

  } else if (views[0].region.w != views[1].region.w || views[0].region.h != views[1].region.h) {
    return gcv_fail (error, GCV_ERROR_INPUT,
        "The views differ in size: sink_left has %dx%d and sink_right %dx%d. Bring them to one "
        "size with videoscale or videocrop",
        views[0].region.w, views[0].region.h, views[1].region.w, views[1].region.h);
  }

  if (swap) {
    const GcvFrame first = views[0];
    views[0] = views[1];
    views[1] = first;
  }
  return TRUE;
}

/* Whether @view is squeezed, and meant to be shown at the whole frame's size. If so, gives the
 * aspect of its pixels. */
static gboolean
is_squeezed (const GcvFrame *view, gint *par_n, gint *par_d)
{
  const GstVideoInfo *info = view->info;

  return GST_VIDEO_INFO_MULTIVIEW_FLAGS (info) & GST_VIDEO_MULTIVIEW_FLAGS_HALF_ASPECT
      && gst_util_fraction_multiply (info->par_n, info->par_d, info->width / view->region.w,
          info->height / view->region.h, par_n, par_d);
}

gdouble
gcv_layout_get_pixel_aspect (const GcvFrame *view)
{
  gint par_n = view->info->par_n, par_d = view->info->par_d;

  is_squeezed (view, &par_n, &par_d);
  /* Caps may say 0/1 for an unknown one. */
  return par_n > 0 && par_d > 0 ? (gdouble) par_n / par_d : 1;
}

void
gcv_layout_describe_view (const GcvFrame *view, GstStructure *caps)
{
  gint par_n = 1, par_d = 1;

  gst_structure_remove_fields (caps, "multiview-mode", "multiview-flags", "views", NULL);
  if (is_squeezed (view, &par_n, &par_d))
    gst_structure_set (caps, "pixel-aspect-ratio", GST_TYPE_FRACTION, par_n, par_d, NULL);
}
