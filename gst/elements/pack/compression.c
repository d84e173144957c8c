#include "elements/pack/compression.h"

#include <zstd.h>

#include "common/arena.h"
#include "common/check.h"

/* Short or distant matches among differences are chance, and only cost time. */
#define LEVEL 1
#define MIN_MATCH 7
#define HASH_BITS 8

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ZSTD_CCtx, ZSTD_freeCCtx)

/* Those of the even bytes, and then those of the odd ones. */
static void
take_differences (const guint8 *restrict from, gsize size, guint8 *restrict to)
{
  guint8 *odd = to + (size + 1) / 2;

  for (gsize i = 0; i < MIN (size, 2); i++)
    *(i == 0 ? to : odd) = from[i];
  for (gsize i = 1; i < size / 2; i++) {
    to[i] = from[2 * i] - from[2 * i - 2];
    odd[i] = from[2 * i + 1] - from[2 * i - 1];
  }
  if (size % 2 == 1 && size > 1)
    to[size / 2] = from[size - 1] - from[size - 3];
}

static void
sum_differences (const guint8 *restrict from, gsize size, guint8 *restrict to)
{
  const guint8 *odd = from + (size + 1) / 2;
  guint8 even_sum = 0, odd_sum = 0;

  for (gsize i = 0; i < size / 2; i++) {
    to[2 * i] = even_sum += from[i];
    to[2 * i + 1] = odd_sum += odd[i];
  }
  if (size % 2 == 1)
    to[size - 1] = even_sum + from[size / 2];
}

gsize
gcv_compress_bound (gsize size)
{
  return ZSTD_compressBound (size);
}

gsize
gcv_compress (const guint8 *from, gsize size, guint8 *to, GError **error)
{
  g_autofree guint8 *differences = gcv_host_alloc (size, error);
  g_autoptr (ZSTD_CCtx) context = differences ? ZSTD_createCCtx () : NULL;
  gsize written = 0;

  if (!differences)
    return 0;
  take_differences (from, size, differences);
  if (context) {
    ZSTD_CCtx_setParameter (context, ZSTD_c_compressionLevel, LEVEL);
    ZSTD_CCtx_setParameter (context, ZSTD_c_minMatch, MIN_MATCH);
    ZSTD_CCtx_setParameter (context, ZSTD_c_hashLog, HASH_BITS);
    written = ZSTD_compress2 (context, to, gcv_compress_bound (size), differences, size);
  }
  if (!context || ZSTD_isError (written))
    return gcv_fail (error, GCV_ERROR_NO_MEMORY, "Out of host memory for compressing a frame");
  return written;
}

guint64
gcv_compressed_content_size (const guint8 *from, gsize size)
{
  return ZSTD_getFrameContentSize (from, size);
}

gboolean
gcv_decompress (const guint8 *from, gsize size, guint8 *to, gsize content_size, GError **error)
{
  g_autofree guint8 *differences = gcv_host_alloc (content_size, error);

  if (!differences)
    return FALSE;
  if (ZSTD_decompress (differences, content_size, from, size) != content_size)
    return gcv_fail (error, GCV_ERROR_INPUT, "It cannot be decompressed");
  sum_differences (differences, content_size, to);
  return TRUE;
}
