/**
 * SECTION:element-visionpfmenc
 *
 * Turns each frame's disparity meta into a PFM file, as the Middlebury kit takes them.
 *
 * |[
 * gst-launch-1.0 stereotestsrc num-buffers=1 ! cudasgm ! visionpfmenc ! filesink location=disp0.pfm
 * ]|
 */
#include <math.h>

#include "base/encoder.h"
#include "common/arena.h"
#include "elements/elements.h"
#include "memory/allocator.h"
#include "metas/disparity.h"

G_DECLARE_FINAL_TYPE (GcvVisionPfmEnc, gcv_vision_pfm_enc, GCV, VISION_PFM_ENC, GcvEncoder)

struct _GcvVisionPfmEnc {
  GcvEncoder parent;
};

GCV_DEFINE_ELEMENT (visionpfmenc, GcvVisionPfmEnc, gcv_vision_pfm_enc, GCV_TYPE_ENCODER)

static GstMemory *
encode (GcvEncoder *encoder, GcvJob *job, const GcvFrame *frame, GError **error)
{
  const gint width = frame->region.w, height = frame->region.h;
  /* The negative scale means little-endian. */
  g_autofree gchar *header = g_strdup_printf ("Pf\n%d %d\n-1.0\n", width, height);
  const gsize size = strlen (header) + sizeof (gfloat) * width * height;
  GcvPlane disparity;
  gchar *file = gcv_disparity_meta_read (job, GCV_PLANE_DISPARITY, width, height, &disparity, error)
      ? gcv_host_alloc (size, error)
      : NULL;

  if (!file)
    return NULL;
  GST_LOG_OBJECT (encoder, "writing %zu bytes", size);

  gchar *to = g_stpcpy (file, header);
  for (gint y = height - 1; y >= 0; y--)
    for (gint x = 0; x < width; x++, to += sizeof (gfloat)) {
      const gint value = GCV_ROW (const gint16, disparity, y)[x];
      const gfloat pixels
          = value == GCV_DISPARITY_HOLE ? INFINITY : (gfloat) value / GCV_DISPARITY_SCALE;

      memcpy (to, &pixels, sizeof pixels);
    }
  return gcv_memory_new_take (file, size);
}

static void
gcv_vision_pfm_enc_class_init (GcvVisionPfmEncClass *klass)
{
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass), "PFM disparity encoder",
      "Encoder/Metadata", "Writes each frame's disparity as a PFM file", GCV_AUTHOR);
  gcv_encoder_class_set_media_type (&klass->parent_class, "image/x-portable-floatmap");
  klass->parent_class.encode = encode;
}

static void
gcv_vision_pfm_enc_init (GcvVisionPfmEnc *self)
{
}
