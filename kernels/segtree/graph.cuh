// The regions of the round at hand: their colours, their edges, and from those their choices. The
// whole grid calls these together.
#pragma once

#include "segtree/pairs.cuh"

__device__ inline GcvColorSum
operator+ (const GcvColorSum &a, const GcvColorSum &b)
{
  return { a.area + b.area, { a.c[0] + b.c[0], a.c[1] + b.c[1], a.c[2] + b.c[2] } };
}

namespace gcv::segtree {

class Graph {
public:
  unsigned count;

  // Every pixel or node is a region, and has chosen.
  __device__ Graph (const GcvSegtreeWorkspace &work, const GcvSegtreeFrame &frame, bool needs_areas)
      : count (work.config.width * work.config.height), work_ (work),
        by_edge_ (work.config.params.metric == GCV_SEGTREE_METRIC_EDGE),
        has_sums_ (needs_areas || !by_edge_)
  {
    if (work.config.is_graph)
      read_graph (frame.graph);
    else
      read_picture (frame.picture);
    sync_grid ();
  }

  // The regions that were handed over after so many `rounds`, whose `colors` are in global memory.
  __device__ Graph (const GcvSegtreeWorkspace &work, const GcvMetricColor *colors, unsigned rounds)
      : count (work.state->late_regions), work_ (work),
        by_edge_ (work.config.params.metric == GCV_SEGTREE_METRIC_EDGE), has_sums_ (!by_edge_),
        rounds_ (rounds)
  {
    for_each (count, [&] (unsigned region) {
      work_.choices[region] = GCV_NO_CHOICE;
      if (!by_edge_)
        work_.colors[region] = colors[region];
    });
    sync_grid ();
    read_pairs ();
    sync_grid ();
  }

  __device__ guint64 area (unsigned region) const
  {
    return rounds_ == 0 ? 1 : sums_after (rounds_)[region].area;
  }

  // Moves on to the `next_count` regions that contract() has just written to `map`. If it
  // `hands_over`, the edges go to the table of pairs instead, and no region chooses.
  __device__ void advance (const unsigned *map, unsigned next_count, bool hands_over = false)
  {
    GcvColorSum *next_sums = sums_after (rounds_ + 1);

    for_each (next_count, [&] (unsigned region) {
      work_.choices[region] = GCV_NO_CHOICE;
      if (has_sums_)
        next_sums[region] = {};
    });
    sync_grid ();
    if (has_sums_) {
      add_sums (map, next_sums);
      sync_grid ();
    }
    if (!by_edge_) {
      for_each (next_count,
          [&] (unsigned region) { work_.colors[region] = gcv_mean_color (next_sums[region]); });
      sync_grid ();
    }
    hands_over_ = hands_over;
    if (rounds_ == 0 && !work_.config.is_graph)
      list_edges (map);
    else
      shrink_edges (map);
    sync_grid ();
    count = next_count;
    rounds_++;
  }

private:
  // An edge from a region to itself is none.
  struct Edge {
    uint2 ends;
    unsigned weight;
  };

  __device__ GcvColorSum *sums_after (unsigned rounds) const
  {
    return rounds % 2 == 1 ? work_.sums[0] : work_.sums[1];
  }

  __device__ void read_pairs ()
  {
    const guint64 *slots = work_.state->pairs + 2 * first_pixel ();

    keep_edges (2 * work_.warp_pixels, [&] (unsigned i) {
      return Edge{ pair_ends (slots[i]), pair_weight (slots[i]) };
    });
  }

  __device__ void read_picture (const GcvPicture &picture) const
  {
    const unsigned width = work_.config.width;

    fill (work_.colors, count, [&] (unsigned pixel) {
      return gcv_metric_color_at (&work_.config, &picture, pixel % width, pixel / width);
    });
    sync_grid ();
    fill (work_.choices, count, [&] (unsigned pixel) {
      const unsigned x = pixel % width;
      const auto choice = [&] (bool exists, unsigned other) {
        const unsigned weight
            = gcv_color_distance (work_.colors[pixel], work_.colors[exists ? other : pixel]);
        return exists ? gcv_choice (weight, other) : GCV_NO_CHOICE;
      };
      return min (min (choice (pixel >= width, pixel - width), choice (x > 0, pixel - 1)),
          min (choice (x + 1 < width, pixel + 1), choice (pixel + width < count, pixel + width)));
    });
  }

  __device__ void read_graph (const GcvGraph &graph)
  {
    const unsigned first = min (2 * first_pixel (), graph.n_edges);

    for_each (count, [&] (unsigned node) { work_.choices[node] = GCV_NO_CHOICE; });
    sync_grid ();
    keep_edges (min (2 * work_.warp_pixels, graph.n_edges - first), [&] (unsigned i) {
      unsigned ends[2], weight;

      if (gcv_read_edge (&graph, count, first + i, ends, &weight))
        return Edge{ { ends[0], ends[1] }, weight };
      // Only the pass for the hierarchy counts them.
      if (!has_sums_)
        atomicAdd (&work_.state->ignored_edges, 1);
      return Edge{};
    });
  }

  // A run of pixels fits one word: the area above three components.
  __device__ GcvColorSum sum_pixels (unsigned pixel, unsigned parent, bool &starts) const
  {
    constexpr int bits = 19;
    const GcvMetricColor color = pixel < count ? work_.colors[pixel] : GcvMetricColor{};
    guint64 run = 1;

    for (int i = 0; i < 3; i++)
      run = run << bits | color.c[i];
    starts = sum_runs (parent, run);

    const auto field = [&] (int i) { return run >> bits * i & ((1 << bits) - 1); };
    return { field (3), { field (2), field (1), field (0) } };
  }

  __device__ void add_sums (const unsigned *map, GcvColorSum *next_sums) const
  {
    __shared__ GcvColorSum run_sums[threads];
    __shared__ unsigned run_parents[threads];
    constexpr int fields = sizeof (GcvColorSum) / sizeof (guint64);
    const unsigned first_run = threadIdx.x - lane ();

    for_each (gcv_round_up (count, warp_size), [&] (unsigned region) {
      const unsigned parent = region < count ? map[region] : ~0U;
      GcvColorSum sum = {};
      bool starts = false;

      if (rounds_ == 0) {
        sum = sum_pixels (region, parent, starts);
      } else {
        sum = region < count ? sums_after (rounds_)[region] : sum;
        starts = sum_runs (parent, sum);
      }

      // Four lanes add the fields of a run, as one request to memory instead of four.
      const unsigned starters = __ballot_sync (all_lanes, starts && region < count);
      if (starters >> lane () & 1) {
        const unsigned run = first_run + __popc (starters & ((1U << lane ()) - 1));
        run_sums[run] = sum;
        run_parents[run] = parent;
      }
      __syncwarp ();
      for (int i = lane (); i < fields * __popc (starters); i += warp_size)
        add_to (reinterpret_cast<guint64 *> (
                    &next_sums[run_parents[first_run + i / fields]])[i % fields],
            reinterpret_cast<const guint64 *> (&run_sums[first_run])[i]);
      __syncwarp ();
    });
  }

  __device__ unsigned first_pixel () const { return thread_x () / warp_size * work_.warp_pixels; }

  // Late rounds have many edges to few regions, so it pays to look before the atomic.
  __device__ void offer (unsigned region, guint64 choice, guint64 seen) const
  {
    if (choice < seen)
      atomicMin (reinterpret_cast<unsigned long long *> (&work_.choices[region]), choice);
  }

  // Edges along a border are all alike, unless each has a weight of its own.
  __device__ bool repeats_last_lane (uint2 ends) const
  {
    if (by_edge_)
      return false;
    const unsigned x = __shfl_up_sync (all_lanes, ends.x, 1),
                   y = __shfl_up_sync (all_lanes, ends.y, 1);
    return lane () > 0 && min (x, y) == min (ends.x, ends.y) && max (x, y) == max (ends.x, ends.y);
  }

  // Starts this warp's list afresh with those of read(0) to read(total - 1) that join two regions,
  // and offers them to both. They may be read from the list itself.
  template <typename Read> __device__ void keep_edges (unsigned total, Read read)
  {
    edges_ = 0;
    for (unsigned first = lane (); first < total + lane (); first += in_flight * warp_size) {
      Edge edges[in_flight];
      guint64 seen[in_flight][2];
      bool keeps[in_flight];

#pragma unroll
      for (int i = 0; i < in_flight; i++)
        edges[i] = first + i * warp_size < total ? read (first + i * warp_size) : Edge{};
      __syncwarp ();
#pragma unroll
      for (int i = 0; i < in_flight; i++) {
        const uint2 ends = edges[i].ends;

        keeps[i] = !repeats_last_lane (ends) && ends.x != ends.y;
        if (!keeps[i] || hands_over_)
          continue;
        seen[i][0] = peek (work_.choices[ends.x]);
        seen[i][1] = peek (work_.choices[ends.y]);
        if (!by_edge_)
          edges[i].weight = gcv_color_distance (work_.colors[ends.x], work_.colors[ends.y]);
      }
#pragma unroll
      for (int i = 0; i < in_flight; i++)
        keep_edge (keeps[i], edges[i], seen[i]);
    }
  }

  __device__ void keep_edge (bool keeps, const Edge &edge, const guint64 (&seen)[2])
  {
    const unsigned kept = __ballot_sync (all_lanes, keeps),
                   place = 2 * first_pixel () + edges_ + __popc (kept & ((1U << lane ()) - 1));

    if (keeps && hands_over_) {
      enter_pair (*work_.state, edge.ends, edge.weight);
    } else if (keeps) {
      reinterpret_cast<uint2 *> (work_.edge_ends)[place] = edge.ends;
      if (by_edge_)
        work_.edge_weights[place] = edge.weight;
      offer (edge.ends.x, gcv_choice (edge.weight, edge.ends.y), seen[0]);
      offer (edge.ends.y, gcv_choice (edge.weight, edge.ends.x), seen[1]);
    }
    edges_ += __popc (kept);
  }

  // A warp's worth of edges to the right, and then of those down.
  __device__ void list_edges (const unsigned *labels)
  {
    const unsigned width = work_.config.width,
                   pixels = min (work_.warp_pixels, count - min (first_pixel (), count));

    keep_edges (2 * gcv_round_up (pixels, warp_size), [&] (unsigned i) {
      const unsigned pixel
          = min (first_pixel () + i / (2 * warp_size) * warp_size + lane (), count - 1);
      const bool is_down = i / warp_size % 2;
      // A neighbour that does not exist is the pixel itself.
      const unsigned other = is_down ? (pixel + width < count ? pixel + width : pixel)
                                     : (pixel % width + 1 < width ? pixel + 1 : pixel);

      return Edge{ { labels[pixel], labels[other] },
        by_edge_ ? gcv_color_distance (work_.colors[pixel], work_.colors[other]) : 0 };
    });
  }

  __device__ void shrink_edges (const unsigned *map)
  {
    keep_edges (edges_, [&] (unsigned i) {
      const uint2 ends = reinterpret_cast<const uint2 *> (work_.edge_ends)[2 * first_pixel () + i];

      return Edge{ { map[ends.x], map[ends.y] },
        by_edge_ ? work_.edge_weights[2 * first_pixel () + i] : 0 };
    });
  }

  const GcvSegtreeWorkspace &work_;
  const bool by_edge_, has_sums_;
  unsigned rounds_ = 0;
  bool hands_over_ = false;
  // In this warp's list.
  unsigned edges_ = 0;
};

} // namespace gcv::segtree
