/* A frame and its metas as bytes. docs/recording.md has the format. */
#pragma once

#include "memory/frame.h"

#define GCV_PACKET_CAPS "application/x-cudavision"
#define GCV_PACKET_MAGIC "GCVP"
#define GCV_PACKET_VERSION 1

/* Stored numbers: append only. */
typedef enum {
  GCV_COMPRESSION_NONE,
  GCV_COMPRESSION_ZSTD,
} GcvCompression;

/* It is stored as it lies. The first three members keep their places in every version. */
typedef struct {
  gchar magic[4];
  guint32 checksum;
  guint8 version, compression, is_discont, reserved;
  guint32 chroma_site;
  guint64 number, pts, duration;
  /* Before compression. */
  guint32 picture_size, metas_size;
  gint32 format, width, height, fps_n, fps_d, par_n, par_d, multiview_mode;
  guint32 multiview_flags;
  guint8 range, matrix, transfer, primaries;
} GcvPacketHeader;

/* Of a packet that holds at least its magic and its checksum. */
guint32 gcv_packet_checksum (const guint8 *packet, gsize size);

typedef struct {
  gboolean has_picture;
  GcvCompression compression;
} GcvPacking;

/* @job runs on the host. @scratch may be kept for the next frame. */
GstMemory *gcv_packet_write (const GcvFrame *frame, GcvJob *job, GcvPacking packing, guint64 number,
    GByteArray *scratch, GError **error);

/* Gives the frame, its caps and its number. GCV_ERROR_INPUT means that the packet is damaged; any
 * other error, that it is sound but cannot be read here. */
GstBuffer *gcv_packet_read (const guint8 *packet, gsize size, guint64 max_size, GstCaps **caps,
    guint64 *number, GError **error);
