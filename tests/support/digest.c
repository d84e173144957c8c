#include "support/digest.h"

#include <gcv/metas.h>

#include "support/samples.h"

static void
add_bytes (GString *text, gconstpointer data, gsize size)
{
  g_autofree gchar *sum = g_compute_checksum_for_data (G_CHECKSUM_MD5, data, size);

  g_string_append_printf (text, " %.8s", sum);
}

static void
add_plane (GString *text, GstMemory *plane)
{
  g_autofree gpointer data = plane ? memory_dup (plane, plane->size) : NULL;

  add_bytes (text, data, plane ? plane->size : 0);
}

static void
add_disparity (GString *text, const GcvDisparityMeta *meta)
{
  const GcvCamera *camera = gcv_disparity_meta_get_camera (meta);
  gint width = 0, height = 0, least = 0, count = 0;

  gcv_disparity_meta_get_size (meta, &width, &height);
  gcv_disparity_meta_get_range (meta, &least, &count);
  g_string_append_printf (text, " disparity %dx%d %d+%d", width, height, least, count);
  if (camera)
    g_string_append_printf (text, " %g %g %g %g %g %g", camera->focal_x, camera->focal_y,
        camera->center_x, camera->center_y, camera->baseline, camera->disparity_offset);
  add_plane (text, gcv_disparity_meta_get_disparity (meta));
  add_plane (text, gcv_disparity_meta_get_confidence (meta));
}

static void
add_regions (GString *text, const GcvRegionMeta *meta)
{
  g_autoptr (GstMemory) middle
      = gcv_region_meta_ref_level_labels (meta, gcv_region_meta_get_n_levels (meta) / 2);

  g_string_append_printf (text, " regions %u %u", gcv_region_meta_get_count (meta),
      gcv_region_meta_get_n_levels (meta));
  add_plane (text, gcv_region_meta_get_regions (meta));
  add_plane (text, gcv_region_meta_get_labels (meta));
  add_plane (text, middle);
}

/* Without their ids, which go on through a flush. */
static void
add_tracks (GString *text, const GcvTrackMeta *meta)
{
  const guint count = gcv_track_meta_get_count (meta);
  g_autofree GcvTrack *tracks
      = memory_dup (gcv_track_meta_get_tracks (meta), count * sizeof *tracks);

  for (guint i = 0; i < count; i++)
    tracks[i].id = 0;
  g_string_append_printf (text, " tracks %u", count);
  add_bytes (text, tracks, count * sizeof *tracks);
}

gchar *
digest_metas (GstBuffer *buffer)
{
  const GcvKeypointMeta *keypoints = gcv_buffer_get_keypoint_meta (buffer);
  const GcvLatticeMeta *lattice = gcv_buffer_get_lattice_meta (buffer);
  const GcvCompareMeta *compare = gcv_buffer_get_compare_meta (buffer);
  GString *text = g_string_new (NULL);

  if (gcv_buffer_get_disparity_meta (buffer))
    add_disparity (text, gcv_buffer_get_disparity_meta (buffer));
  if (keypoints) {
    g_string_append_printf (text, " keypoints %u/%u", gcv_keypoint_meta_get_count (keypoints),
        gcv_keypoint_meta_get_found (keypoints));
    add_plane (text, gcv_keypoint_meta_get_keypoints (keypoints));
    add_plane (text, gcv_keypoint_meta_get_angles (keypoints));
    add_plane (text, gcv_keypoint_meta_get_disparities (keypoints));
  }
  if (gcv_buffer_get_region_meta (buffer))
    add_regions (text, gcv_buffer_get_region_meta (buffer));
  if (gcv_buffer_get_track_meta (buffer))
    add_tracks (text, gcv_buffer_get_track_meta (buffer));
  if (gcv_buffer_get_pose_meta (buffer))
    add_bytes (text, gcv_pose_meta_get_pose (gcv_buffer_get_pose_meta (buffer)), sizeof (GcvPose));
  if (lattice)
    g_string_append_printf (text, " lattice %d %u", gcv_lattice_meta_get_mode (lattice),
        gcv_lattice_meta_get_vertex_count (lattice));
  if (compare)
    g_string_append_printf (text, " compare %d %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT,
        gcv_compare_meta_get_order (compare), gcv_compare_meta_get_position (compare),
        gcv_compare_meta_get_repeats (compare));
  return g_string_free (text, FALSE);
}

gchar *
digest_sample (GstSample *sample)
{
  GstBuffer *buffer = gst_sample_get_buffer (sample);
  g_autofree gchar *metas = digest_metas (buffer);
  GString *text = g_string_new (metas);

  if (!gst_structure_has_name (
          gst_caps_get_structure (gst_sample_get_caps (sample), 0), "video/x-raw")) {
    const gsize size = gst_buffer_get_size (buffer);
    g_autofree gchar *bytes = memory_dup (gst_buffer_peek_memory (buffer, 0), size);
    /* JSON starts with the frame's number and time. */
    const gchar *start = *bytes == '{' ? g_strstr_len (bytes, (gssize) size, "\"width\"") : bytes;

    add_bytes (text, start, size - (start - bytes));
    return g_string_free (text, FALSE);
  }

  const GstVideoInfo info = sample_info (sample);
  g_string_append_printf (text, " %s %dx%d", info.finfo->name, info.width, info.height);
  for (gint component = GST_VIDEO_INFO_HAS_ALPHA (&info) ? 0 : 1; component < 4; component++) {
    g_autoptr (Image) image = sample_component (sample, component);
    add_bytes (text, image->host.data, image->host.pitch * image->height);
  }
  return g_string_free (text, FALSE);
}
