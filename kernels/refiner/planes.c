/* Refinement by slanted planes, on a grid of nodes at every other column and row:
 * 1. Each node that has a match fits a plane to the matches of like colour and depth around it.
 * 2. Each other node looks along rays for well-supported planes, and takes one of the farther.
 * 3. A node that its neighbours of like colour outvote moves to their surface. This takes back the
 *    fringe that matching adds to near objects.
 * 4. Each pixel picks a surface from the planes of the nodes beside it.
 *
 * The wide windows of the first three steps are thus paid for at a quarter of the pixels, and the
 * narrow one of the last keeps thin objects. All arithmetic is on integers. */
#include "common/arena.h"
#include "common/engine.h"
#include "refiner/method.h"
#include "refiner/planes_cpu.h"

GCV_PIXEL_FUNCTION (StepFunction, GcvPlanesArgs);
GCV_PIXEL_FUNCTION (MarkFunction, GcvGapsArgs);

typedef struct {
  MarkFunction mark_gaps;
  StepFunction sample, fit, fill, settle, pick;
} Steps;

static const Steps reference_steps = { gcv_gaps_mark_loop, gcv_planes_sample_loop,
  gcv_planes_fit_loop, gcv_planes_fill_loop, gcv_planes_settle_loop, gcv_planes_pick_loop };
#if GCV_HAVE_CUDA
static const Steps cuda_steps = { gcv_gaps_mark_launch, gcv_planes_sample_launch,
  gcv_planes_fit_launch, gcv_planes_fill_launch, gcv_planes_settle_launch, gcv_planes_pick_launch };
#endif

typedef struct _Planes Planes;

typedef struct {
  /* Takes what only this implementation needs. */
  void (*lay_out) (Planes *self, GcvArena *arena);
  gboolean (*refine) (const Planes *self, GcvStream stream, GError **error);
  const Steps *steps;
} Functions;

struct _Planes {
  const Functions *functions;
  /* Holds the args for all backends. */
  GcvPlanesCpu cpu;
  GcvArena arena;
};

static void
lay_out_steps (Planes *self, GcvArena *arena)
{
  GcvPlanesArgs *args = &self->cpu.args;
  const gsize nodes = (gsize) args->columns * args->rows;

  args->samples = GCV_ARENA_NEW (arena, GcvNodeSample, nodes);
  args->fitted = GCV_ARENA_NEW (arena, GcvNodePlane, nodes);
  args->filled = GCV_ARENA_NEW (arena, GcvNodePlane, nodes);
  args->settled = GCV_ARENA_NEW (arena, GcvNodePlane, nodes);
}

static gboolean
run_steps (const Planes *self, GcvStream stream, GError **error)
{
  const Steps *steps = self->functions->steps;
  const GcvPlanesArgs *args = &self->cpu.args;

  for (gsize i = 0; i < G_N_ELEMENTS (args->gaps); i++) {
    const GcvGapsArgs gaps = { args->frame, args->gaps[i] };

    if (!steps->mark_gaps (&gaps, gaps.lines.count, gcv_gaps_words (&gaps.lines), stream, error))
      return FALSE;
  }
  return steps->sample (args, args->columns, args->rows, stream, error)
      && steps->fit (args, args->columns, args->rows, stream, error)
      && steps->fill (args, args->columns, args->rows, stream, error)
      && steps->settle (args, args->columns, args->rows, stream, error)
      && steps->pick (args, args->frame.width, args->frame.height, stream, error);
}

static void
cpu_lay_out (Planes *self, GcvArena *arena)
{
  gcv_planes_cpu_layout (&self->cpu, arena);
}

static gboolean
cpu_refine (const Planes *self, GcvStream stream, GError **error)
{
  gcv_planes_cpu_refine (&self->cpu);
  return TRUE;
}

static const Functions reference_functions = { lay_out_steps, run_steps, &reference_steps };
static const Functions cpu_functions = { cpu_lay_out, cpu_refine, NULL };
#if GCV_HAVE_CUDA
static const Functions cuda_functions = { lay_out_steps, run_steps, &cuda_steps };
#endif

static void
lay_out (GcvArena *arena, gpointer owner)
{
  Planes *self = owner;
  GcvPlanesArgs *args = &self->cpu.args;

  for (gsize i = 0; i < G_N_ELEMENTS (args->gaps); i++) {
    GcvGapLines *lines = &args->gaps[i];

    lines->words = GCV_ARENA_NEW (arena, GcvGapWord, (gsize) lines->count * gcv_gaps_words (lines));
  }
  self->functions->lay_out (self, arena);
}

static void
destroy (gpointer method)
{
  Planes *self = method;

  gcv_arena_clear (&self->arena);
  g_free (self);
}

static gpointer
create (GcvBackend backend, const GcvRefinerFrame *frame, GError **error)
{
  Planes *self = g_new0 (Planes, 1);

  self->functions
      = GCV_CHOOSE_FUNCTIONS (backend, cuda_functions, cpu_functions, reference_functions);
  self->cpu.args = (GcvPlanesArgs){
    .columns = gcv_div_up (frame->width, GCV_NODE_SPACING),
    .rows = gcv_div_up (frame->height, GCV_NODE_SPACING),
    .gaps = { { .count = frame->height, .length = frame->width },
        { .are_columns = TRUE, .count = frame->width, .length = frame->height } },
  };
  if (gcv_arena_init (&self->arena, backend, lay_out, self, error))
    return self;
  destroy (self);
  return NULL;
}

static guint
refine (gpointer method, const GcvRefinerFrame *frame, GcvStream stream, GError **error)
{
  Planes *self = method;
  GcvPlanesArgs *args = &self->cpu.args;

  args->frame = *frame;
  return self->functions->refine (self, stream, error) ? args->columns * args->rows : 0;
}

const GcvRefinerMethod gcv_refiner_planes = { create, refine, destroy };
