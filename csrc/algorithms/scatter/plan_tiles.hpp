// The plan for few rows with many contributions each, which reads the values in their given order.
//
// The contributions are cut into tiles, and the plan keeps each tile's own order by row. A chunk of
// that order is summed row by row; where a row goes on into the next chunks, their sums follow. A
// stretch of tiles adds these to its own copy of the output, and the copies are summed at the end.
#pragma once

#include "algorithms/scatter/plan_layout.hpp"

#include <algorithm>

namespace triarch::impl {

struct Tiles {
  static constexpr unsigned chunk = 8, chunks = 256, size = chunk * chunks;
  static constexpr std::uint32_t no_row = 0xffff;  // pads the last tile

  // Returns the number of stretches, or 0 if this kind of plan does not suit. The row limit is set
  // so that a copy of the output fits an H100's shared memory.
  static std::size_t stretches_for(std::size_t rows, std::size_t count) {
    const std::size_t tiles = blocks_for(count, size);
    if (rows > 26000 || count / 256 < rows || tiles * rows > UINT32_MAX) return 0;
    // There are enough stretches to fill a large GPU, if their copies stay small beside the values.
    const std::size_t wanted = std::clamp<std::size_t>(count / (8 * rows), 128, 512);
    return std::min({wanted, tiles, count / (4 * rows)});
  }
};

// Makes an entry of the order: a row in the upper 16 bits, and a position in the tile in the lower.
struct MakeEntries {
  const std::uint32_t* keys;
  std::uint32_t* order;
  std::size_t count;
  std::uint32_t rows;

  TRIARCH_INLINE void operator()(std::size_t i) const {
    order[i] = i < count ? keys[i] % rows << 16 | order[i] % Tiles::size : Tiles::no_row << 16;
  }
};

template <class T>
struct Stretches {
  const std::uint32_t* entries;
  const T* values;
  T* copies;
  std::size_t count, width, tiles, stretches;
  unsigned rows;

  TRIARCH_INLINE std::size_t first_tile(std::size_t stretch) const {
    return stretch * tiles / stretches;
  }
  TRIARCH_INLINE T* copy(std::size_t stretch) const { return copies + stretch * rows * width; }
};

#if !defined(TRIARCH_DEVICE_CPU)

// A group takes `Components` components of one stretch, with a thread for each component of a
// chunk.
template <class T, unsigned Components>
struct SumStretch {
  static constexpr unsigned block = Tiles::chunks * Components, chunk = Tiles::chunk;
  static constexpr std::size_t tile_bytes =
      (Tiles::size * Components + block) * sizeof(T) + Tiles::chunks * sizeof(std::uint32_t);
  struct alignas(16) Chunk {
    std::uint32_t entry[chunk];
  };

  Stretches<T> job;
  bool is_local;  // whether the copy of the output is summed in local memory

  std::size_t local_bytes() const {
    return tile_bytes + (is_local ? job.rows * Components * sizeof(T) : 0);
  }

  template <class Thread>
  TRIARCH_ON_DEVICE void operator()(const Thread& thread) const {
    const std::size_t parts = job.width / Components, stretch = thread.group / parts;
    const unsigned mine = thread.id / Components, lane = thread.id % Components;
    const std::size_t component = thread.group % parts * Components + lane;
    T* const copy = job.copy(stretch) + component;
    if (!is_local) return sum_into(thread, stretch, component, copy, job.width);
    T* const bins = reinterpret_cast<T*>(static_cast<Byte*>(thread.local) + tile_bytes) + lane;
    sum_into(thread, stretch, component, bins, Components);
    thread.barrier();
    for (unsigned row = mine; row < job.rows; row += Tiles::chunks) {
      copy[row * job.width] = bins[row * Components];
    }
  }

 private:
  template <class Thread, class Stride>
  TRIARCH_ON_DEVICE __attribute__((always_inline)) void sum_into(const Thread& thread,
                                                                 std::size_t stretch,
                                                                 std::size_t component, T* bins,
                                                                 Stride stride) const {
    const unsigned mine = thread.id / Components, lane = thread.id % Components;
    T* const staged = static_cast<T*>(thread.local) + lane;
    // `carries` holds what each chunk adds to a row that began before it, and `carried` that row.
    T* const carries = staged + Tiles::size * Components;
    auto* const carried = reinterpret_cast<std::uint32_t*>(carries - lane + block);
    for (unsigned row = mine; row < job.rows; row += Tiles::chunks) bins[row * stride] = -T{0};

    T value[chunk];
    Chunk next;
    std::uint32_t next_before;
    const auto load = [&](std::size_t tile) {
      const std::size_t first = tile * Tiles::size;
      next = reinterpret_cast<const Chunk*>(job.entries + first)[mine];
      next_before = mine ? job.entries[first + mine * chunk - 1] : ~0u;
      TRIARCH_UNROLL
      for (unsigned j = 0; j < chunk; ++j) {
        const std::size_t i = first + mine + j * Tiles::chunks;
        value[j] = i < job.count ? job.values[i * job.width + component] : T{0};
      }
    };
    const std::size_t end = job.first_tile(stretch + 1);
    std::size_t tile = job.first_tile(stretch);
    for (load(tile); tile < end;) {
      TRIARCH_UNROLL
      for (unsigned j = 0; j < chunk; ++j)
        staged[(mine + j * Tiles::chunks) * Components] = value[j];
      const Chunk now = next;
      const std::uint32_t before = next_before >> 16;
      if (++tile < end) load(tile);
      thread.barrier();

      T sum = -T{0}, term[chunk];
      TRIARCH_UNROLL
      for (unsigned j = 0; j < chunk; ++j) term[j] = staged[(now.entry[j] & 0xffff) * Components];
      std::uint32_t row = now.entry[0] >> 16;
      if (!lane) carried[mine] = row == before ? row : Tiles::no_row;
      TRIARCH_UNROLL
      for (unsigned j = 0; j < chunk; ++j) {
        if (now.entry[j] >> 16 != row) {
          if (row == before) {
            carries[mine * Components] = sum;
          } else {
            bins[row * stride] += sum;
          }
          row = now.entry[j] >> 16, sum = -T{0};
        }
        sum += term[j];
      }
      if (row == before) carries[mine * Components] = sum;
      thread.barrier();

      if (row == before || row == Tiles::no_row) continue;
      for (unsigned c = mine + 1; c < Tiles::chunks && carried[c] == row; c += chunk) {
        TRIARCH_UNROLL
        for (unsigned j = 0; j < chunk; ++j) {
          const unsigned later = c + j < Tiles::chunks ? c + j : c;
          const T carry = carries[later * Components];
          term[j] = carried[later] == row && later == c + j ? carry : -T{0};
        }
        TRIARCH_UNROLL
        for (unsigned j = 0; j < chunk; ++j) sum += term[j];
      }
      bins[row * stride] += sum;
    }
  }
};

template <unsigned Components, class Executor, class T>
bool sum_components(Executor& executor, const Stretches<T>& job) {
  SumStretch<T, Components> kernel{job, true};
  kernel.is_local = kernel.local_bytes() <= executor.local_limit();
  if (Components > 1 && (job.width % Components || !kernel.is_local)) return false;
  executor.template launch<Tiles::chunks * Components>(job.stretches * (job.width / Components),
                                                       kernel.local_bytes(), kernel);
  return true;
}

template <class Executor, class T>
void sum_stretches(Executor& executor, const Stretches<T>& job) {
  if constexpr (Executor::large_block >= 3 * Tiles::chunks) {
    if (sum_components<3>(executor, job)) return;
  }
  sum_components<1>(executor, job);
}

#endif

// Sums one number over up to `at_once` copies. The sum is added to `out`, or if that is null,
// replaces the number in the first of those copies.
template <class T>
struct SumCopies {
  static constexpr unsigned at_once = 24;
  T *copies, *out;
  std::size_t count, stride;

  TRIARCH_INLINE void operator()(std::size_t part, std::size_t number) const {
    T* const first = copies + part * at_once * stride + number;
    T term[at_once], sum = -T{0};
    TRIARCH_UNROLL
    for (unsigned j = 0; j < at_once; ++j) {
      term[j] = part * at_once + j < count ? first[j * stride] : -T{0};
    }
    TRIARCH_UNROLL
    for (unsigned j = 0; j < at_once; ++j) sum += term[j];
    out ? out[number] += sum : * first = sum;
  }
};

template <class Executor, class T>
void add_by_tiles(Executor& executor, const Plan& plan, T* out, const T* values,
                  std::size_t width) {
  const std::size_t numbers = plan.rows * width;
  T* const copies = reinterpret_cast<T*>(executor.scratch(plan.stretches * numbers * sizeof(T)));
  sum_stretches(executor,
                Stretches<T>{static_cast<const std::uint32_t*>(plan.order.get()), values, copies,
                             plan.count, width, blocks_for(plan.count, Tiles::size), plan.stretches,
                             static_cast<unsigned>(plan.rows)});
  for (SumCopies<T> sum{copies, nullptr, plan.stretches, numbers}; !sum.out;) {
    const std::size_t parts = blocks_for(sum.count, sum.at_once);
    if (parts == 1) sum.out = out;
    executor.for_each_component(parts, numbers, sum);
    sum.count = parts, sum.stride *= sum.at_once;
  }
}

}  // namespace triarch::impl
