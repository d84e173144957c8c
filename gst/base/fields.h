/* Properties that are plain fields of an element, guarded by its object lock. A property's ID is
 * its field's offset in the instance, so one setter and one getter serve every class.
 * Strings are interned, and NULL if empty, so that settings are copied and compared as they are. */
#pragma once

#include <gst/gst.h>

#define GCV_FIELD (G_PARAM_READWRITE | G_PARAM_CONSTRUCT | G_PARAM_STATIC_STRINGS)
#define GCV_FIELD_PLAYING (GCV_FIELD | GST_PARAM_MUTABLE_PLAYING)
#define GCV_FIELD_READY (GCV_FIELD | GST_PARAM_MUTABLE_READY)

void gcv_install_field (gpointer klass, gsize offset, GParamSpec *spec);

/* A property that may change while playing. The rest are the arguments of g_param_spec_KIND(). */
#define GCV_INSTALL(klass, Instance, field, kind, ...) \
  gcv_install_field ( \
      klass, offsetof (Instance, field), g_param_spec_##kind (__VA_ARGS__, GCV_FIELD_PLAYING))

void gcv_set_field (GObject *object, guint offset, const GValue *value, GParamSpec *spec);
void gcv_get_field (GObject *object, guint offset, GValue *value, GParamSpec *spec);

/* One assignment under the object lock of @element. */
#define GCV_ASSIGN_LOCKED(element, target, value) \
  G_STMT_START \
  { \
    GST_OBJECT_LOCK (element); \
    (target) = (value); \
    GST_OBJECT_UNLOCK (element); \
  } \
  G_STMT_END
