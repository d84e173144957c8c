/* The words of a key's path, and what they say of the camera that it belongs to. */
#pragma once

#include <glib.h>

#define GCV_NO_SIDE (-1)

/* In lower case, each between spaces: "cam0/distCoeffsL" gives " cam 0 dist coeffs l ". */
gchar *gcv_split_words (const gchar *path);

/* Whether @words has one of @parts, which '|' separates. Spaces in a part match the ends of words.
 */
gboolean gcv_words_have (const gchar *words, const gchar *parts);

/* These take the mark of a camera out of @words. The first returns the side, 0 or 1, that "left" or
 * "right" gives. An l or r at either end of a word counts too if @all_words, which has the words of
 * every key, has the same with the other letter. The second returns the last number from 0 to 3.
 * Both return GCV_NO_SIDE for none. */
gint gcv_take_side (GString *words, GHashTable *all_words);
gint gcv_take_number (GString *words);

/* Whether @words has a word that @like has and @unlike lacks. */
gboolean gcv_words_lean_to (const gchar *words, const gchar *like, const gchar *unlike);
/* Whether they lead from the second camera to the first, as in right_to_left or cam1_to_cam0. */
gboolean gcv_words_lead_back (const gchar *words);
