#include "base/fields.h"

void
gcv_install_field (gpointer klass, gsize offset, GParamSpec *spec)
{
  GObjectClass *object_class = klass;

  if (!object_class->set_property)
    object_class->set_property = gcv_set_field;
  if (!object_class->get_property)
    object_class->get_property = gcv_get_field;
  g_object_class_install_property (object_class, offset, spec);
}

void
gcv_set_field (GObject *object, guint offset, const GValue *value, GParamSpec *spec)
{
  GST_OBJECT_LOCK (object);
  switch (G_TYPE_FUNDAMENTAL (spec->value_type)) {
    case G_TYPE_BOOLEAN:
      G_STRUCT_MEMBER (gboolean, object, offset) = g_value_get_boolean (value);
      break;
    case G_TYPE_INT:
      G_STRUCT_MEMBER (gint, object, offset) = g_value_get_int (value);
      break;
    case G_TYPE_ENUM:
      G_STRUCT_MEMBER (gint, object, offset) = g_value_get_enum (value);
      break;
    case G_TYPE_DOUBLE:
      G_STRUCT_MEMBER (gdouble, object, offset) = g_value_get_double (value);
      break;
    case G_TYPE_INT64:
      G_STRUCT_MEMBER (gint64, object, offset) = g_value_get_int64 (value);
      break;
    case G_TYPE_UINT64:
      G_STRUCT_MEMBER (guint64, object, offset) = g_value_get_uint64 (value);
      break;
    case G_TYPE_STRING: {
      const gchar *text = g_value_get_string (value);
      G_STRUCT_MEMBER (const gchar *, object, offset)
          = text && *text ? g_intern_string (text) : NULL;
      break;
    }
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, offset, spec);
  }
  GST_OBJECT_UNLOCK (object);
}

void
gcv_get_field (GObject *object, guint offset, GValue *value, GParamSpec *spec)
{
  GST_OBJECT_LOCK (object);
  switch (G_TYPE_FUNDAMENTAL (spec->value_type)) {
    case G_TYPE_BOOLEAN:
      g_value_set_boolean (value, G_STRUCT_MEMBER (gboolean, object, offset));
      break;
    case G_TYPE_INT:
      g_value_set_int (value, G_STRUCT_MEMBER (gint, object, offset));
      break;
    case G_TYPE_ENUM:
      g_value_set_enum (value, G_STRUCT_MEMBER (gint, object, offset));
      break;
    case G_TYPE_DOUBLE:
      g_value_set_double (value, G_STRUCT_MEMBER (gdouble, object, offset));
      break;
    case G_TYPE_INT64:
      g_value_set_int64 (value, G_STRUCT_MEMBER (gint64, object, offset));
      break;
    case G_TYPE_UINT64:
      g_value_set_uint64 (value, G_STRUCT_MEMBER (guint64, object, offset));
      break;
    case G_TYPE_STRING:
      g_value_set_static_string (value, G_STRUCT_MEMBER (const gchar *, object, offset));
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, offset, spec);
  }
  GST_OBJECT_UNLOCK (object);
}
