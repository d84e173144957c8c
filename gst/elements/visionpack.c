/**
 * SECTION:element-visionpack
 *
 * Turns a frame and its metas into one ordinary buffer, which any transport can carry.
 * #visionunpack turns it back.
 *
 * |[
 * gst-launch-1.0 stereotestsrc num-buffers=30 ! cudasgm output=view ! visionpack ! gdppay \
 *   ! filesink location=drive.gcv
 * ]|
 */
#include "base/encoder.h"
#include "base/fields.h"
#include "elements/elements.h"
#include "elements/pack/packet.h"

G_DECLARE_FINAL_TYPE (GcvVisionPack, gcv_vision_pack, GCV, VISION_PACK, GcvEncoder)

struct _GcvVisionPack {
  GcvEncoder parent;
  /* Under the object lock. */
  GcvPacking packing;
  GByteArray *scratch;
};

GCV_DEFINE_ELEMENT (visionpack, GcvVisionPack, gcv_vision_pack, GCV_TYPE_ENCODER)

static GstMemory *
encode (GcvEncoder *encoder, GcvJob *job, const GcvFrame *frame, GError **error)
{
  GcvVisionPack *self = GCV_VISION_PACK (encoder);
  GcvPacking packing;

  GCV_ASSIGN_LOCKED (self, packing, self->packing);
  if (!self->scratch)
    self->scratch = g_byte_array_new ();

  const GstClockTime start = gst_util_get_timestamp ();
  GstMemory *packet = gcv_packet_write (frame, job, packing, encoder->frames, self->scratch, error);
  GST_LOG_OBJECT (self, "frame at %" GST_TIME_FORMAT " took %.3f ms, for %u bytes in %zu",
      GST_TIME_ARGS (GST_BUFFER_PTS (frame->buffer)),
      (gdouble) (gst_util_get_timestamp () - start) / GST_MSECOND, self->scratch->len,
      packet ? packet->size : 0);
  return packet;
}

static gboolean
stop (GstBaseTransform *transform)
{
  g_clear_pointer (&GCV_VISION_PACK (transform)->scratch, g_byte_array_unref);
  return GST_BASE_TRANSFORM_CLASS (gcv_vision_pack_parent_class)->stop (transform);
}

static void
gcv_vision_pack_class_init (GcvVisionPackClass *klass)
{
  static const GEnumValue compressions[] = {
    { GCV_COMPRESSION_NONE, "None", "none" },
    { GCV_COMPRESSION_ZSTD, "Zstandard, which is lossless", "zstd" },
    { 0, NULL, NULL },
  };

  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass), "Vision frame packer",
      "Encoder/Video/Metadata", "Packs a frame and its cudavision metas into one buffer",
      GCV_AUTHOR);
  gcv_encoder_class_set_media_type (&klass->parent_class, GCV_PACKET_CAPS);
  GST_BASE_TRANSFORM_CLASS (klass)->stop = stop;
  klass->parent_class.encode = encode;
  GCV_INSTALL (klass, GcvVisionPack, packing.has_picture, boolean, "picture", "Picture",
      "Pack the picture too, and not only the results", TRUE);
  GCV_INSTALL (klass, GcvVisionPack, packing.compression, enum, "compression", "Compression",
      "How to make the buffer smaller", g_enum_register_static ("GcvCompression", compressions),
      GCV_COMPRESSION_ZSTD);
}

static void
gcv_vision_pack_init (GcvVisionPack *self)
{
}
