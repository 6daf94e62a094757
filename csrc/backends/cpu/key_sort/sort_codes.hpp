// Sorts signed integers in place, on several threads.
#pragma once

#include "backends/cpu/key_sort/kernels.hpp"
#include "backends/cpu/policies.hpp"
#include "backends/cpu/radix.hpp"

#include <triarch/detail/host_threads.hpp>

#include <chrono>
#include <limits>
#include <numeric>
#include <random>

namespace triarch::impl {

template <class T>
struct Codes {
  T* start;
  std::size_t count;
};

// Each thread partitions a part. Then the threads swap what lies on the wrong side of the boundary.
template <class T>
std::size_t partition_together(const KeyKernels<T>& kernels, Codes<T> codes, T pivot,
                               std::size_t threads) {
  std::vector<std::size_t> less(threads);
  detail::run_parts(codes.count, threads,
                    [&](std::size_t part, std::size_t begin, std::size_t end) {
                      less[part] = kernels.partition(codes.start + begin, end - begin, pivot);
                    });
  const std::size_t boundary = std::accumulate(less.begin(), less.end(), std::size_t{0});
  std::vector<Codes<T>> too_early, too_late;
  for (std::size_t part = 0; part < threads; ++part) {
    const std::size_t begin = detail::part_begin(codes.count, threads, part);
    const std::size_t middle = begin + less[part];
    const std::size_t early_end =
        std::min(detail::part_begin(codes.count, threads, part + 1), boundary);
    const std::size_t late_begin = std::max(begin, boundary);
    if (middle < early_end) too_early.push_back({codes.start + middle, early_end - middle});
    if (late_begin < middle) too_late.push_back({codes.start + late_begin, middle - late_begin});
  }
  struct Swap {
    T *one, *other;
    std::size_t count;
  };
  std::vector<Swap> swaps;
  const std::size_t longest = codes.count / threads / threads + 1;
  while (!too_early.empty()) {
    Codes<T>&one = too_early.back(), &other = too_late.back();
    const std::size_t count = std::min({one.count, other.count, longest / 2 + 1});
    one.count -= count, other.count -= count;
    swaps.push_back({one.start + one.count, other.start + other.count, count});
    if (!one.count) too_early.pop_back();
    if (!other.count) too_late.pop_back();
  }
  detail::run_tasks(swaps.size(), threads, [&](std::size_t s) {
    std::swap_ranges(swaps[s].one, swaps[s].one + swaps[s].count, swaps[s].other);
  });
  return boundary;
}

// Returns a seed for the samples. It changes no result, but being unpredictable, it keeps a crafted
// input from slowing the sort.
inline std::uint64_t unforeseeable_seed() {
  return static_cast<std::uint64_t>(std::chrono::steady_clock::now().time_since_epoch().count());
}

template <class T>
void quicksort(const KeyKernels<T>& kernels, Codes<T> all, std::size_t threads) {
  using Policy = policy::QuickSort;
  const std::uint64_t seed = unforeseeable_seed();
  if (threads == 1) return kernels.sort(all.start, all.count, seed);
  std::minstd_rand random(static_cast<unsigned>(seed));
  // A part may be a little over an even share, so that uneven halves need no further round.
  const std::size_t longest = all.count / (threads * Policy::parts_per_thread) * 5 / 4;
  std::vector<Codes<T>> parts, waiting = {all};
  while (!waiting.empty()) {
    const Codes<T> codes = waiting.back();
    waiting.pop_back();
    if (codes.count <= longest) {
      parts.push_back(codes);
      continue;
    }
    T samples[Policy::shared_samples];
    std::uniform_int_distribution<std::size_t> any(0, codes.count - 1);
    for (T& sample : samples) sample = codes.start[any(random)];
    kernels.sort(samples, std::size(samples), seed);
    const T pivot = samples[std::size(samples) / 2];
    std::size_t less = partition_together(kernels, codes, pivot, threads);
    if (less) {
      waiting.push_back({codes.start, less});
    } else if (pivot == std::numeric_limits<T>::max()) {
      continue;
    } else {
      // The pivot is the least code, so all that equal it are in their place.
      less = partition_together<T>(kernels, codes, pivot + 1, threads);
    }
    waiting.push_back({codes.start + less, codes.count - less});
  }
  std::sort(parts.begin(), parts.end(), [](Codes<T> a, Codes<T> b) { return a.count > b.count; });
  detail::run_tasks(parts.size(), threads, [&](std::size_t part) {
    kernels.sort(parts[part].start, parts[part].count, seed + part);
  });
}

// Sorts the codes on a processor that has no vector quicksort. `spare` has room for as many codes.
template <class T>
void radix_sort_signed(Codes<T> codes, T* spare, std::size_t threads) {
  using Word = std::make_unsigned_t<T>;
  auto* const words = reinterpret_cast<Word*>(codes.start);
  radix_sort(words, reinterpret_cast<Word*>(spare), codes.count, 0, 8 * sizeof(T), threads);
  T* const end = codes.start + codes.count;
  std::rotate(codes.start, std::partition_point(codes.start, end, [](T code) { return code >= 0; }),
              end);
}

// The number of counters for each thread in the counting sort of 8- or 16-bit codes. Bytes have
// four sets of counters, so that equal neighbours need not wait for each other.
template <class T>
constexpr std::size_t counters_per_thread = sizeof(T) == 1 ? 4 * 256 : 65536;

template <class T>
void counting_sort(Codes<T> codes, std::size_t* counters, std::size_t threads) {
  using Bits = std::make_unsigned_t<T>;
  constexpr std::size_t values = std::size_t{1} << 8 * sizeof(T);
  constexpr std::size_t sets = counters_per_thread<T> / values;
  detail::run_parts(codes.count, threads, [&](std::size_t part, std::size_t i, std::size_t end) {
    std::size_t* const own = counters + part * sets * values;
    const auto* const bits = reinterpret_cast<const Bits*>(codes.start);
    std::fill_n(own, sets * values, 0);
    for (; i + 4 <= end; i += 4) {
      for (std::size_t j = 0; j < 4; ++j) ++own[j % sets * values + bits[i + j]];
    }
    for (; i < end; ++i) ++own[bits[i]];
  });
  for (std::size_t set = 1; set < threads * sets; ++set) {
    for (std::size_t bits = 0; bits < values; ++bits)
      counters[bits] += counters[set * values + bits];
  }
  detail::run_parts(codes.count, threads, [&](std::size_t, std::size_t begin, std::size_t end) {
    std::size_t at = 0;
    for (int code = std::numeric_limits<T>::min(); at < end; ++code) {
      const std::size_t next = at + counters[static_cast<Bits>(code)];
      // Short runs are written as a fixed burst, as no branch predicts their lengths. Later runs
      // overwrite the excess.
      constexpr std::size_t burst = 32 / sizeof(T);
      if (next - at <= burst && at >= begin && at + burst <= end) {
        std::fill_n(codes.start + at, burst, static_cast<T>(code));
      } else if (next > begin) {
        std::fill(codes.start + std::max(at, begin), codes.start + std::min(next, end),
                  static_cast<T>(code));
      }
      at = next;
    }
  });
}

}  // namespace triarch::impl
