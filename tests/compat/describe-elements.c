/* Lists the plugin's elements, pads, properties and signals for tests/pipelines/compat_surface.py.
 * Given two caps instead, it succeeds if the second allow all that the first do. */
#include <gst/gst.h>

static void
print_attribute (const gchar *name, const gchar *value)
{
  g_autofree gchar *quoted = g_shell_quote (value);

  g_print (" %s=%s", name, quoted);
}

static void
print_value (const gchar *name, const GValue *value)
{
  g_autofree gchar *text = gst_value_serialize (value);

  if (G_VALUE_HOLDS_ENUM (value))
    print_attribute (name,
        g_enum_get_value (g_type_class_peek (G_VALUE_TYPE (value)), g_value_get_enum (value))
            ->value_nick);
  else
    print_attribute (name, text ? text : "NULL");
}

/* An enum is known by its values, so that its GType may be replaced. */
static const gchar *
kind_of (GType type)
{
  type &= ~G_SIGNAL_TYPE_STATIC_SCOPE;
  return G_TYPE_IS_ENUM (type) ? "enum" : g_type_name (type);
}

static void
print_range (GParamSpec *spec)
{
#define PRINT_RANGE(TYPE, format) \
  if (G_IS_PARAM_SPEC_##TYPE (spec)) \
  g_print (" range=%" format "..%" format, G_PARAM_SPEC_##TYPE (spec)->minimum, \
      G_PARAM_SPEC_##TYPE (spec)->maximum)

  PRINT_RANGE (INT, "d");
  PRINT_RANGE (UINT, "u");
  PRINT_RANGE (INT64, G_GINT64_FORMAT);
  PRINT_RANGE (UINT64, G_GUINT64_FORMAT);
  PRINT_RANGE (FLOAT, ".9g");
  PRINT_RANGE (DOUBLE, ".17g");
}

static void
print_members (GParamSpec *spec, const GValue *value)
{
  if (G_IS_PARAM_SPEC_ENUM (spec)) {
    const GEnumClass *members = G_PARAM_SPEC_ENUM (spec)->enum_class;

    for (guint i = 0; i < members->n_values; i++)
      g_print ("%s%s:%d", i ? "," : " members=", members->values[i].value_nick,
          members->values[i].value);
  } else if (GST_VALUE_HOLDS_STRUCTURE (value) && gst_value_get_structure (value)) {
    const GstStructure *fields = gst_value_get_structure (value);

    for (gint i = 0; i < gst_structure_n_fields (fields); i++) {
      const gchar *name = gst_structure_nth_field_name (fields, i);

      g_print ("%s%s:%s", i ? "," : " members=", name,
          kind_of (gst_structure_get_field_type (fields, name)));
    }
  }
}

static void
print_property (const gchar *owner, GObject *object, GParamSpec *spec)
{
  g_auto (GValue) value = G_VALUE_INIT;

  g_value_init (&value, spec->value_type);
  if (spec->flags & G_PARAM_READABLE)
    g_object_get_property (object, spec->name, &value);
  g_print ("%s:%s type=%s access=%s%s%s%s", owner, spec->name, kind_of (spec->value_type),
      spec->flags & G_PARAM_READABLE ? "read" : "",
      (spec->flags & (G_PARAM_WRITABLE | G_PARAM_CONSTRUCT_ONLY)) == G_PARAM_WRITABLE ? ",write"
                                                                                      : "",
      spec->flags & GST_PARAM_MUTABLE_PLAYING ? ",playing" : "",
      spec->flags & GST_PARAM_CONTROLLABLE ? ",control" : "");
  if (spec->flags & G_PARAM_WRITABLE)
    print_value ("default", &value);
  print_range (spec);
  print_members (spec, &value);
  g_print ("\n");
}

static void
print_signal (const gchar *owner, guint id)
{
  GSignalQuery signal;

  g_signal_query (id, &signal);
  g_print ("%s::%s returns=%s takes=", owner, signal.signal_name, kind_of (signal.return_type));
  for (guint i = 0; i < signal.n_params; i++)
    g_print ("%s%s", i ? "," : "", kind_of (signal.param_types[i]));
  g_print ("\n");
}

/* Leaves out what every object of type @base has. */
static void
print_object (const gchar *owner, gpointer object, GType base)
{
  guint count = 0;
  g_autofree GParamSpec **specs
      = g_object_class_list_properties (G_OBJECT_GET_CLASS (object), &count);

  for (guint i = 0; i < count; i++)
    if (!g_type_is_a (base, specs[i]->owner_type))
      print_property (owner, object, specs[i]);
  for (GType type = G_OBJECT_TYPE (object); type != base; type = g_type_parent (type)) {
    g_autofree guint *ids = g_signal_list_ids (type, &count);

    for (guint i = 0; i < count; i++)
      print_signal (owner, ids[i]);
  }
}

static void
print_caps (const gchar *name, const GstCaps *caps, gboolean cuda_memory)
{
  g_autoptr (GstCaps) part = gst_caps_copy (caps);

  for (guint i = gst_caps_get_size (part); i-- > 0;)
    if (gst_caps_features_contains (
            gst_caps_get_features (part, i), GST_CAPS_FEATURE_MEMORY_SYSTEM_MEMORY)
        == cuda_memory)
      gst_caps_remove_structure (part, i);

  g_autofree gchar *text = gst_caps_to_string (part);
  if (!gst_caps_is_empty (part))
    print_attribute (name, text);
}

static void
print_pad (const gchar *element_name, GstElement *element, GstPadTemplate *template)
{
  static const gchar *const presences[] = { "always", "sometimes", "request" };
  g_autofree gchar *name = g_strjoin (".", element_name, template->name_template, NULL);
  g_autoptr (GstPad) pad = template->presence == GST_PAD_REQUEST
      ? gst_element_request_pad (element, template, NULL, NULL)
      : gst_element_get_static_pad (element, template->name_template);

  g_print ("%s direction=%s presence=%s", name, template->direction == GST_PAD_SRC ? "src" : "sink",
      presences[template->presence]);
  print_caps ("caps", template->caps, FALSE);
  print_caps ("cuda-caps", template->caps, TRUE);
  g_print ("\n");
  if (pad)
    print_object (name, pad, GST_TYPE_PAD);
}

static void
print_element (GstElementFactory *factory)
{
  const gchar *name = GST_OBJECT_NAME (factory);
  g_autoptr (GstElement) element = gst_object_ref_sink (gst_element_factory_create (factory, NULL));

  g_print ("%s\n", name);
  print_object (name, element, GST_TYPE_ELEMENT);
  for (const GList *item = gst_element_get_pad_template_list (element); item; item = item->next)
    print_pad (name, element, item->data);
}

static gboolean
caps_are_subset (const gchar *subset_text, const gchar *superset_text)
{
  /* With one format to a structure, it does not matter how the superset groups them. */
  g_autoptr (GstCaps) subset = gst_caps_normalize (gst_caps_from_string (subset_text));
  g_autoptr (GstCaps) superset = gst_caps_from_string (superset_text);

  return subset && superset && gst_caps_is_subset (subset, superset);
}

int
main (int argc, char **argv)
{
  gst_init (NULL, NULL);
  if (argc == 3)
    return !caps_are_subset (argv[1], argv[2]);

  GList *features = gst_registry_get_feature_list_by_plugin (gst_registry_get (), "cudavision");

  g_print ("build cuda=%d\n", GCV_HAVE_GST_CUDA);
  /* On GStreamer 1.28 the metas are features too. */
  for (const GList *item = features; item; item = item->next)
    if (GST_IS_ELEMENT_FACTORY (item->data))
      print_element (item->data);
  gst_plugin_feature_list_free (features);
  return 0;
}
