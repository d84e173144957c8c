#include "segtree/pieces_cpu.h"

#include "segtree/borders.h"
#include "segtree/pixels_cpu.h"

typedef struct {
  const GcvReshapeHost *host;
  const guint32 *labels;
} Measuring;

static void
hand_in (GcvShapeSum *shared, GcvShapeSum *own)
{
  if (own->area == 0)
    return;
  GCV_ADD_SHARED (shared->area, own->area);
  GCV_ADD_SHARED (shared->x, own->x);
  GCV_ADD_SHARED (shared->y, own->y);
  for (gint c = 0; c < 3; c++)
    GCV_ADD_SHARED (shared->c[c], own->c[c]);
  *own = (GcvShapeSum){ 0 };
}

static void
measure_band (gconstpointer data, gint index, gint worker)
{
  const Measuring *self = data;
  const GcvReshape *a = self->host->arrays;
  const gint width = self->host->config->width, top = index * GCV_SUMMED_ROWS;
  guint32 owners[GCV_OPEN_SUMS] = { 0 };
  GcvShapeSum open[GCV_OPEN_SUMS] = { 0 };

  for (gint y = top; y < MIN (top + GCV_SUMMED_ROWS, self->host->config->height); y++) {
    const guint32 *labels = self->labels + (gsize) y * width;
    const GcvMetricColor *colors = a->colors + (gsize) y * width;

    for (gint x = 0; x < width;) {
      const guint32 label = labels[x], place = label % GCV_OPEN_SUMS;
      const gint start = x;
      guint32 totals[3] = { 0 };

      for (; x < width && labels[x] == label; x++)
        for (gint c = 0; c < 3; c++)
          totals[c] += colors[x].c[c];
      if (owners[place] != label)
        hand_in (&a->sums[owners[place]], &open[place]);
      owners[place] = label;
      open[place].area += x - start;
      open[place].x += (guint64) (start + x - 1) * (x - start) / 2;
      open[place].y += (guint64) y * (x - start);
      for (gint c = 0; c < 3; c++)
        open[place].c[c] += totals[c];
    }
  }
  for (gint place = 0; place < GCV_OPEN_SUMS; place++)
    hand_in (&a->sums[owners[place]], &open[place]);
}

static void
find_shapes (gconstpointer data, gint first, gint end)
{
  const GcvReshape *a = data;

  for (gint i = first; i < end; i++)
    a->shapes[i] = gcv_shape_from_sum (&a->sums[i]);
}

void
gcv_cpu_measure (const GcvReshapeHost *host, const guint32 *labels, guint32 count)
{
  memset (host->arrays->sums, 0, count * sizeof *host->arrays->sums);
  gcv_run_tasks (measure_band, &(Measuring){ host, labels },
      gcv_div_up (host->config->height, GCV_SUMMED_ROWS));
  gcv_run_items (find_shapes, host->arrays, (gint) count);
}

typedef struct {
  GcvReshape arrays;
  GcvDivision division;
  GcvBand *bands;
  guint32 width;
  /* By pixel, for the roots. */
  guint32 *numbers;
} Search;

static inline gboolean
joins_up (const Search *self, guint32 pixel, guint32 y)
{
  return gcv_shares_a_piece (&self->arrays, self->division, pixel, pixel - self->width, y);
}

/* A pixel links to the start of its run, and a run is united with those above where they begin to
 * touch. Links never leave the band. */
static void
unite_in_band (gconstpointer data, gint index, gint worker)
{
  const Search self = *(const Search *) data;
  GcvBand *band = &self.bands[index];
  const guint32 first = band->first, end = band->end;
  guint32 *links = self.arrays.links;

  for (guint32 row = first, y = row / self.width; row < end; row += self.width, y++) {
    gboolean was_joined_up = FALSE;

    for (guint32 x = 0, pixel = row; x < self.width; x++, pixel++) {
      const gboolean left = gcv_shares_a_piece (&self.arrays, self.division, pixel, pixel - 1, x),
                     up = row > first && joins_up (&self, pixel, y);

      links[pixel] = left ? links[pixel - 1] : pixel;
      if (up && !(left && was_joined_up))
        gcv_unite (links, pixel, pixel - self.width);
      was_joined_up = up;
    }
  }
}

static void
count_roots (gconstpointer data, gint index, gint worker)
{
  const Search *self = data;
  GcvBand *band = &self->bands[index];
  guint32 roots = 0;

  for (guint32 pixel = band->first, end = band->end; pixel < end; pixel++)
    roots += self->arrays.links[pixel] == pixel;
  band->roots = roots;
}

static void
number_roots (gconstpointer data, gint index, gint worker)
{
  const Search self = *(const Search *) data;
  const GcvBand band = self.bands[index];

  for (guint32 pixel = band.first, piece = band.first_root; pixel < band.end; pixel++)
    if (self.arrays.links[pixel] == pixel) {
      self.arrays.numbers[piece] = self.arrays.labels[pixel];
      self.numbers[pixel] = piece++;
    }
}

/* A link leads back, so within the band it leads to a pixel that has its piece already. */
static void
name_pieces (gconstpointer data, gint index, gint worker)
{
  const Search self = *(const Search *) data;
  const GcvBand band = self.bands[index];
  const guint32 *links = self.arrays.links;

  for (guint32 pixel = band.first; pixel < band.end; pixel++) {
    guint32 link = links[pixel];

    if (link >= band.first && link != pixel) {
      self.arrays.pieces[pixel] = self.arrays.pieces[link];
      continue;
    }
    while (links[link] != link)
      link = links[link];
    self.arrays.pieces[pixel] = self.numbers[link];
  }
}

guint32
gcv_cpu_find_pieces (GcvReshapeHost *host, GcvPieces kind)
{
  GcvReshapeCpu *self = (GcvReshapeCpu *) host;
  const GcvPartition *p = self->partition;
  const Search search = { .arrays = *host->arrays,
    .division = gcv_division (host->arrays, host->config, kind, host->wanted),
    .bands = p->bands,
    .width = host->config->width,
    .numbers = p->exit_roots };
  guint32 count = 0;

  gcv_run_tasks (unite_in_band, &search, p->n_bands);
  for (const GcvBand *band = p->bands + 1; band < p->bands + p->n_bands; band++)
    for (guint32 pixel = band->first; pixel < band->first + search.width; pixel++)
      if (joins_up (&search, pixel, band->first / search.width))
        gcv_unite (search.arrays.links, pixel, pixel - search.width);
  gcv_run_tasks (count_roots, &search, p->n_bands);
  for (gint i = 0; i < p->n_bands; count += p->bands[i++].roots)
    p->bands[i].first_root = count;
  gcv_run_tasks (number_roots, &search, p->n_bands);
  gcv_run_tasks (name_pieces, &search, p->n_bands);
  gcv_cpu_measure (host, search.arrays.pieces, count);
  self->has_borders = FALSE;
  return count;
}

static void
list_borders (gconstpointer data, gint index, gint worker)
{
  const GcvReshapeCpu *self = data;
  const GcvPartition *p = self->partition;
  GcvBand *band = &p->bands[index];

  gcv_borders_read_grid (p, band, self->host.arrays->pieces);
  band->borders = gcv_borders_thin (p->borders + band->first_border, band->borders);
}

void
gcv_cpu_offer_merges (GcvReshapeHost *host, gboolean only_small)
{
  GcvReshapeCpu *self = (GcvReshapeCpu *) host;
  const GcvPartition *p = self->partition;

  if (!self->has_borders)
    gcv_run_tasks (list_borders, self, p->n_bands);
  self->has_borders = TRUE;
  for (GcvBand *band = p->bands; band < p->bands + p->n_bands; band++) {
    const GcvBorder *borders = p->borders + band->first_border;

    gcv_borders_renumber (p, band, host->arrays->links);
    for (guint32 i = 0; i < band->borders; i++)
      gcv_offer_merge (host, borders[i].a, borders[i].b, only_small);
  }
}
