/* Types shared by every engine. */
#pragma once

/* CUDA 12 makes __noinline__ a macro, which breaks GLib's test for the attribute of that name. */
#pragma push_macro("__noinline__")
#undef __noinline__
#include <glib.h>
#pragma pop_macro("__noinline__")

G_BEGIN_DECLS

#define GCV_API __attribute__ ((visibility ("default")))

/**
 * GCV_MAX_SIZE:
 *
 * The largest width and height of a frame.
 */
#define GCV_MAX_SIZE 8192

/**
 * GcvBackend:
 * @GCV_BACKEND_AUTO: CUDA where there is a GPU, else the CPU. For elements only:
 *   an engine's caller must know where its pointers point.
 * @GCV_BACKEND_CUDA: device pointers, in the CUDA context current on the calling thread
 * @GCV_BACKEND_CPU: host pointers, and the fastest code for the CPU
 * @GCV_BACKEND_REFERENCE: host pointers, and the plain code that the others are checked against
 */
typedef enum {
  GCV_BACKEND_AUTO,
  GCV_BACKEND_CUDA,
  GCV_BACKEND_CPU,
  GCV_BACKEND_REFERENCE,
} GcvBackend;

/**
 * GcvError:
 * @GCV_ERROR_SETTINGS: a parameter is out of range, or contradicts another
 * @GCV_ERROR_INPUT: the data cannot be processed
 * @GCV_ERROR_NO_DEVICE: there is no GPU, no driver, or no CUDA in this build
 * @GCV_ERROR_NO_MEMORY: an allocation failed
 * @GCV_ERROR_CUDA: any other failure of a CUDA call
 */
typedef enum {
  GCV_ERROR_SETTINGS,
  GCV_ERROR_INPUT,
  GCV_ERROR_NO_DEVICE,
  GCV_ERROR_NO_MEMORY,
  GCV_ERROR_CUDA,
} GcvError;

/**
 * GCV_ERROR:
 *
 * The domain of every #GError from this library. Its codes are #GcvError.
 */
#define GCV_ERROR (gcv_error_quark ())

/**
 * gcv_error_quark:
 *
 * Returns: %GCV_ERROR
 */
GCV_API GQuark gcv_error_quark (void);

/**
 * gcv_limit_threads:
 * @threads: how many may work on one call, the caller's included, or 0 for one on each core
 *
 * Limits the engines with %GCV_BACKEND_CPU that the calling thread runs from now on. They share one
 * pool of threads, and give the same results with any number.
 *
 * Returns: the limit before
 */
GCV_API gint gcv_limit_threads (gint threads);

/**
 * GcvStream:
 *
 * A `cudaStream_t` or `CUstream`. Backends on the host ignore it.
 */
typedef struct CUstream_st *GcvStream;

/**
 * GcvPlane:
 * @data: the first sample, aligned to a sample's size
 * @pitch: bytes from one row to the next, a multiple of a sample's size
 */
typedef struct {
  gpointer data;
  gsize pitch;
} GcvPlane;

G_END_DECLS
