/* Prints each GPU's compute capability, such as 87. It asks the driver, because a Jetson may lack
 * nvidia-smi. */
#include <dlfcn.h>
#include <stdio.h>

/* The driver's CUdevice_attribute. */
enum { COMPUTE_CAPABILITY_MAJOR = 75, COMPUTE_CAPABILITY_MINOR = 76 };

int
main (void)
{
  void *driver = dlopen ("libcuda.so.1", RTLD_LAZY);
  if (!driver)
    return 0;

  int (*init) (unsigned flags) = dlsym (driver, "cuInit");
  int (*get_device) (int *device, int ordinal) = dlsym (driver, "cuDeviceGet");
  int (*get) (int *value, int attribute, int device) = dlsym (driver, "cuDeviceGetAttribute");
  if (!init || !get_device || !get || init (0) != 0)
    return 0;

  int device, major, minor;
  for (int ordinal = 0; get_device (&device, ordinal) == 0; ordinal++) {
    if (get (&major, COMPUTE_CAPABILITY_MAJOR, device) == 0
        && get (&minor, COMPUTE_CAPABILITY_MINOR, device) == 0)
      printf ("%d%d\n", major, minor);
  }
  return 0;
}
