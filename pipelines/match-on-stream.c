/* Calls the stereo engine on a CUDA stream of its own, with no pipeline. */
#include <cuda_runtime_api.h>
#include <gcv/sgm.h>

enum { WIDTH = 640, HEIGHT = 480, SHIFT = 17 };

static guint8 scene[HEIGHT][WIDTH + SHIFT];
static gint16 result[HEIGHT][WIDTH];

static gboolean
succeeded (cudaError_t status, GError **error)
{
  if (status != cudaSuccess)
    g_set_error_literal (error, GCV_ERROR, GCV_ERROR_CUDA, cudaGetErrorString (status));
  return status == cudaSuccess;
}

static gboolean
upload_view (GcvPlane *view, gint first_column, cudaStream_t stream, GError **error)
{
  return succeeded (cudaMallocPitch (&view->data, &view->pitch, WIDTH, HEIGHT), error)
      && succeeded (cudaMemcpy2DAsync (view->data, view->pitch, &scene[0][first_column],
                        sizeof *scene, WIDTH, HEIGHT, cudaMemcpyHostToDevice, stream),
          error);
}

/* Everything is queued on the one stream, and waited for once. */
static gboolean
match (GcvSgm *sgm, cudaStream_t stream, GError **error)
{
  GcvPlane left = { 0 }, right = { 0 }, disparity = { 0 }, no_confidence = { 0 };
  const gboolean done = upload_view (&left, 0, stream, error)
      && upload_view (&right, SHIFT, stream, error)
      && succeeded (
          cudaMallocPitch (&disparity.data, &disparity.pitch, sizeof *result, HEIGHT), error)
      && gcv_sgm_match (sgm, left, right, disparity, no_confidence, stream, error)
      && succeeded (cudaMemcpy2DAsync (result, sizeof *result, disparity.data, disparity.pitch,
                        sizeof *result, HEIGHT, cudaMemcpyDeviceToHost, stream),
          error)
      && succeeded (cudaStreamSynchronize (stream), error);

  cudaFree (left.data);
  cudaFree (right.data);
  cudaFree (disparity.data);
  return done;
}

int
main (void)
{
  GcvSgmParams params = GCV_SGM_PARAMS_INIT;
  g_autoptr (GError) error = NULL;
  cudaStream_t stream = NULL;

  for (gint y = 0; y < HEIGHT; y++)
    for (gint x = 0; x < WIDTH + SHIFT; x++)
      scene[y][x] = g_random_int ();

  params.num_disparities = 64;
  params.subpixel = FALSE;
  g_autoptr (GcvSgm) sgm = gcv_sgm_new (GCV_BACKEND_CUDA, WIDTH, HEIGHT, &params, &error);
  if (!sgm || !succeeded (cudaStreamCreate (&stream), &error) || !match (sgm, stream, &error)) {
    g_printerr ("%s\n", error ? error->message : "");
    return 1;
  }
  cudaStreamDestroy (stream);
  g_print ("The views are %d pixels apart\n", result[HEIGHT / 2][WIDTH / 2] / GCV_DISPARITY_SCALE);
  return 0;
}
