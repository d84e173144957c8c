#include "common/check.h"
#include "common/engine.h"
#include "common/trace.h"
#include "track/rules.h"

#define MIN_WINDOW 5
#define MAX_SPACING 1024

typedef struct {
  /* From the frame's pixels, which are at @gray, to its list. */
  gboolean (*track) (
      const GcvTrackWorkspace *work, GcvPlane gray, GcvStream stream, GError **error);
} Functions;

struct _GcvTracker {
  const Functions *functions;
  /* What a frame leaves for the next and depends on the size alone, and the rest. */
  GcvArena state, scratch;
  GcvTrackWorkspace work;
};

static gboolean
reference_track (const GcvTrackWorkspace *work, GcvPlane gray, GcvStream stream, GError **error)
{
  if (!gcv_pyramid_build_from (GCV_BACKEND_REFERENCE, &work->now, gray, stream, error))
    return FALSE;
  gcv_move_tracks_reference (work, 0, gcv_count_tracks (work));
  gcv_renew_tracks (work);
  return TRUE;
}

static const Functions reference_functions = { reference_track };

static gboolean
cpu_track (const GcvTrackWorkspace *work, GcvPlane gray, GcvStream stream, GError **error)
{
  if (!gcv_pyramid_build_from (GCV_BACKEND_CPU, &work->now, gray, stream, error))
    return FALSE;
  gcv_run_items (GCV_FOR_ISA (gcv_isa (), gcv_move_tracks), work, gcv_count_tracks (work));
  gcv_renew_tracks (work);
  return TRUE;
}

static const Functions cpu_functions = { cpu_track };

#if GCV_HAVE_CUDA
static gboolean
cuda_track (const GcvTrackWorkspace *work, GcvPlane gray, GcvStream stream, GError **error)
{
  return gcv_stream_zero (stream, work->counts, gcv_track_cleared_size (work), error)
      && gcv_pyramid_build_from (GCV_BACKEND_CUDA, &work->now, gray, stream, error)
      && gcv_track_launch (work, stream, error);
}

static const Functions cuda_functions = { cuda_track };
#endif

static void
lay_out_state (GcvArena *arena, gpointer owner)
{
  GcvTrackWorkspace *work = owner;
  GcvPyramid *pyramids[] = { &work->before, &work->now };

  for (gsize i = 0; i < G_N_ELEMENTS (pyramids); i++) {
    gcv_pyramid_lay_out (pyramids[i], arena, work->width, work->height, GCV_MAX_PYRAMID_LEVELS);
    pyramids[i]->levels[0].plane
        = (GcvPlane){ gcv_arena_take (arena, (gsize) work->width * work->height), work->width };
  }
  work->count = GCV_ARENA_NEW (arena, guint32, 1);
  work->tracks = GCV_ARENA_NEW (arena, GcvTrackState, GCV_MAX_TRACKS);
}

static void
lay_out_scratch (GcvArena *arena, gpointer owner)
{
  GcvTrackWorkspace *work = owner;
  const gsize samples = (gsize) work->params.max_tracks * gcv_patch_samples (work->params.window);

  work->has_patches = FALSE;
  work->row_words = gcv_div_up (work->width, 32);
  work->cell_size = MAX (work->params.spacing, 1);
  work->cells_across = gcv_div_up (work->width, work->cell_size);
  work->cells_down = gcv_div_up (work->height, work->cell_size);
  work->moved = GCV_ARENA_NEW (arena, GcvTrackState, work->params.max_tracks);
  work->patches = GCV_ARENA_NEW (arena, gint16, samples);
  work->moved_patches = GCV_ARENA_NEW (arena, gint16, samples);
  work->counts = GCV_ARENA_NEW (arena, GcvTrackCounts, 1);
  work->discs = GCV_ARENA_NEW (arena, guint32, (gsize) work->row_words * work->height);
  work->cells = GCV_ARENA_NEW (arena, guint64, (gsize) work->cells_across * work->cells_down);
  work->candidates = GCV_ARENA_NEW (arena, guint64, (gsize) work->cells_across * work->cells_down);
}

static gboolean
read_params (GcvTrackWorkspace *work, const GcvTrackerParams *callers, GError **error)
{
  GcvTrackerParams *params = &work->params;

  *params = (GcvTrackerParams) GCV_TRACKER_PARAMS_INIT;
  if (!gcv_read_params (params, callers, error)
      || !gcv_check_range ("max-tracks", params->max_tracks, 1, GCV_MAX_TRACKS, error)
      || !gcv_check_range ("spacing", params->spacing, -1, MAX_SPACING, error)
      || !gcv_check_range ("window", params->window, MIN_WINDOW, GCV_FLOW_MAX_WINDOW, error)
      || !gcv_check_range ("levels", params->levels, 1, GCV_MAX_PYRAMID_LEVELS, error))
    return FALSE;
  if (params->window % 2 == 0)
    return gcv_fail (error, GCV_ERROR_SETTINGS, "window is %d, but must be odd", params->window);
  /* Corners are not everywhere, so this is half of an even grid's. */
  if (params->spacing < 0)
    params->spacing = MIN (
        (gint) (sqrt ((gdouble) work->width * work->height / params->max_tracks) / 2), MAX_SPACING);
  return TRUE;
}

GcvTracker *
gcv_tracker_new (
    GcvBackend backend, gint width, gint height, const GcvTrackerParams *params, GError **error)
{
  g_autoptr (GcvTracker) self = g_new0 (GcvTracker, 1);

  self->work = (GcvTrackWorkspace){ .width = width, .height = height };
  if (!gcv_check_engine (backend, width, height, error) || !read_params (&self->work, params, error)
      || !gcv_arena_init (&self->state, backend, lay_out_state, &self->work, error)
      || !gcv_arena_init (&self->scratch, backend, lay_out_scratch, &self->work, error))
    return NULL;
  self->functions
      = GCV_CHOOSE_FUNCTIONS (backend, cuda_functions, cpu_functions, reference_functions);
  return g_steal_pointer (&self);
}

GCV_DEFINE_REPLACE_ENGINE (GcvTracker, gcv_tracker_free)

gboolean
gcv_tracker_configure (
    GcvTracker *tracker, gint width, gint height, const GcvTrackerParams *params, GError **error)
{
  g_return_val_if_fail (tracker != NULL, FALSE);

  const GcvTrackerParams *old = &tracker->work.params;
  GcvTrackWorkspace next = tracker->work;
  GcvArena scratch = { 0 };

  if (width != next.width || height != next.height) {
    const gboolean replaced = replace_engine (
        tracker, gcv_tracker_new (tracker->state.backend, width, height, params, error));

    tracker->work.first_id = next.first_id;
    return replaced;
  }
  if (!read_params (&next, params, error))
    return FALSE;
  if (next.params.max_tracks != old->max_tracks || next.params.spacing != old->spacing
      || next.params.window != old->window) {
    if (!gcv_arena_init (&scratch, tracker->state.backend, lay_out_scratch, &next, error)) {
      gcv_arena_clear (&scratch);
      return FALSE;
    }
    gcv_arena_clear (&tracker->scratch);
    tracker->scratch = scratch;
  }
  tracker->work = next;
  return TRUE;
}

/* Makes the last frame the one before, with any levels that it lacks. */
static gboolean
turn_pyramids (GcvTracker *self, GcvStream stream, GError **error)
{
  GcvTrackWorkspace *work = &self->work;
  const GcvPyramid last = work->now;

  work->now = work->before;
  work->before = last;
  work->now.n_levels = work->before.n_levels = work->params.levels;
  return !work->has_tracks || last.n_levels >= work->params.levels
      || gcv_pyramids_build (self->state.backend, &work->before, 1, stream, error);
}

gboolean
gcv_tracker_track (GcvTracker *tracker, GcvPlane gray, GcvPlane disparity,
    const GcvKeypoint *keypoints, gint n_keypoints, GcvTrack *tracks, guint32 *count,
    GcvStream stream, GError **error)
{
  g_return_val_if_fail (tracker != NULL, FALSE);

  GCV_TRACE ("tracker");
  GcvTrackWorkspace *work = &tracker->work;

  if (!gcv_check_plane ("gray", gray, work->width, 1, error)
      || (disparity.data
          && !gcv_check_plane ("disparity", disparity, work->width, sizeof (gint16), error))
      || !gcv_check_range ("n_keypoints", n_keypoints, 0, G_MAXINT, error)
      || (n_keypoints > 0
          && !gcv_check_array ("keypoints", keypoints, _Alignof(GcvKeypoint), error))
      || !gcv_check_array ("tracks", tracks, _Alignof(GcvTrack), error)
      || !gcv_check_array ("count", count, sizeof *count, error))
    return FALSE;

  work->disparity = disparity;
  work->keypoints = keypoints;
  work->n_keypoints = n_keypoints;
  work->results = tracks;
  work->result_count = count;
  work->has_tracks = work->has_patches = turn_pyramids (tracker, stream, error)
      && tracker->functions->track (work, gray, stream, error);
  /* The host does not hear how many tracks have started. */
  work->first_id += work->params.max_tracks;
  return work->has_tracks;
}

void
gcv_tracker_reset (GcvTracker *tracker)
{
  g_return_if_fail (tracker != NULL);
  tracker->work.has_tracks = FALSE;
}

void
gcv_tracker_free (GcvTracker *tracker)
{
  if (!tracker)
    return;
  gcv_arena_clear (&tracker->state);
  gcv_arena_clear (&tracker->scratch);
  g_free (tracker);
}
