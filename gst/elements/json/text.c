#include "elements/json/text.h"

#include <math.h>

#include "common/check.h"

#define FIRST_CAPACITY 4096
/* For Fibonacci hashing. */
#define GOLDEN_RATIO G_GUINT64_CONSTANT (0x9e3779b97f4a7c15)

void
gcv_json_clear (GcvJson *self)
{
  g_clear_pointer (&self->text, g_free);
}

/* A GString would abort where this fails, and a frame can have millions of corners. */
gboolean
gcv_json_grow (GcvJson *self, gsize more)
{
  if (self->is_lost)
    return FALSE;

  const gsize capacity = MAX (2 * (self->length + more), FIRST_CAPACITY);
  gchar *text = g_try_realloc (self->text, capacity);

  self->text = text ? text : self->text;
  self->capacity = capacity;
  self->is_lost = !text;
  return !self->is_lost;
}

void
gcv_json_open (GcvJson *self, const gchar *key, gchar bracket)
{
  gchar *to = gcv_json_begin_value (self, key, 1);

  if (to) {
    *to++ = bracket;
    self->length = to - self->text;
  }
}

void
gcv_json_close (GcvJson *self, gchar bracket)
{
  gchar *to = gcv_json_begin_value (self, NULL, 1);

  if (to) {
    to -= to[-1] == ',';
    *to++ = bracket;
    gcv_json_end_value (self, to);
  }
}

void
gcv_json_null (GcvJson *self, const gchar *key)
{
  gchar *to = gcv_json_begin_value (self, key, strlen ("null"));

  if (to)
    gcv_json_end_value (self, g_stpcpy (to, "null"));
}

void
gcv_json_word (GcvJson *self, const gchar *key, const gchar *word)
{
  gchar *to = gcv_json_begin_value (self, key, strlen (word) + 2);

  if (to)
    gcv_json_end_value (self, g_stpcpy (g_stpcpy (g_stpcpy (to, "\""), word), "\""));
}

gchar *
gcv_json_print_real (GcvJson *self, gchar *to, gdouble value)
{
  guint64 bits;

  if (!isfinite (value))
    return g_stpcpy (to, "null");
  memcpy (&bits, &value, sizeof bits);

  GcvJsonReal *known = &self->reals[bits * GOLDEN_RATIO >> (64 - GCV_JSON_REAL_BITS)];
  if (known->length > 0 && known->bits == bits)
    memmove (to, self->text + known->start, GCV_NUMBER_LENGTH);
  else
    *known = (GcvJsonReal){ bits, to - self->text, gcv_print_real (to, value) - to };
  return to + known->length;
}

void
gcv_json_reals (GcvJson *self, const gchar *key, const gdouble *values, gsize count)
{
  gcv_json_open (self, key, '[');
  for (gsize i = 0; i < count; i++)
    gcv_json_real (self, NULL, values[i]);
  gcv_json_close (self, ']');
}

gchar *
gcv_json_finish (GcvJson *self, GError **error)
{
  if (self->is_lost) {
    gcv_fail_to_allocate (error, "host", self->capacity, 0);
    return NULL;
  }
  self->text[self->length - 1] = '\n';
  return g_steal_pointer (&self->text);
}
