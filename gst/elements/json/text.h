/* A line of JSON, written from left to right. Each value has a @key, or NULL in an array. Keys and
 * words are our own, and are not escaped. */
#pragma once

#include <glib.h>

/* It starts as zeros. If memory runs out, writing does nothing and gcv_json_finish() says so. */
typedef struct {
  gchar *text;
  gsize length, capacity;
  gboolean is_lost;
} GcvJson;

void gcv_json_clear (GcvJson *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GcvJson, gcv_json_clear)

/* @bracket is that of an object or an array. */
void gcv_json_open (GcvJson *self, const gchar *key, gchar bracket);
void gcv_json_close (GcvJson *self, gchar bracket);

void gcv_json_null (GcvJson *self, const gchar *key);
void gcv_json_word (GcvJson *self, const gchar *key, const gchar *word);
void gcv_json_integer (GcvJson *self, const gchar *key, gint64 value);
/* JSON has no NaN or infinity, so those are null. */
void gcv_json_real (GcvJson *self, const gchar *key, gdouble value);
/* The same again, which is quicker: @end is the length that the text had right after it. */
void gcv_json_repeat_real (GcvJson *self, const gchar *key, gsize end);
void gcv_json_reals (GcvJson *self, const gchar *key, const gdouble *values, gsize count);

/* Takes the text of the one outermost value, with a newline: @length bytes, and no terminator. */
gchar *gcv_json_finish (GcvJson *self, GError **error);
