/* Tells ThreadSanitizer of GLib's locks and reference counts, which it cannot see in a library that
 * was built without it. These definitions take the place of the library's own, and call them. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <gst/gst.h>
#include <sanitizer/tsan_interface.h>

#define VISIBLE __attribute__ ((visibility ("default"), no_sanitize ("thread")))
#define REAL(name) \
  static __typeof__ (name) *real; \
  if (!real) \
  real = dlsym (RTLD_NEXT, #name)

VISIBLE void
g_mutex_lock (GMutex *mutex)
{
  REAL (g_mutex_lock);
  real (mutex);
  __tsan_acquire (mutex);
}

VISIBLE void
g_mutex_unlock (GMutex *mutex)
{
  REAL (g_mutex_unlock);
  __tsan_release (mutex);
  real (mutex);
}

VISIBLE void
g_rec_mutex_lock (GRecMutex *mutex)
{
  REAL (g_rec_mutex_lock);
  real (mutex);
  __tsan_acquire (mutex);
}

VISIBLE void
g_rec_mutex_unlock (GRecMutex *mutex)
{
  REAL (g_rec_mutex_unlock);
  __tsan_release (mutex);
  real (mutex);
}

VISIBLE void
g_cond_wait (GCond *cond, GMutex *mutex)
{
  REAL (g_cond_wait);
  __tsan_release (mutex);
  real (cond, mutex);
  __tsan_acquire (mutex);
}

VISIBLE gboolean
g_cond_wait_until (GCond *cond, GMutex *mutex, gint64 end)
{
  REAL (g_cond_wait_until);
  __tsan_release (mutex);
  const gboolean signalled = real (cond, mutex, end);
  __tsan_acquire (mutex);
  return signalled;
}

VISIBLE void (g_once_init_leave) (volatile void *location, gsize result)
{
  REAL (g_once_init_leave);
  __tsan_release ((gpointer) location);
  real (location, result);
}

VISIBLE void
gst_mini_object_unref (GstMiniObject *object)
{
  REAL (gst_mini_object_unref);
  __tsan_release (object);
  if (g_atomic_int_get (&object->refcount) == 1)
    __tsan_acquire (object);
  real (object);
}
