#include "calibration/words.h"

#include <string.h>

/* How many letters of a path are tried as the mark of a side. Each takes a search. */
#define MAX_TRIES 8

static gboolean
begins_word (const gchar *letter)
{
  return g_ascii_isdigit (letter[-1]) != g_ascii_isdigit (*letter)
      || (g_ascii_isupper (*letter)
          && (g_ascii_islower (letter[-1]) || g_ascii_islower (letter[1])));
}

gchar *
gcv_split_words (const gchar *path)
{
  GString *words = g_string_new (" ");

  for (const gchar *letter = path;; letter++) {
    const gboolean in_word = g_ascii_isalnum (*letter) || (guchar) *letter > 127;

    if (words->str[words->len - 1] != ' ' && (!in_word || begins_word (letter)))
      g_string_append_c (words, ' ');
    if (!*letter)
      return g_string_free (words, FALSE);
    if (in_word)
      g_string_append_c (words, g_ascii_tolower (*letter));
  }
}

gboolean
gcv_words_have (const gchar *words, const gchar *parts)
{
  for (gsize length = 0; *parts; parts += length + (parts[length] == '|')) {
    length = strcspn (parts, "|");
    for (const gchar *place = words; (place = strchr (place, *parts)); place++)
      if (strncmp (place, parts, length) == 0)
        return TRUE;
  }
  return FALSE;
}

static void
erase (GString *words, const gchar *place, gsize length)
{
  const gboolean whole_word = place[-1] == ' ' && place[length] == ' ';

  g_string_erase (words, place - words->str, (gssize) length + whole_word);
}

static gboolean
has_twin (GString *words, gchar *letter, GHashTable *all_words)
{
  const gchar own = *letter;

  *letter = own == 'l' ? 'r' : 'l';
  const gboolean found = g_hash_table_contains (all_words, words->str);
  *letter = own;
  return found;
}

gint
gcv_take_side (GString *words, GHashTable *all_words)
{
  const gchar *left = strstr (words->str, "left"), *right = strstr (words->str, "right");

  /* Both name a direction, as in left_to_right. */
  if (left && right)
    return GCV_NO_SIDE;
  if (left || right) {
    const gchar *name = left ? "left" : "right";

    for (const gchar *place; (place = strstr (words->str, name));)
      erase (words, place, strlen (name));
    return right != NULL;
  }

  gint tries = 0;
  for (gchar *letter = words->str + words->len - 1; letter > words->str; letter--)
    if ((*letter == 'l' || *letter == 'r') && (letter[-1] == ' ' || letter[1] == ' ')
        && tries++ < MAX_TRIES && has_twin (words, letter, all_words)) {
      const gint side = *letter == 'r';

      erase (words, letter, 1);
      return side;
    }
  return GCV_NO_SIDE;
}

gint
gcv_take_number (GString *words)
{
  static const gchar *const names[]
      = { " 0 | 00 ", " 1 | 01 | one | first ", " 2 | 02 | two | second ", " 3 | 03 " };
  g_auto (GStrv) each = g_strsplit (words->str, " ", -1);

  for (gint i = (gint) g_strv_length (each) - 1; i >= 0; i--) {
    g_autofree gchar *word = g_strconcat (" ", each[i], " ", NULL);

    for (gint number = 0; number < (gint) G_N_ELEMENTS (names); number++)
      if (*each[i] && gcv_words_have (names[number], word)) {
        erase (words, g_strrstr (words->str, word) + 1, strlen (each[i]));
        return number;
      }
  }
  return GCV_NO_SIDE;
}

gboolean
gcv_words_lead_back (const gchar *words)
{
  return strstr (words, " to ")
      && g_regex_match_simple (" (right|r) (cam\\w* )?to (cam\\w* )?(left|l) "
                               "| 1 to (c\\w* )?0 | 2 to (c\\w* )?1 ",
          words, G_REGEX_RAW, 0);
}

gboolean
gcv_words_lean_to (const gchar *words, const gchar *like, const gchar *unlike)
{
  g_auto (GStrv) each = g_strsplit (like, " ", -1);

  for (gint i = 0; each[i]; i++) {
    g_autofree gchar *word = g_strconcat (" ", each[i], " ", NULL);

    if (strstr (words, word) && !strstr (unlike, word))
      return TRUE;
  }
  return FALSE;
}
