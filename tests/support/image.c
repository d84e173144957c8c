#define _DEFAULT_SOURCE
#include "support/image.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/device.h"
#include "support/testing.h"

static gsize
size_of (const Image *image)
{
  return image->host.pitch * image->height;
}

static gsize
page_size (void)
{
  return sysconf (_SC_PAGESIZE);
}

static gsize
whole_pages (gsize size)
{
  return (size + page_size () - 1) / page_size () * page_size ();
}

/* Between two pages that nothing may touch, and right against one of them. */
static gpointer
allocate_guarded (gsize size, gboolean at_end)
{
  guint8 *pages = mmap (
      NULL, whole_pages (size) + 2 * page_size (), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

  g_assert_true (pages != MAP_FAILED);
  g_assert_no_errno (mprotect (pages + page_size (), whole_pages (size), PROT_READ | PROT_WRITE));
  return pages + page_size () + (at_end ? whole_pages (size) - size : 0);
}

static void
free_guarded (guint8 *data, gsize size)
{
  munmap (
      data - (guintptr) data % page_size () - page_size (), whole_pages (size) + 2 * page_size ());
}

Image *
image_new (gint width, gint height, gint sample_size, gint padding)
{
  Image *image = g_new (Image, 1);
  const gsize pitch = (gsize) (width + padding) * sample_size;

  *image = (Image){ width, height, sample_size,
    { allocate_guarded (pitch * height, (width + height) % 3 > 0), pitch }, { NULL, pitch } };
  memset (image->host.data, 0xa5, size_of (image));
  return image;
}

Image *
image_new_array (gconstpointer data, gsize size)
{
  Image *image = image_new (MAX ((gint) size, 1), 1, 1, 0);

  if (data)
    memcpy (image->host.data, data, size);
  return image;
}

void
image_free (Image *image)
{
  g_clear_pointer (&image->device.data, gcv_device_free);
  free_guarded (image->host.data, size_of (image));
  g_free (image);
}

gint
image_get (const Image *image, gint x, gint y)
{
  return gcv_gray_at (image->host, 8 * image->sample_size, x, y);
}

void
image_set (const Image *image, gint x, gint y, gint value)
{
  gcv_set_gray (image->host, 8 * image->sample_size, x, y, value);
}

static void
copy (gpointer to, gconstpointer from, gsize size)
{
  assert_ok (gcv_stream_copy (NULL, to, from, size, &error) && gcv_stream_wait (NULL, &error));
}

GcvPlane
image_plane (Image *image, GcvBackend backend)
{
  if (!gcv_backend_is_on_device (backend))
    return image->host;
  if (!image->device.data)
    assert_ok (image->device.data = gcv_device_alloc (size_of (image), &error));
  copy (image->device.data, image->host.data, size_of (image));
  return image->device;
}

void
image_fetch (const Image *image)
{
  if (image->device.data)
    copy (image->host.data, image->device.data, size_of (image));
}

void
assert_images_equal (const Image *actual, const Image *expected, const gchar *context)
{
  g_assert_cmpuint (size_of (actual), ==, size_of (expected));
  for (gint y = 0; y < actual->height; y++)
    for (gint x = 0; x < (gint) actual->host.pitch / actual->sample_size; x++)
      if (image_get (actual, x, y) != image_get (expected, x, y))
        g_error ("%s: %d at (%d, %d), expected %d", context, image_get (actual, x, y), x, y,
            image_get (expected, x, y));
}
