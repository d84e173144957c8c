#include "chaos/referee.h"

#include <gcv/metas.h>
#include <gst/video/video.h>

#include "chaos/camera.h"
#include "chaos/watchdog.h"

#define HOLD(self) \
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&(self)->lock)

/* The values of `pairing`. */
enum { BY_TIME, BY_ORDER, BY_OFFSET, BY_REFERENCE_TIMESTAMP };

typedef struct {
  gint64 pairing, max_skew, right_offset;
} Rule;

struct Referee {
  GstElement *element;
  GMutex lock;
  /* Every rule so far. The last may be in force from just before the element is told. */
  GArray *rules;
  /* No rule before this one is in force. */
  guint oldest_rule;

  const Take *take;
  Tally tally;
  /* By a frame's identity: the oldest rule when it arrived, or -1. */
  gint rule_on_arrival[2 * MAX_TICKS];
  gint last_paired[2];
};

static gboolean
allows (const Rule *rule, const Take *take, const Frame *left, const Frame *right)
{
  const gint64 usual_skew = take->has_frame_rate ? TICK / 2 : 5 * (gint64) GST_MSECOND;
  const gint64 skew = rule->max_skew < 0 ? usual_skew : rule->max_skew;

  switch (rule->pairing) {
    case BY_TIME:
      return ABS ((gint64) (right->pts - left->pts) + rule->right_offset) <= skew;
    case BY_REFERENCE_TIMESTAMP:
      return ABS ((gint64) (right->reference_time - left->reference_time) + rule->right_offset)
          <= skew;
    case BY_OFFSET:
      return left->number == right->number + rule->right_offset;
    default:
      return TRUE;
  }
}

/* The element may have judged the frames at any time since the later one arrived. */
static gboolean
any_rule_allows (const Referee *self, const gint ticks[2])
{
  const Footage *footage = self->take->footage;
  const guint first = MAX (self->rule_on_arrival[frame_identity (0, ticks[0])],
      self->rule_on_arrival[frame_identity (1, ticks[1])]);

  for (guint i = first; i < self->rules->len; i++)
    if (allows (&g_array_index (self->rules, Rule, i), self->take, &footage[0].frames[ticks[0]],
            &footage[1].frames[ticks[1]]))
      return TRUE;
  return FALSE;
}

/* The tick of the frame that fills one half of @picture, which is RGBA. */
static gint
identify (const Referee *self, const GstVideoFrame *picture, gint side)
{
  const gint width = GST_VIDEO_FRAME_WIDTH (picture) / 2;
  const guint8 *view
      = (const guint8 *) GST_VIDEO_FRAME_PLANE_DATA (picture, 0) + (gsize) side * width * 4;
  const gint tick = *view - frame_identity (side, 0);

  if (tick < 0 || tick >= MAX_TICKS || self->rule_on_arrival[*view] < 0)
    fail_schedule ("view %d shows %d, which its pad was not given", side, *view);
  if (width != self->take->footage[side].frames[tick].width)
    fail_schedule ("view %d of tick %d left with a width of %d", side, tick, width);
  for (gint y = 0; y < FRAME_HEIGHT; y++)
    for (gint x = 0; x < width; x++)
      if (view[y * GST_VIDEO_FRAME_PLANE_STRIDE (picture, 0) + x * 4] != *view)
        fail_schedule ("view %d of tick %d has a pixel of another frame", side, tick);
  return tick;
}

static void
judge_pair (Referee *self, GstBuffer *buffer, const gint ticks[2])
{
  GstClockTime pts[2] = { GST_CLOCK_TIME_NONE, GST_CLOCK_TIME_NONE };
  const Frame *left = &self->take->footage[0].frames[ticks[0]];
  const Frame *right = &self->take->footage[1].frames[ticks[1]];

  if (ticks[0] <= self->last_paired[0] || ticks[1] <= self->last_paired[1])
    fail_schedule ("ticks %d and %d left after %d and %d", ticks[0], ticks[1], self->last_paired[0],
        self->last_paired[1]);
  if (MAX (ticks[0], ticks[1]) < self->take->realigned_from && !any_rule_allows (self, ticks))
    fail_schedule ("ticks %d and %d are a wrong pair", ticks[0], ticks[1]);
  gcv_disparity_meta_get_timestamps (gcv_buffer_get_disparity_meta (buffer), &pts[0], &pts[1]);
  if (GST_BUFFER_PTS (buffer) != left->pts || pts[0] != left->pts || pts[1] != right->pts)
    fail_schedule ("ticks %d and %d left with the times of others", ticks[0], ticks[1]);

  self->last_paired[0] = ticks[0];
  self->last_paired[1] = ticks[1];
  self->tally.pairs++;
  if (MIN (ticks[0], ticks[1]) >= self->take->n_ticks) {
    self->tally.calm_pairs++;
    self->tally.calm_misalignment = MAX (self->tally.calm_misalignment, ABS (ticks[0] - ticks[1]));
  }
}

static GstPadProbeReturn
on_output (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Referee *self = data;
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);
  GstVideoInfo video;
  GstVideoFrame picture;

  /* A pad loses its caps only once its streaming has stopped. */
  g_assert_true (gst_video_info_from_caps (&video, caps));
  g_assert_true (gst_video_frame_map (&picture, &video, info->data, GST_MAP_READ));

  HOLD (self);
  const gint ticks[2] = { identify (self, &picture, 0), identify (self, &picture, 1) };
  gst_video_frame_unmap (&picture);
  judge_pair (self, info->data, ticks);
  return GST_PAD_PROBE_OK;
}

static GstPadProbeReturn
on_input (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Referee *self = data;
  guint8 identity = 0;

  gst_buffer_extract (info->data, 0, &identity, 1);
  HOLD (self);
  self->rule_on_arrival[identity] = (gint) self->oldest_rule;
  self->tally.frames++;
  return GST_PAD_PROBE_OK;
}

static gboolean
watch_pad (GstElement *element, GstPad *pad, gpointer self)
{
  gst_pad_add_probe (
      pad, GST_PAD_PROBE_TYPE_BUFFER, GST_PAD_IS_SRC (pad) ? on_output : on_input, self, NULL);
  return TRUE;
}

Referee *
referee_new (GstElement *element)
{
  const Rule initial = { BY_TIME, -1, 0 };
  Referee *self = g_new0 (Referee, 1);

  self->element = element;
  g_mutex_init (&self->lock);
  self->rules = g_array_new (FALSE, FALSE, sizeof (Rule));
  g_array_append_val (self->rules, initial);
  gst_element_foreach_pad (element, watch_pad, self);
  return self;
}

void
referee_free (Referee *self)
{
  g_array_unref (self->rules);
  g_mutex_clear (&self->lock);
  g_free (self);
}

void
referee_begin_take (Referee *self, const Take *take)
{
  HOLD (self);
  self->take = take;
  self->tally = (Tally){ 0 };
  self->last_paired[0] = self->last_paired[1] = -1;
  for (gsize i = 0; i < G_N_ELEMENTS (self->rule_on_arrival); i++)
    self->rule_on_arrival[i] = -1;
}

static void
add_rule (Referee *self, const gchar *name, gint64 value)
{
  HOLD (self);
  Rule rule = g_array_index (self->rules, Rule, self->oldest_rule);

  if (g_str_equal (name, "pairing"))
    rule.pairing = value;
  else if (g_str_equal (name, "max-skew"))
    rule.max_skew = value;
  else if (g_str_equal (name, "right-offset"))
    rule.right_offset = value;
  g_array_append_val (self->rules, rule);
}

void
referee_set_property (Referee *self, const gchar *name, gint64 value)
{
  g_autofree gchar *text = g_strdup_printf ("%" G_GINT64_FORMAT, value);

  add_rule (self, name, value);
  gst_util_set_object_arg (G_OBJECT (self->element), name, text);
  HOLD (self);
  self->oldest_rule++;
}

Tally
referee_get_tally (Referee *self)
{
  HOLD (self);
  return self->tally;
}
