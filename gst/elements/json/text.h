/* A line of JSON, written from left to right. Each value has a @key, or NULL in an array. Keys and
 * words are our own, and are not escaped. */
#pragma once

#include <glib.h>
#include <string.h>

#include "elements/json/numbers.h"

#define GCV_JSON_REAL_BITS 11

/* Where the text has a real already. */
typedef struct {
  guint64 bits, start : 56, length : 8;
} GcvJsonReal;

/* It starts as zeros. If memory runs out, writing does nothing and gcv_json_finish() says so. */
typedef struct {
  gchar *text;
  gsize length, capacity;
  gboolean is_lost;
  /* Disparities and distances recur, and copying one is far quicker than printing it. */
  GcvJsonReal reals[1 << GCV_JSON_REAL_BITS];
} GcvJson;

void gcv_json_clear (GcvJson *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GcvJson, gcv_json_clear)

/* @bracket is that of an object or an array. */
void gcv_json_open (GcvJson *self, const gchar *key, gchar bracket);
void gcv_json_close (GcvJson *self, gchar bracket);

void gcv_json_null (GcvJson *self, const gchar *key);
void gcv_json_word (GcvJson *self, const gchar *key, const gchar *word);
void gcv_json_reals (GcvJson *self, const gchar *key, const gdouble *values, gsize count);

/* Takes the text of the one outermost value, with a newline: @length bytes, and no terminator. */
gchar *gcv_json_finish (GcvJson *self, GError **error);

/* The rest is inline, so that a key is copied as a constant. */

gboolean gcv_json_grow (GcvJson *self, gsize more);
gchar *gcv_json_print_real (GcvJson *self, gchar *to, gdouble value);

/* Writes the key. Returns where a value of up to @length goes, or NULL. */
static inline __attribute__ ((always_inline)) gchar *
gcv_json_begin_value (GcvJson *self, const gchar *key, gsize length)
{
  const gsize key_length = key ? strlen (key) : 0, more = key_length + length + strlen ("\"\":,");

  if ((self->is_lost || self->length + more > self->capacity) && !gcv_json_grow (self, more))
    return NULL;

  gchar *to = self->text + self->length;
  if (key) {
    *to++ = '"';
    to = (gchar *) memcpy (to, key, key_length + 1) + key_length;
    *to++ = '"';
    *to++ = ':';
  }
  return to;
}

/* A comma follows every value, and the closing bracket replaces the last. */
static inline void
gcv_json_end_value (GcvJson *self, gchar *end)
{
  *end++ = ',';
  self->length = end - self->text;
}

static inline __attribute__ ((always_inline)) void
gcv_json_integer (GcvJson *self, const gchar *key, gint64 value)
{
  gchar *to = gcv_json_begin_value (self, key, GCV_NUMBER_LENGTH);

  if (to)
    gcv_json_end_value (self, gcv_print_integer (to, value));
}

/* JSON has no NaN or infinity, so those are null. */
static inline __attribute__ ((always_inline)) void
gcv_json_real (GcvJson *self, const gchar *key, gdouble value)
{
  gchar *to = gcv_json_begin_value (self, key, GCV_NUMBER_LENGTH);

  if (to)
    gcv_json_end_value (self, gcv_json_print_real (self, to, value));
}
