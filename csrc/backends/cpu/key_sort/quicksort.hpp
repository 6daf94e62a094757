// A quicksort in place that partitions a vector at a time, and ends in sorting networks. Its pivots
// come from random samples, so no input makes it slow.
//
// `Isa` has the types `Item` and `Vector`, and `split(vector, pivots, left, right)`. That stores
// the lanes that are less than the pivot from `left` on and the others up to `right`, and returns
// how many are less. It may overwrite a vector's length on each side. `load_first(from, count)` and
// `store_first(to, vector, count)` touch no more than `count` items, which may be negative.
#pragma once

#include "backends/cpu/key_sort/loops.hpp"
#include "backends/cpu/key_sort/network.hpp"
#include "backends/cpu/policies.hpp"

namespace triarch::impl {
namespace {

// For each mask of lanes, holds the permutation that puts the masked lanes first. A lane takes
// `Parts` indices.
template <int Lanes, int Parts = 1>
struct Permutations {
  alignas(8) std::uint8_t of[1 << Lanes][8] = {};

  constexpr Permutations() {
    for (int mask = 0; mask < 1 << Lanes; ++mask) {
      int next = 0;
      for (int wanted = 1; wanted >= 0; --wanted) {
        for (int index = 0; index < Lanes * Parts; ++index) {
          if ((mask >> index / Parts & 1) == wanted) of[mask][next++] = index;
        }
      }
    }
  }
};

template <class Isa>
class QuickSort {
  using T = typename Isa::Item;
  using Vector = typename Isa::Vector;
  using Policy = policy::QuickSort;
  static constexpr std::size_t lanes = sizeof(Vector) / sizeof(T);
  static constexpr std::size_t unroll = Policy::vectors_per_step, stride = unroll * lanes;
  static constexpr std::ptrdiff_t ahead = Policy::prefetched_bytes / sizeof(T);

 public:
  static std::size_t partition(T* items, std::size_t count, T pivot) {
    if (count < 2 * stride) return partition_few(items, count, pivot);
    const Vector pivots = Vector{} + pivot;
    // Taking vectors from both ends makes room there. The items from `first` to `last` are unread,
    // and those before `left` and from `right` on are placed.
    Vector held[2 * unroll];
    for (std::size_t v = 0; v < unroll; ++v) {
      held[v] = load(items + v * lanes),
      held[unroll + v] = load(items + count - stride + v * lanes);
    }
    T *left = items, *right = items + count, *first = left + stride, *last = right - stride;
    const auto place = [&](Vector vector) {
      const std::size_t less = Isa::split(vector, pivots, left, right);
      left += less, right -= lanes - less;
    };
    // Reads from the side that has less room.
    const auto take = [&](std::size_t size) {
      const bool from_left = first - left <= right - last;
      T* const from = from_left ? first : last - size;
      first += from_left ? size : 0, last -= from_left ? 0 : size;
      return from;
    };
    while (static_cast<std::size_t>(last - first) >= stride) {
      const T* const from = take(stride);
      Vector read[unroll];
      for (std::size_t v = 0; v < unroll; ++v) read[v] = load(from + v * lanes);
      if (last - first > ahead) {
        const T* const later = from + (from < first ? ahead : -ahead);
        for (std::size_t byte = 0; byte < sizeof read; byte += 64)
          __builtin_prefetch(later + byte / sizeof(T));
      }
      for (const Vector vector : read) place(vector);
    }
    while (static_cast<std::size_t>(last - first) >= lanes) place(load(take(lanes)));
    // The last partial vector is padded in front with items that go right, to be overwritten there.
    const auto padding = static_cast<T>(lanes - (last - first));
    place(lane_numbers() < padding ? Vector{} + greatest<T> : load(last - lanes));
    right += padding;
    for (const Vector vector : held) place(vector);
    return static_cast<std::size_t>(left - items);
  }

  static void sort(T* items, std::size_t count, std::uint64_t seed) {
    while (count > Policy::vectors_in_network * lanes) {
      const T pivot = count < Policy::more_samples_from
                          ? quick_median(items, count, seed)
                          : median<Policy::sampled_vectors>(items, count, seed);
      std::size_t less = partition(items, count, pivot);
      if (!less) {
        // The pivot is the least item, so all that equal it are in their place.
        if (pivot == greatest<T>) return;
        less = partition(items, count, pivot + 1);
        items += less, count -= less;
      } else if (less < count / 2) {
        sort(items, less, ~seed);
        items += less, count -= less;
      } else {
        sort(items + less, count - less, ~seed);
        count = less;
      }
    }
    sort_few<Policy::vectors_in_network>(items, count);
  }

 private:
  static Vector load(const T* from) { return KeyLoops<T, sizeof(Vector)>::load(from); }

  static std::size_t partition_few(T* items, std::size_t count, T pivot) {
    std::size_t less = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const T item = items[i];
      items[i] = items[less], items[less] = item;
      less += item < pivot;
    }
    return less;
  }

  static Vector lane_numbers() {
    Vector numbers{};
    for (std::size_t lane = 0; lane < lanes; ++lane) numbers[lane] = static_cast<T>(lane);
    return numbers;
  }

  // Sorts with the smallest network that holds the items, padded with the greatest value.
  template <int Count>
  static void sort_few(T* items, std::size_t count) {
    if constexpr (Count > 1) {
      if (count <= Count / 2 * lanes) return sort_few<Count / 2>(items, count);
    }
    const auto left_at = [&](int v) {
      return static_cast<int>(count) - v * static_cast<int>(lanes);
    };
    Vector vectors[Count];
    _Pragma("GCC unroll 16") for (int v = 0; v < Count; ++v) {
      vectors[v] = v < Count / 2                 ? load(items + v * lanes)
                   : lane_numbers() < left_at(v) ? Isa::load_first(items + v * lanes, left_at(v))
                                                 : Vector{} + greatest<T>;
    }
    Network<Vector, lanes>::sort(vectors);
    _Pragma("GCC unroll 16") for (int v = 0; v < Count; ++v) {
      if (v < Count / 2) {
        __builtin_memcpy(items + v * lanes, vectors + v, sizeof(Vector));
      } else {
        Isa::store_first(items + v * lanes, vectors[v], left_at(v));
      }
    }
  }

  // Returns a number below `limit`, from a linear congruential generator.
  static std::size_t random_below(std::size_t limit, std::uint64_t& seed) {
    seed = seed * 6364136223846793005 + 1442695040888963407;
    return (seed >> 32) * (limit >> 32 ? ~0u : limit) >> 32;
  }

  // Returns the median of random samples, one from each of `Count * lanes` equal stretches.
  template <int Count>
  static T median(const T* items, std::size_t count, std::uint64_t& seed) {
    alignas(Vector) T samples[Count * lanes];
    const std::size_t spacing = count / (Count * lanes);
    for (std::size_t i = 0; i < Count * lanes; ++i) {
      samples[i] = items[i * spacing + random_below(spacing, seed)];
    }
    sort_few<Count>(samples, Count * lanes);
    return samples[Count * lanes / 2];
  }

  // Takes a vector from each third of the items, and returns the median of the lanes' medians.
  static T quick_median(const T* items, std::size_t count, std::uint64_t& seed) {
    const std::size_t third = count / 3;
    const T* const first = items + random_below(third - lanes, seed);
    const Vector a = load(first), b = load(first + third), c = load(first + 2 * third);
    const Vector low = a < b ? a : b, high = a < b ? b : a, capped = high < c ? high : c;
    Vector medians[1] = {low < capped ? capped : low};
    Network<Vector, lanes>::sort(medians);
    return medians[0][lanes / 2];
  }
};

template <class Isa>
constexpr KeyKernels<typename Isa::Item> with_quicksort() {
  KeyKernels<typename Isa::Item> kernels =
      KeyLoops<typename Isa::Item, sizeof(typename Isa::Vector)>::kernels;
  kernels.partition = QuickSort<Isa>::partition, kernels.sort = QuickSort<Isa>::sort;
  return kernels;
}

}  // namespace
}  // namespace triarch::impl
