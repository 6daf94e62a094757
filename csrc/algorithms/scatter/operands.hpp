// What the kernels of scatter_add read and write.
#pragma once

#include "algorithms/gpu_policies.hpp"
#include "algorithms/scatter/jobs.hpp"

#include <triarch/wave.hpp>

namespace triarch::impl {

constexpr unsigned scatter_block = policy::ScatterAdd::threads;

// The type in which a kernel sums: no device has atomics for less than 32 bits.
template <class T>
using Summed = std::conditional_t<(sizeof(T) < 4), std::uint32_t, T>;

// The array that is added to.
template <class T>
struct Sums {
  T* start;
  bool coarse_grained;  // whether AMD's faster atomics are correct in this memory

  TRIARCH_ON_DEVICE void add(std::size_t at, Summed<T> value) const {
    if constexpr (sizeof(T) < 4) {
      add_within_word(at, value);
    } else {
#if defined(__HIP_DEVICE_COMPILE__)
      if constexpr (std::is_floating_point_v<T>) {
        if (coarse_grained) return detail::atomic_add_coarse_grained(start + at, value);
      }
#endif
      wave::atomic_add(start + at, value);
    }
  }

 private:
  TRIARCH_ON_DEVICE void add_within_word(std::size_t at, std::uint32_t value) const {
    const unsigned byte = reinterpret_cast<std::uintptr_t>(start + at) % 4;
    auto* const word = reinterpret_cast<std::uint32_t*>(reinterpret_cast<Byte*>(start + at) - byte);
    const std::uint32_t mask = std::uint32_t{static_cast<T>(~0u)} << 8 * byte;
    for (std::uint32_t seen = detail::atomic_read(word);;) {
      const std::uint32_t sum = (seen & ~mask) | ((seen + (value << 8 * byte)) & mask);
      const std::uint32_t found = detail::atomic_compare_swap(word, seen, sum);
      if (found == seen) return;
      seen = found;
    }
  }
};

template <class T>
struct Contributions {
  Index index;
  const T* values;  // if null, every contribution is the scalar in `even` and `odd`
  T even, odd;
  // If this flag is not null, an index of `limit` or more sets it and is treated as row 0.
  std::uint32_t* out_of_range;
  std::uint64_t limit;
  // If this flag is not null and an earlier kernel has set it, nothing is added.
  const std::uint32_t* failed_check;

  TRIARCH_ON_DEVICE bool is_refused() const { return failed_check && *failed_check; }

  // Checks the rows' range, separately from Index::load so that other loads can be issued first.
  template <unsigned N>
  TRIARCH_ON_DEVICE void check(std::size_t (&rows)[N]) const {
    if (!out_of_range) return;
    TRIARCH_UNROLL
    for (std::size_t& row : rows) {
      if (row >= limit) row = 0, *out_of_range = 1;
    }
  }

  // Loads the N numbers at `first`, `first + step` and so on. From `end` on it gives -0, which
  // changes no sum.
  template <unsigned N>
  TRIARCH_ON_DEVICE void load_values(std::size_t first, std::size_t step, std::size_t end,
                                     Summed<T> (&to)[N]) const {
    const auto fill = [&](const auto& value_at) {
      TRIARCH_UNROLL
      for (unsigned j = 0; j < N; ++j) {
        to[j] = first + j * step < end ? value_at(first + j * step) : -Summed<T>{0};
      }
    };
    if (values) return fill([&](std::size_t at) { return read_once(values + at); });
    fill([&](std::size_t at) { return at % 2 ? odd : even; });
  }
};

// Returns whether a wave's lanes often have the same row, judged by the first lane's row. If they
// do not, finding peers costs more than it saves. All lanes must call it.
template <class Thread>
TRIARCH_ON_DEVICE bool rows_repeat(const Thread& thread, std::size_t row, unsigned lanes_per_row) {
  const auto mine = static_cast<std::uint32_t>(row);
  const bool is_same = mine == thread.wave_broadcast(mine);
  return detail::wave_lanes::count(thread.wave_ballot(is_same)) >
         policy::ScatterAdd::most_peers_ignored * lanes_per_row;
}

}  // namespace triarch::impl
