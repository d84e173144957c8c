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
  __device__ GcvColorSum *sums_after (unsigned rounds) const
  {
    return rounds % 2 == 1 ? work_.sums[0] : work_.sums[1];
  }

  __device__ void read_pairs ()
  {
    constexpr int batch = 8;
    const guint64 *slots = work_.state->pairs + 2 * first_pixel () + lane ();

    for (int first = 0; first < 2 * work_.warp_pixels; first += batch * warp_size) {
      guint64 entries[batch];
#pragma unroll
      for (int i = 0; i < batch; i++)
        entries[i] = slots[first + i * warp_size];
#pragma unroll
      for (const guint64 entry : entries)
        keep_edges (pair_ends (entry), pair_weight (entry));
    }
  }

  __device__ void read_picture (const GcvPicture &picture) const
  {
    const unsigned width = work_.config.width;

    for_each (count, [&] (unsigned pixel) {
      work_.colors[pixel]
          = gcv_metric_color_at (&work_.config, &picture, pixel % width, pixel / width);
    });
    sync_grid ();
    for_each (count, [&] (unsigned pixel) {
      const unsigned x = pixel % width;
      const auto choice = [&] (bool exists, unsigned other) {
        return exists
            ? gcv_choice (gcv_color_distance (work_.colors[pixel], work_.colors[other]), other)
            : GCV_NO_CHOICE;
      };
      work_.choices[pixel] = min (
          min (choice (pixel >= width, pixel - width), choice (x > 0, pixel - 1)),
          min (choice (x + 1 < width, pixel + 1), choice (pixel + width < count, pixel + width)));
    });
  }

  __device__ void read_graph (const GcvGraph &graph)
  {
    const unsigned end = min (2 * (first_pixel () + work_.warp_pixels), graph.n_edges);

    for_each (count, [&] (unsigned node) { work_.choices[node] = GCV_NO_CHOICE; });
    sync_grid ();
    for (unsigned start = 2 * first_pixel (); start < end; start += warp_size) {
      unsigned ends[2] = {}, weight = 0;

      if (start + lane () < end && !gcv_read_edge (&graph, count, start + lane (), ends, &weight)) {
        ends[1] = ends[0];
        // Only the pass for the hierarchy counts them.
        if (!has_sums_)
          atomicAdd (&work_.state->ignored_edges, 1);
      }
      keep_edges ({ ends[0], ends[1] }, weight);
    }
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

  __device__ unsigned first_pixel () const
  {
    return thread_x () / warp_size * work_.warp_pixels;
  }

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

  // Appends the lanes' edges that join two regions to this warp's list, and offers them to both.
  __device__ void keep_edges (uint2 ends, unsigned weight)
  {
    const bool keeps = !repeats_last_lane (ends) && ends.x != ends.y;
    const unsigned kept = __ballot_sync (all_lanes, keeps);

    if (keeps && hands_over_) {
      enter_pair (*work_.state, ends, weight);
    } else if (keeps) {
      const unsigned place = 2 * first_pixel () + edges_ + __popc (kept & ((1U << lane ()) - 1));
      const guint64 seen[] = { peek (work_.choices[ends.x]), peek (work_.choices[ends.y]) };

      reinterpret_cast<uint2 *> (work_.edge_ends)[place] = ends;
      if (by_edge_)
        work_.edge_weights[place] = weight;
      else
        weight = gcv_color_distance (work_.colors[ends.x], work_.colors[ends.y]);
      offer (ends.x, gcv_choice (weight, ends.y), seen[0]);
      offer (ends.y, gcv_choice (weight, ends.x), seen[1]);
    }
    edges_ += __popc (kept);
  }

  __device__ void list_edges (const unsigned *labels)
  {
    const unsigned width = work_.config.width;

    for (unsigned start = first_pixel (); start < min (first_pixel () + work_.warp_pixels, count);
         start += warp_size) {
      // A neighbour that does not exist is the pixel itself.
      const unsigned pixel = min (start + lane (), count - 1);
      const unsigned right = pixel % width + 1 < width ? pixel + 1 : pixel,
                     below = pixel + width < count ? pixel + width : pixel;
      const uint2 ends[] = { { labels[pixel], labels[right] }, { labels[pixel], labels[below] } };
      const unsigned weights[]
          = { by_edge_ ? gcv_color_distance (work_.colors[pixel], work_.colors[right]) : 0,
              by_edge_ ? gcv_color_distance (work_.colors[pixel], work_.colors[below]) : 0 };

      keep_edges (ends[0], weights[0]);
      keep_edges (ends[1], weights[1]);
    }
  }

  __device__ void shrink_edges (const unsigned *map)
  {
    const unsigned before = edges_;

    edges_ = 0;
    for (unsigned start = 0; start < before; start += warp_size) {
      const unsigned place = 2 * first_pixel () + start + lane ();
      uint2 ends = { 0, 0 };
      unsigned weight = 0;

      if (start + lane () < before) {
        ends = reinterpret_cast<const uint2 *> (work_.edge_ends)[place];
        weight = by_edge_ ? work_.edge_weights[place] : 0;
        ends = { map[ends.x], map[ends.y] };
      }
      // The list is rewritten in place.
      __syncwarp ();
      keep_edges (ends, weight);
    }
  }

  const GcvSegtreeWorkspace &work_;
  const bool by_edge_, has_sums_;
  unsigned rounds_ = 0;
  bool hands_over_ = false;
  // In this warp's list.
  unsigned edges_ = 0;
};

} // namespace gcv::segtree
