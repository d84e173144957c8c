#include "base/settings.h"

#include <string.h>

void
gcv_settings_add (
    GcvSettings *self, gpointer settings, gpointer committed, gpointer active, gsize size)
{
  self->groups[self->count].settings = settings;
  self->groups[self->count].committed = committed;
  self->groups[self->count].active = active;
  self->groups[self->count++].size = size;
}

void
gcv_settings_commit (GcvSettings *self, GstElement *element)
{
  GST_OBJECT_LOCK (element);
  for (gint i = 0; i < self->count; i++)
    memcpy (self->groups[i].committed, self->groups[i].settings, self->groups[i].size);
  GST_OBJECT_UNLOCK (element);
}

void
gcv_settings_activate (GcvSettings *self, GstElement *element)
{
  GST_OBJECT_LOCK (element);
  for (gint i = 0; i < self->count; i++)
    memcpy (self->groups[i].active, self->groups[i].committed, self->groups[i].size);
  GST_OBJECT_UNLOCK (element);
}
