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
#include <float.h>
#include <math.h>

#include "base/core.h"
#include "base/encoder.h"
#include "common/arena.h"
#include "elements/elements.h"
#include "metas/disparity.h"
#include "picture/pixels.h"

#define HEADER \
  "ply\nformat binary_little_endian 1.0\n" \
  "comment gst-cudavision 1: metres in the rectified left camera, x right, y down\n" \
  "element vertex %zu\n" \
  "property float x\nproperty float y\nproperty float z\n" \
  "property uchar red\nproperty uchar green\nproperty uchar blue\nend_header\n"
#define POINT_SIZE (3 * sizeof (gfloat) + 3)

G_DECLARE_FINAL_TYPE (GcvVisionPlyEnc, gcv_vision_ply_enc, GCV, VISION_PLY_ENC, GcvEncoder)

struct _GcvVisionPlyEnc {
  GcvEncoder parent;
  /* Under the object lock. */
  gint bit_depth;
};

GCV_DEFINE_ELEMENT (visionplyenc, GcvVisionPlyEnc, gcv_vision_ply_enc, GCV_TYPE_ENCODER)

/* FALSE for a pixel with no distance, or one beyond the range of a float. */
static gboolean
find_point (const GcvCamera *camera, GcvPlane disparity, gint x, gint y, gdouble position[3])
{
  const gdouble pixels = GCV_ROW (const gint16, disparity, y)[x] / (gdouble) GCV_DISPARITY_SCALE;

  return gcv_camera_get_position (camera, x, y, pixels, &position[0], &position[1], &position[2])
      && fabs (position[0]) <= FLT_MAX && fabs (position[1]) <= FLT_MAX && position[2] <= FLT_MAX;
}

static void
write_points (const GcvCamera *camera, GcvPlane disparity, const GcvPicture *picture, guint8 *point)
{
  for (gint y = 0; y < picture->height; y++)
    for (gint x = 0; x < picture->width; x++) {
      gdouble position[3];

      if (!find_point (camera, disparity, x, y, position))
        continue;

      const GcvColor color = gcv_read_color (picture, x, y);
      for (gint i = 0; i < 3; i++) {
        const gfloat coordinate = GFLOAT_TO_LE ((gfloat) position[i]);

        memcpy (point + i * sizeof coordinate, &coordinate, sizeof coordinate);
        point[3 * sizeof (gfloat) + i] = color.c[i];
      }
      point += POINT_SIZE;
    }
}

static GBytes *
encode (GcvEncoder *encoder, GcvJob *job, const GcvFrame *frame, GError **error)
{
  GcvPicture picture;
  GcvPlane disparity;
  const GcvDisparityMeta *meta = gcv_disparity_meta_read (
      job, GCV_PLANE_DISPARITY, frame->region.w, frame->region.h, &disparity, error);
  const GcvCamera *camera = meta ? gcv_disparity_meta_require_camera (meta, error) : NULL;
  gdouble position[3];
  gsize count = 0;

  GCV_ASSIGN_LOCKED (encoder, job->bit_depth, GCV_VISION_PLY_ENC (encoder)->bit_depth);
  if (!camera || !gcv_frame_read (frame, job, &picture, error)
      || !gcv_input_watch_check_depth (&encoder->watch, job, frame, error))
    return NULL;
  gcv_input_watch_check_scene (&encoder->watch, frame->buffer);
  for (gint y = 0; y < picture.height; y++)
    for (gint x = 0; x < picture.width; x++)
      count += find_point (camera, disparity, x, y, position);

  GST_LOG_OBJECT (encoder, "writing %zu points", count);
  g_autofree gchar *header = g_strdup_printf (HEADER, count);
  const gsize size = strlen (header) + count * POINT_SIZE;
  gchar *file = gcv_host_alloc (size + 1, error);
  if (!file)
    return NULL;
  write_points (camera, disparity, &picture, (guint8 *) g_stpcpy (file, header));
  return g_bytes_new_take (file, size);
}

static void
gcv_vision_ply_enc_class_init (GcvVisionPlyEncClass *klass)
{
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass), "Point cloud encoder",
      "Encoder/Metadata", "Writes each frame's disparity as a coloured PLY point cloud",
      GCV_AUTHOR);
  gcv_encoder_class_set_media_type (&klass->parent_class, "application/x-ply");
  gcv_install_bit_depth (GST_ELEMENT_CLASS (klass), offsetof (GcvVisionPlyEnc, bit_depth));
  klass->parent_class.encode = encode;
}

static void
gcv_vision_ply_enc_init (GcvVisionPlyEnc *self)
{
}
