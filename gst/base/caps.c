#include "base/caps.h"

#include "memory/kinds.h"

GstCaps *
gcv_template_caps_in (const GcvMemoryKind *kind)
{
  g_autofree gchar *text = g_strdup_printf (
      "video/x-raw(%s), format={ %s }, width=[1,%d], height=[1,%d], framerate=%s", kind->feature,
      kind->formats, GCV_MAX_SIZE, GCV_MAX_SIZE, GST_VIDEO_FPS_RANGE);

  return gst_caps_from_string (text);
}

GstCaps *
gcv_template_caps (void)
{
  GstCaps *caps = gst_caps_new_empty ();

  for (const GcvMemoryKind *const *kind = gcv_memory_kinds; *kind; kind++)
    gst_caps_append (caps, gcv_template_caps_in (*kind));
  return caps;
}

void
gcv_add_pad_template (GstElementClass *klass, const gchar *name, GstPadDirection direction,
    GstPadPresence presence, GType pad_type)
{
  g_autoptr (GstCaps) caps = gcv_template_caps ();

  GST_MINI_OBJECT_FLAG_SET (caps, GST_MINI_OBJECT_FLAG_MAY_BE_LEAKED);
  gst_element_class_add_pad_template (
      klass, gst_pad_template_new_with_gtype (name, direction, presence, caps, pad_type));
}

static void
transform_structure (const GcvOutput *output, GstStructure *structure, gboolean downstream)
{
  gint width = 0;

  if (output->formats)
    gst_structure_remove_fields (structure, "format", "colorimetry", "chroma-site", NULL);
  if (output->formats && downstream) {
    GValue list = G_VALUE_INIT;

    gst_value_deserialize (g_value_init (&list, GST_TYPE_LIST), output->formats);
    gst_structure_take_value (structure, "format", &list);
  }
  if (output->side_by_side && downstream && gst_structure_get_int (structure, "width", &width))
    gst_structure_set (structure, "width", G_TYPE_INT, 2 * width, NULL);
  else if (output->side_by_side)
    gst_structure_remove_field (structure, "width");
}

static void
append_in_memory (
    GstCaps **caps, const GstStructure *structure, const GcvMemoryKind *kind, gboolean downstream)
{
  if (downstream && kind->can_allocate && !kind->can_allocate ())
    return;
  *caps = gst_caps_merge_structure_full (
      *caps, gst_structure_copy (structure), gst_caps_features_from_string (kind->feature));
}

/* Carries @caps across the element, towards the source pad or away from it. */
static GstCaps *
transform_caps (
    const GcvOutput *output, GstCaps *caps, gboolean downstream, gboolean may_use_device)
{
  g_autoptr (GstCaps) supported = gcv_template_caps ();
  g_autoptr (GstCaps) result = gst_caps_new_empty ();

  if (gst_caps_is_any (caps))
    return g_steal_pointer (&supported);

  for (guint i = 0; i < gst_caps_get_size (caps); i++) {
    g_autoptr (GstStructure) structure = gst_structure_copy (gst_caps_get_structure (caps, i));
    const gboolean keeps_memory = may_use_device && downstream && !output->formats;

    transform_structure (output, structure, downstream);
    append_in_memory (&result, structure,
        keeps_memory ? gcv_memory_kind_of_caps (caps, i) : &gcv_system_memory, downstream);
    for (const GcvMemoryKind *const *kind = gcv_memory_kinds; may_use_device && *kind; kind++)
      append_in_memory (&result, structure, *kind, downstream);
  }
  return gst_caps_intersect_full (result, supported, GST_CAPS_INTERSECT_FIRST);
}

GstCaps *
gcv_output_caps (const GcvOutput *output, GstCaps *input, gboolean may_use_device)
{
  return transform_caps (output, input, TRUE, may_use_device);
}

GstCaps *
gcv_input_caps (const GcvOutput *output, GstCaps *downstream)
{
  return transform_caps (output, downstream, FALSE, TRUE);
}
