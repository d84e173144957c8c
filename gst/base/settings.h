/* Lets each frame see one consistent set of properties.
 *
 * A struct of settings exists three times. Properties are written to `settings`. They are
 * `committed` together when GObject notifies, which is once for a whole g_object_set(). The
 * streaming thread makes them `active` before each frame, and reads those without a lock. */
#pragma once

#include <gst/gst.h>

typedef struct {
  struct {
    gpointer settings, committed, active;
    gsize size;
  } groups[2];
  gint count;
} GcvSettings;

void gcv_settings_add (
    GcvSettings *self, gpointer settings, gpointer committed, gpointer active, gsize size);
/* For an @owner that has the three members. */
#define GCV_SETTINGS_ADD(self, owner) \
  gcv_settings_add ( \
      self, &(owner)->settings, &(owner)->committed, &(owner)->active, sizeof (owner)->active)

void gcv_settings_commit (GcvSettings *self, GstElement *element);
void gcv_settings_activate (GcvSettings *self, GstElement *element);
