/**
 * SECTION:element-visionpcdenc
 *
 * Turns each frame's disparity meta into a binary PCD file of points in metres, coloured by the
 * frame's picture.
 *
 * |[
 * gst-launch-1.0 stereotestsrc num-buffers=3 ! cudasgm focal-length=500 baseline=0.1 output=view \
 *   ! visionpcdenc step=2 ! multifilesink location=cloud%d.pcd
 * ]|
 */
#include "elements/cloud/encoder.h"
#include "elements/elements.h"

G_DECLARE_FINAL_TYPE (GcvVisionPcdEnc, gcv_vision_pcd_enc, GCV, VISION_PCD_ENC, GcvCloudEncoder)

struct _GcvVisionPcdEnc {
  GcvCloudEncoder parent;
};

GCV_DEFINE_ELEMENT (visionpcdenc, GcvVisionPcdEnc, gcv_vision_pcd_enc, GCV_TYPE_CLOUD_ENCODER)

/* The Point Cloud Library calls the four bytes of a colour a float. */
static gint
print_header (gchar *text, gsize room, gsize points)
{
  return g_snprintf (text, room,
      "# gst-cudavision 1: metres in the rectified left camera, x right, y down\n"
      "VERSION 0.7\nFIELDS x y z rgb\nSIZE 4 4 4 4\nTYPE F F F F\nCOUNT 1 1 1 1\n"
      "WIDTH %zu\nHEIGHT 1\nVIEWPOINT 0 0 0 1 0 0 0\nPOINTS %zu\nDATA binary\n",
      points, points);
}

static void
gcv_vision_pcd_enc_class_init (GcvVisionPcdEncClass *klass)
{
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass), "PCD point cloud encoder",
      "Encoder/Metadata", "Writes each frame's disparity as a coloured PCD point cloud",
      GCV_AUTHOR);
  gcv_encoder_class_set_media_type (&klass->parent_class.parent_class, "application/x-pcd");
  klass->parent_class.color = GCV_POINT_BGRA;
  klass->parent_class.print_header = print_header;
}

static void
gcv_vision_pcd_enc_init (GcvVisionPcdEnc *self)
{
}
