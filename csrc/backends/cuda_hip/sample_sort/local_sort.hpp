// Sorts a block's items in shared memory by a 64-bit word and a tie-breaker.
//
// The items are put into bins, and each item then counts the items of its bin that precede it. The
// bins are equal parts of the words' extent. If that overfills a bin, they are cut at samples
// instead.
#pragma once

#include "backends/cuda_hip/block.hpp"
#include "backends/cuda_hip/sample_sort/splitters.hpp"

namespace triarch::impl {

__device__ inline unsigned width_of(EncodedKey value) {
  return 64 - __clzll(static_cast<long long>(value));
}

class LocalSort {
 public:
  static constexpr unsigned depth = policy::SampleSort::items_per_thread;

  struct alignas(4) Entry {
    std::uint16_t item;
    std::uint16_t place;  // the item's bin, until its rank is known
  };

  EncodedKey* words;
  const unsigned* positions;  // break ties; if null, the items' numbers do
  Entry* entries;
  Counters counters;
  unsigned size;

  // Returns this thread's `d`-th item. Each group of lanes has a contiguous stretch of items, so
  // that the groups beyond the end have no work.
  __device__ static unsigned own(unsigned d) {
    const unsigned lane = thread_id() % lane_group;
    return (thread_id() - lane) * depth + d * lane_group + lane;
  }

  template <class F>
  __device__ void for_own(const F& f) const {
    const unsigned first = own(0);
    if (first >= size) return;
    TRIARCH_UNROLL
    for (unsigned d = 0; d < depth; ++d) {
      if (first + d * lane_group < size) f(d, first + d * lane_group);
    }
  }

  // Leaves each item's rank in an entry. A thread needs to see only its own items' words.
  __device__ void run(const Extent& extent) const {
    __shared__ unsigned is_skewed;
    unsigned ranks[depth] = {};  // bin << 16 | rank in the bin
    counters.clear();
    if (thread_id() == 0) is_skewed = 0;
    __syncthreads();
    if (bin_evenly(extent, ranks)) atomicOr(&is_skewed, 1u);
    __syncthreads();
    if (is_skewed) bin_by_samples(ranks);
    counters.scan();
    for_own([&](unsigned d, unsigned item) {
      const unsigned bin = ranks[d] >> 16;
      entries[counters[bin] + (ranks[d] & 0xffff)] = {static_cast<std::uint16_t>(item),
                                                      static_cast<std::uint16_t>(bin)};
    });
    __syncthreads();
    for (unsigned e = thread_id(); e < size; e += block_size()) {
      const unsigned item = entries[e].item, bin = entries[e].place;
      const unsigned begin = counters[bin], end = counters[bin + 1];
      unsigned rank = begin;
      if (is_skewed) {
        const EncodedKey word = words[item];
        const unsigned tie = tie_of(item);
        _Pragma("unroll 4") for (unsigned other = begin; other < end; ++other) {
          rank += precedes_at_once(entries[other].item, word, tie);
        }
      } else if (end - begin > 1) {
        const EncodedKey word = words[item];
        const unsigned tie = tie_of(item);
        _Pragma("unroll 1") for (unsigned other = begin + (begin == e); other < end;
                                 other += 1 + (other + 1 == e)) {
          rank += precedes(entries[other].item, word, tie);
        }
      }
      entries[e].place = static_cast<std::uint16_t>(rank);
    }
    __syncthreads();
  }

 private:
  __device__ unsigned tie_of(unsigned item) const { return positions ? positions[item] : item; }

  __device__ bool precedes(unsigned item, EncodedKey word, unsigned tie) const {
    const EncodedKey its = words[item];
    return its == word ? tie_of(item) < tie : its < word;
  }

  // Does what `precedes` does without a branch, so that the loads of several comparisons overlap.
  __device__ bool precedes_at_once(unsigned item, EncodedKey word, unsigned tie) const {
    return WideKey<1>{words[item]}.precedes({word}, tie_of(item) < tie);
  }

  // Bins the items by equal parts of the extent, and returns whether a bin is overfull. An item's
  // prefix is the top 16 bits of its word, followed by its tie-breaker if there is room.
  __device__ bool bin_evenly(const Extent& extent, unsigned (&ranks)[depth]) const {
    const unsigned width = width_of(extent.span());
    const unsigned dropped = width > 16 ? width - 16 : 0, room = width > 13 ? 0 : 16 - width;
    Extent ties;
    if (room) {
      for_own([&](unsigned, unsigned item) { ties.add(tie_of(item)); });
      ties = ties.of_block();
    }
    const float tie_scale = float(1u << room) / (float(static_cast<unsigned>(ties.span())) + 1);
    const unsigned prefixes = (static_cast<unsigned>(extent.span() >> dropped) + 1) << room;
    const unsigned scale = ((block_size() * Counters::per_thread - 1) << 16) / prefixes;
    bool overfull = false;
    for_own([&](unsigned d, unsigned item) {
      auto prefix = static_cast<unsigned>((words[item] - extent.least) >> dropped) << room;
      if (room) {
        const float tie = float(tie_of(item) - static_cast<unsigned>(ties.least)) * tie_scale;
        prefix += min(static_cast<unsigned>(tie), (1u << room) - 1);
      }
      const unsigned bin = prefix * scale >> 16, number = counters.increment(bin);
      ranks[d] = bin << 16 | number;
      overfull |= number >= policy::SampleSort::most_in_a_bin;
    });
    return overfull;
  }

  __device__ void bin_by_samples(unsigned (&ranks)[depth]) const {
    const unsigned levels = width_of(min(block_size(), size / 4)) - 1, samples = 1u << levels;
    auto* const runs = reinterpret_cast<std::uint16_t*>(entries);  // two buffers, then the tree
    std::uint16_t* const tree = runs + 2 * samples;
    const bool has_one = thread_id() < samples;
    const Sampling sampling{std::uint64_t{size} << (32 - levels), blockIdx.x};
    const unsigned mine = has_one ? sampling.position(thread_id()) : 0, tie = tie_of(mine);
    const EncodedKey word = words[mine];
    unsigned place = thread_id();
    for (unsigned run = 1, side = 0; run < samples; run *= 2, side ^= samples) {
      if (has_one) runs[side + place] = static_cast<std::uint16_t>(mine);
      __syncthreads();
      if (!has_one) continue;
      const std::uint16_t* const other = runs + side + ((place ^ run) & ~(run - 1));
      unsigned ahead = 0;
      for (unsigned step = run / 2; step; step /= 2) {
        ahead += precedes(other[ahead + step - 1], word, tie) ? step : 0;
      }
      place = (place & ~run) + ahead + precedes(other[ahead], word, tie);
    }
    if (has_one) tree[node_of(place, levels)] = static_cast<std::uint16_t>(mine);
    counters.clear();
    __syncthreads();
    constexpr unsigned batch = 4;
    TRIARCH_UNROLL
    for (unsigned first = 0; first < depth; first += batch) {
      if (own(first) >= size) break;
      EncodedKey its_word[batch];
      unsigned its_tie[batch], node[batch];
      TRIARCH_UNROLL
      for (unsigned i = 0; i < batch; ++i) {
        const unsigned item = min(own(first + i), size - 1);
        its_word[i] = words[item], its_tie[i] = tie_of(item), node[i] = 1;
      }
      for (unsigned level = 0; level < levels; ++level) {
        TRIARCH_UNROLL
        for (unsigned i = 0; i < batch; ++i) {
          node[i] += node[i] + precedes_at_once(tree[node[i]], its_word[i], its_tie[i]);
        }
      }
      TRIARCH_UNROLL
      for (unsigned i = 0; i < batch; ++i) {
        const unsigned bin = node[i] - samples;
        if (own(first + i) < size) ranks[first + i] = bin << 16 | counters.increment(bin);
      }
    }
    __syncthreads();
  }
};

}  // namespace triarch::impl
