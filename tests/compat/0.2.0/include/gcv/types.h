#pragma once
#pragma push_macro("__noinline__")
#undef __noinline__
#include <glib.h>
#pragma pop_macro("__noinline__")
G_BEGIN_DECLS
#define GCV_API __attribute__ ((visibility ("default")))
#define GCV_MAX_SIZE 8192
typedef enum {
  GCV_BACKEND_AUTO,
  GCV_BACKEND_CUDA,
  GCV_BACKEND_CPU,
  GCV_BACKEND_REFERENCE,
} GcvBackend;
typedef enum {
  GCV_ERROR_SETTINGS,
  GCV_ERROR_INPUT,
  GCV_ERROR_NO_DEVICE,
  GCV_ERROR_NO_MEMORY,
  GCV_ERROR_CUDA,
} GcvError;
#define GCV_ERROR (gcv_error_quark ())
GCV_API GQuark gcv_error_quark (void);
GCV_API gint gcv_limit_threads (gint threads);
typedef struct CUstream_st *GcvStream;
typedef struct {
  gpointer data;
  gsize pitch;
} GcvPlane;
G_END_DECLS
