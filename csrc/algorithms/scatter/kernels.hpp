// The kernels of scatter_add, for CUDA, HIP and SYCL at any number of lanes.
#pragma once

#include "algorithms/scatter/jobs.hpp"

#include <triarch/wave.hpp>

namespace triarch::impl {

constexpr unsigned scatter_block = 256;

// The array that is added to.
template <class T>
struct Sums {
  T* start;
  bool coarse_grained;  // so that AMD's faster atomics are right in it

  TRIARCH_ON_DEVICE void add(std::size_t at, T value) const {
#if defined(__HIP_DEVICE_COMPILE__)
    if (coarse_grained) return detail::atomic_add_coarse_grained(start + at, value);
#endif
    wave::atomic_add(start + at, value);
  }
};

struct CheckIndex {
  static constexpr unsigned depth = 8;
  Index index;
  std::uint64_t limit;
  int* out_of_range;

  std::size_t groups() const { return blocks_for(index.count, scatter_block * depth); }

  template <class Thread>
  TRIARCH_ON_DEVICE void operator()(const Thread& thread) const {
    const std::size_t first = thread.group * (scatter_block * depth) + thread.id;
    std::size_t rows[depth];
    index.load(first, scatter_block, rows);
    bool bad = false;
    TRIARCH_UNROLL
    for (unsigned j = 0; j < depth; ++j) bad |= rows[j] >= limit;
    if (bad) *out_of_range = 1;
  }
};

// For short rows. Each wave works alone. Peers are found with a lane for each row, but memory is
// fastest with a lane for each number, so the rows pass through local memory on their way in and
// out. A lane takes a few neighbouring rows and first sums those of one target itself, which spares
// the wave most of its shuffles.
template <class T, unsigned Width>
struct AddRows {
  static constexpr unsigned depth = Width <= 4 ? 3 : 1;  // odd, so that lanes use different banks
  static constexpr unsigned tile = scatter_block * depth;
  Sums<T> out;
  Index index;
  const T* values;

  std::size_t groups() const { return blocks_for(index.count, tile); }
  std::size_t local_bytes() const { return tile * (sizeof(std::size_t) + Width * sizeof(T)); }

  template <class Thread>
  TRIARCH_ON_DEVICE void operator()(const Thread& thread) const {
    const unsigned lane = wave::lane(), lanes = wave::size(), start = (thread.id - lane) * depth;
    auto* const local = static_cast<std::size_t*>(thread.local);
    std::size_t* const targets = local + start;
    T* const staged = reinterpret_cast<T*>(local + tile) + start * Width;
    const std::size_t first = thread.group * tile + start;
    if (first >= index.count) return;

    // Past the end, the last row gets zeros.
    std::size_t rows[depth];
    T sums[depth][Width];
    index.load(first + lane * depth, 1, rows);
    const std::size_t left = index.count - first;
    const unsigned numbers = (left < tile ? static_cast<unsigned>(left) : tile) * Width;
    const T* const from = values + first * Width;
    TRIARCH_UNROLL
    for (unsigned j = 0; j < depth * Width; ++j) {
      const unsigned at = lane + j * lanes;
      sums[j / Width][j % Width] = at < numbers ? read_once(from + at) : -T{0};
    }
    TRIARCH_UNROLL
    for (unsigned j = 0; j < depth * Width; ++j)
      staged[lane + j * lanes] = sums[j / Width][j % Width];
    thread.wave_barrier();
    TRIARCH_UNROLL
    for (unsigned j = 0; j < depth * Width; ++j)
      sums[j / Width][j % Width] = staged[lane * depth * Width + j];
    thread.wave_barrier();

    // The sums that remain are put side by side, in their rows' given order.
    bool remains[depth];
    unsigned slot = 0, total = 0;
    TRIARCH_UNROLL
    for (unsigned j = 0; j < depth; ++j) {
      remains[j] = combine(rows, sums, j);
      const auto votes = thread.wave_ballot(remains[j]);
      total += detail::wave_lanes::count(votes);
      slot += detail::wave_lanes::count(votes & ((decltype(votes){1} << lane) - 1));
    }
    TRIARCH_UNROLL
    for (unsigned j = 0; j < depth; ++j) {
      if (!remains[j]) continue;
      TRIARCH_UNROLL
      for (unsigned c = 0; c < Width; ++c) staged[slot * Width + c] = sums[j][c];
      targets[slot++] = rows[j];
    }
    thread.wave_barrier();
    for (unsigned at = lane; at < total * Width; at += lanes) {
      out.add(targets[at / Width] * Width + at % Width, staged[at]);
    }
  }

  // Hands sum j to the lane's next one, or to its leader in the wave. True if it stays here.
  TRIARCH_ON_DEVICE bool combine(const std::size_t (&rows)[depth], T (&sums)[depth][Width],
                                 unsigned j) const {
    const unsigned next = (j + 1) % depth;
    if (next && rows[j] == rows[next]) {
      TRIARCH_UNROLL
      for (unsigned c = 0; c < Width; ++c) sums[next][c] += sums[j][c];
      return false;
    }
    // The match instruction and the ballots both take longer for 64 bits.
    const wave::peers same =
        index.rows >> 32 ? wave::peers(rows[j]) : wave::peers(static_cast<unsigned>(rows[j]));
    same.reduce(sums[j]);
    return same.is_leader();
  }
};

// For long rows, of which few fit a wave. A thread takes one component of several neighbouring
// contributions, and sums while they go to the same row.
template <class T>
struct AddComponents {
  static constexpr unsigned depth = 8;
  Sums<T> out;
  Index index;
  const T* values;
  std::size_t width;

  std::size_t stretches() const { return blocks_for(index.count, depth); }

  TRIARCH_ON_DEVICE void operator()(std::size_t stretch, std::size_t component) const {
    const std::size_t first = stretch * depth;
    std::size_t rows[depth];
    T value[depth];
    index.load(first, 1, rows);
    TRIARCH_UNROLL
    for (unsigned j = 0; j < depth; ++j) {
      value[j] = first + j < index.count ? values[(first + j) * width + component] : -T{0};
    }
    TRIARCH_UNROLL
    for (unsigned j = 0; j + 1 < depth; ++j) {
      if (rows[j] == rows[j + 1]) {
        value[j + 1] += value[j];
      } else {
        out.add(rows[j] * width + component, value[j]);
      }
    }
    const std::size_t last = rows[depth - 1] * width + component;
    const wave::peers same(last);
    same.reduce(value[depth - 1]);
    if (same.is_leader()) out.add(last, value[depth - 1]);
  }
};

// For an output so small that all would fight over it. Each group adds into copies in its local
// memory; with a copy for each lane, the lanes of a wave never meet.
template <class T>
struct AddPrivately {
  static constexpr unsigned depth = 8;
  static constexpr std::size_t most_numbers = (32 << 10) / sizeof(T);
  Sums<T> out;
  Index index;
  const T* values;
  unsigned width;   // at most scatter_block
  unsigned copies;  // a power of two
  std::size_t group_count;

  std::size_t groups() const { return group_count; }
  std::size_t local_bytes() const { return index.rows * width * copies * sizeof(T); }

  template <class Thread>
  TRIARCH_ON_DEVICE void operator()(const Thread& thread) const {
    T* const bins = static_cast<T*>(thread.local);
    const auto numbers = static_cast<unsigned>(index.rows) * width;
    for (unsigned b = thread.id; b < numbers * copies; b += scatter_block) bins[b] = 0;
    thread.barrier();

    const unsigned at_once = scatter_block / width, component = thread.id % width;
    T* const mine = bins + component * copies + (thread.id & (copies - 1));
    const std::size_t share = std::size_t{at_once} * depth;
    for (std::size_t first = thread.group * share + thread.id / width;
         first < index.count && thread.id < at_once * width; first += group_count * share) {
      std::size_t rows[depth];
      T value[depth];
      index.load(first, at_once, rows);
      TRIARCH_UNROLL
      for (unsigned j = 0; j < depth; ++j) {
        const std::size_t i = first + j * at_once;
        value[j] = i < index.count ? read_once(values + i * width + component) : T{0};
      }
      TRIARCH_UNROLL
      for (unsigned j = 0; j < depth; ++j) {
        const unsigned bin = static_cast<unsigned>(rows[j]) * width * copies;
        if (copies < 8) {
          const wave::peers same(bin + component * copies + (thread.id & (copies - 1)));
          same.reduce(value[j]);
          if (!same.is_leader()) continue;
        }
        wave::atomic_add(mine + bin, value[j]);
      }
    }
    thread.barrier();

    for (unsigned n = thread.id; n < numbers; n += scatter_block) {
      T sum = 0;
      for (unsigned c = 0; c < copies; ++c) sum += bins[n * copies + ((n + c) & (copies - 1))];
      if (sum != 0) out.add(n, sum);
    }
  }
};

// Picks the method from the shapes alone, so it needs no word with the device.
template <class Executor, class T>
void scatter(Executor& executor, T* sums, const Index& index, const T* values, std::size_t width) {
  const Sums<T> out{sums, executor.is_coarse_grained(sums)};
  const auto start = [&](const auto& kernel) {
    executor.template launch<scatter_block>(kernel.groups(), kernel.local_bytes(), kernel);
  };
  using Private = AddPrivately<T>;
  const std::size_t numbers = index.rows * width;
  if (numbers <= Private::most_numbers && width <= scatter_block &&
      index.count / 256 >= index.rows) {
    unsigned copies = 32;
    while (numbers * copies > Private::most_numbers) copies /= 2;
    // Few enough that clearing and adding up the copies is a small part of each group's work.
    const std::size_t groups = std::clamp<std::size_t>(
        index.count * width / std::max<std::size_t>(4 * numbers * copies, 2048), 1,
        4 * executor.processors());
    return start(Private{out, index, values, static_cast<unsigned>(width), copies, groups});
  }
  switch (width) {
    case 1: return start(AddRows<T, 1>{out, index, values});
    case 2: return start(AddRows<T, 2>{out, index, values});
    case 3: return start(AddRows<T, 3>{out, index, values});
    case 4: return start(AddRows<T, 4>{out, index, values});
    case 6: return start(AddRows<T, 6>{out, index, values});
    case 9: return start(AddRows<T, 9>{out, index, values});
    default:
      const AddComponents<T> kernel{out, index, values, width};
      executor.for_each_component(kernel.stretches(), width, kernel);
  }
}

}  // namespace triarch::impl
