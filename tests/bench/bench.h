/* Timing, and the pictures to time on. */
#pragma once

#include <gst/gst.h>

#include "support/image.h"

#define ROAD "stereo/kitti/000010"
#define MOTORCYCLE "stereo/middlebury/motorcycle"

/* Whether the command line asks for this case. */
gboolean bench_wants (const gchar *name);

/* Call it before making the engine, whose device memory is then reported. */
void bench_mark_memory (void);

/* Times @frame from the call until its stream is idle, and prints NAME MEDIAN_MS DEVICE_MIB. */
void bench_run (const gchar *name, void (*frame) (gpointer data, GcvStream stream), gpointer data);

/* The same, returning the milliseconds instead. */
gdouble bench_measure (void (*frame) (gpointer data, GcvStream stream), gpointer data);

/* Sorts @times, and gives that percentile in milliseconds. */
gdouble bench_percentile (GstClockTime *times, gint count, gint percent);

/* A frame, filled with copies of a tile. */
typedef struct {
  gint width, height, tile_width, tile_height;
} BenchSize;

/* One tile of this size, or ten if @name ends in "-times-10". Enlarging the picture instead would
 * smooth it, and leave less work for each pixel. */
BenchSize bench_size (const gchar *name, gint width, gint height);

/* The PNG file at @path under GCV_TEST_DATA as grey, resized to the tile. Without test data, the
 * view of stereotestsrc that @layout names. */
Image *bench_load_gray (const gchar *path, const gchar *layout, BenchSize size);

/* Only a @format of one plane can have more than one tile. */
GstSample *bench_load (const gchar *path, const gchar *layout, const gchar *format, BenchSize size);

/* The same in RGBA, as an image of bytes. */
Image *bench_load_rgba (const gchar *path, BenchSize size);

/* Takes @sample, and gives it in CUDA memory. */
GstSample *bench_upload (GstSample *sample);

/* The two views in the folder @scene, one above the other, as NV12 in CUDA memory. */
GstSample *bench_load_pair (const gchar *scene, BenchSize size);

/* The median of the matcher with its defaults. */
gdouble bench_sgm_defaults (gint width, gint height);

void bench_alignment (void);
void bench_compare (void);
void bench_depth_filter (void);
void bench_encoders (void);
void bench_fast (void);
void bench_lattice (void);
void bench_pipelines (void);
void bench_segtree (void);
void bench_sgm (void);
void bench_tracks (void);
