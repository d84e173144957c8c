#include "core/pairing.h"

#include "core/fields.h"

#define SKEW_WITHOUT_RATE (5 * GST_MSECOND)

static GType
mode_type (void)
{
  static const GEnumValue modes[] = {
    { GCV_PAIRING_TIME, "By running time; untimed frames by order", "time" },
    { GCV_PAIRING_ORDER, "In the order of arrival", "order" },
    { 0, NULL, NULL },
  };
  static gsize type;

  if (g_once_init_enter (&type))
    g_once_init_leave (&type, g_enum_register_static ("GcvPairingMode", modes));
  return type;
}

void
gcv_pairing_install_properties (gpointer klass, gsize offset)
{
  gcv_install_field (klass, offset + offsetof (GcvPairing, mode),
      g_param_spec_enum ("pairing", "Pairing", "How frames on the two pads are paired",
          mode_type (), GCV_PAIRING_TIME, GCV_FIELD_PLAYING));
  gcv_install_field (klass, offset + offsetof (GcvPairing, max_skew),
      g_param_spec_int64 ("max-skew", "Maximum skew",
          "Nanoseconds by which a pair's times may differ (-1: half a frame, or 5 ms without a "
          "frame rate)",
          -1, G_MAXINT64, -1, GCV_FIELD_PLAYING));
}

/* Frames ahead of their segment have negative times, and still pair with each other. */
static gboolean
running_time (const GcvCandidate *candidate, gint64 *time)
{
  guint64 magnitude = 0;

  if (candidate->segment->format != GST_FORMAT_TIME || !GST_BUFFER_PTS_IS_VALID (candidate->buffer))
    return FALSE;

  const gint sign = gst_segment_to_running_time_full (
      candidate->segment, GST_FORMAT_TIME, GST_BUFFER_PTS (candidate->buffer), &magnitude);
  *time = sign * (gint64) magnitude;
  return sign != 0;
}

/* Half a frame of the faster stream. */
static gint64
skew_from_rates (const GcvCandidate candidates[2])
{
  gint64 skew = G_MAXINT64;

  for (gint i = 0; i < 2; i++) {
    const GstVideoInfo *info = candidates[i].info;

    if (info->fps_n > 0)
      skew = MIN (skew,
          (gint64) ((gdouble) (GST_SECOND / 2) * info->fps_d / info->fps_n
              / ABS (candidates[i].segment->rate)));
  }
  return skew == G_MAXINT64 ? (gint64) SKEW_WITHOUT_RATE : skew;
}

gint
gcv_pairing_judge (const GcvPairing *self, const GcvCandidate candidates[2])
{
  gint64 first = 0, second = 0;

  if (self->mode == GCV_PAIRING_ORDER || !running_time (&candidates[0], &first)
      || !running_time (&candidates[1], &second))
    return GCV_PAIRED;
  if (ABS (first - second) <= (self->max_skew < 0 ? skew_from_rates (candidates) : self->max_skew))
    return GCV_PAIRED;
  return first < second ? 0 : 1;
}
