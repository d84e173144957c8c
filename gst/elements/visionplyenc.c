/**
 * SECTION:element-visionplyenc
 *
 * Turns each frame's disparity meta into a binary PLY file of points in metres, coloured by the
 * frame's picture.
 *
 * |[
 * gst-launch-1.0 stereotestsrc num-buffers=3 ! cudasgm focal-length=500 baseline=0.1 output=view \
 *   ! visionplyenc ! multifilesink location=cloud%d.ply
 * ]|
 */
#include "elements/cloud/encoder.h"
#include "elements/elements.h"

G_DECLARE_FINAL_TYPE (GcvVisionPlyEnc, gcv_vision_ply_enc, GCV, VISION_PLY_ENC, GcvCloudEncoder)

struct _GcvVisionPlyEnc {
  GcvCloudEncoder parent;
};

GCV_DEFINE_ELEMENT (visionplyenc, GcvVisionPlyEnc, gcv_vision_ply_enc, GCV_TYPE_CLOUD_ENCODER)

static gint
print_header (gchar *text, gsize room, gsize points)
{
  return g_snprintf (text, room,
      "ply\nformat binary_little_endian 1.0\n"
      "comment gst-cudavision 1: metres in the rectified left camera, x right, y down\n"
      "element vertex %zu\n"
      "property float x\nproperty float y\nproperty float z\n"
      "property uchar red\nproperty uchar green\nproperty uchar blue\nend_header\n",
      points);
}

static void
gcv_vision_ply_enc_class_init (GcvVisionPlyEncClass *klass)
{
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass), "Point cloud encoder",
      "Encoder/Metadata", "Writes each frame's disparity as a coloured PLY point cloud",
      GCV_AUTHOR);
  gcv_encoder_class_set_media_type (&klass->parent_class.parent_class, "application/x-ply");
  klass->parent_class.color = GCV_POINT_RGB;
  klass->parent_class.print_header = print_header;
}

static void
gcv_vision_ply_enc_init (GcvVisionPlyEnc *self)
{
}
