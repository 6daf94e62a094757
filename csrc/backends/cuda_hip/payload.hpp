// The payload is what a sort moves. Each of its columns is an array that goes from a source to a
// target, by way of a copy in scratch memory.
#pragma once

#include "backends/cuda_hip/block.hpp"
#include "backends/cuda_hip/move_records.hpp"

namespace triarch::impl {

constexpr unsigned cache_line = 128;

// Returns the start of the first whole cache line in a kernel's dynamic shared memory.
__device__ inline Bytes16* shared_memory_on_a_line() {
  extern __shared__ Bytes16 local_memory[];
  const auto address = static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(local_memory));
  return local_memory + (0 - address) % cache_line / 16;
}

struct Route {
  unsigned position, item;
};

struct Column {
  // Positions and strides have 32 bits, so that one instruction finds an address.
  struct Items {
    Byte* start;
    int stride;

    template <class Unit>
    __device__ Unit& at(int item, unsigned unit) const {
      return *reinterpret_cast<Unit*>(item_address(start + unit * sizeof(Unit), item, stride));
    }
  };

  Items source, target, copy;  // the copy has no gaps
  unsigned size, unit_size;    // of an item, and of the pieces in which it is moved

  // Sets the copy's items from `start` on to the source's at position(0), position(1) and so on.
  template <class Position>
  __device__ void copy_aside(unsigned start, unsigned count, const Position& position) const {
    move(count, copy, [&](unsigned r) { return start + r; }, source, position);
  }

  // Copies items aside at their own positions. If they have no gaps, they go as one run of bytes.
  __device__ void copy_aside(unsigned start, unsigned count) const {
    const Byte* const from = &source.at<Byte>(start, 0);
    const auto either = reinterpret_cast<std::uintptr_t>(from) | std::size_t{start} * size;
    if (source.stride != copy.stride || (either | count * size) % 16) {
      return copy_aside(start, count, [&](unsigned r) { return start + r; });
    }
    auto* const to = &copy.at<Bytes16>(start, 0);
    move_records<Bytes16, policy::PackKeys::vectors_per_thread>(
        count * size / 16, 1, thread_id(), block_size(),
        [&](unsigned r, unsigned) -> Bytes16& { return to[r]; },
        [&](unsigned r, unsigned) { return reinterpret_cast<const Bytes16*>(from)[r]; });
  }

  // Sets the target's item at position(r) to the copy's at slot(r).
  template <class Position, class Slot>
  __device__ void take_back(unsigned count, const Position& position, const Slot& slot) const {
    move(count, target, position, copy, slot);
  }

  // Returns the shared memory that `load_tile` needs. It copies fastest if that is cache-line
  // aligned.
  TRIARCH_INLINE unsigned tile_bytes(unsigned count) const { return count * size + cache_line; }

  // Returns a tile's offset in that memory, which is its offset from a cache line in the array.
  TRIARCH_INLINE unsigned tile_offset(const Items& from, unsigned start) const {
    const auto address = reinterpret_cast<std::uintptr_t>(from.start) + std::size_t{start} * size;
    return from.stride == static_cast<int>(size) ? address % cache_line : 0;
  }

  // Starts to copy items into shared memory, without gaps. `finish_loading_tiles` completes that.
  __device__ void load_tile(const Items& from, unsigned start, unsigned count,
                            Bytes16* memory) const {
    const unsigned thread = thread_id(), threads = block_size();
    Byte* const tile = reinterpret_cast<Byte*>(memory) + tile_offset(from, start);
    if (from.stride != static_cast<int>(size)) {
      return in_units([&](auto unit) {
        using Unit = decltype(unit);
        const unsigned units = size / unsigned{sizeof(Unit)};
        _Pragma("unroll 4") for (unsigned u = thread; u < count * units; u += threads) {
          reinterpret_cast<Unit*>(tile)[u] = from.at<Unit>(start + u / units, u % units);
        }
      });
    }
    const Byte* const first = &from.at<Byte>(start, 0);
    const unsigned offset = tile_offset(from, start), bytes = count * size;
    const unsigned head = min(bytes, (0 - offset) % 16), tail = bytes - (bytes - head) % 16;
    // Each wave starts on a cache line, so the first threads may start before the tile.
    unsigned at = 16 * thread - offset;
    if (16 * thread < offset) at += 16 * threads;
    _Pragma("unroll 4") for (; at < tail; at += 16 * threads) {
      start_copy_to_shared(reinterpret_cast<Bytes16*>(tile + at),
                           reinterpret_cast<const Bytes16*>(first + at));
    }
    if (thread < head) tile[thread] = first[thread];
    if (thread < bytes - tail) tile[tail + thread] = first[tail + thread];
  }

  // Prefetches items that lie without gaps, so that they reach the cache during other work.
  __device__ void prefetch_tile(const Items& from, unsigned start, unsigned count) const {
    if (from.stride != static_cast<int>(size)) return;
    for (unsigned at = thread_id() * cache_line; at < count * size;
         at += block_size() * cache_line) {
      prefetch(&from.at<Byte>(start, at));
    }
  }

  __device__ static void finish_loading_tiles() {
    finish_copies_to_shared();
    __syncthreads();
  }

  // Writes a tile out. For each r, `route(r)` gives a position in `to` and the tile's item for it.
  template <class Routes>
  __device__ void store_tile(const Items& to, unsigned count, const Byte* tile,
                             const Routes& route) const {
    in_units([&](auto unit) {
      using Unit = decltype(unit);
      const unsigned units = size / unsigned{sizeof(Unit)};
      const unsigned rows = block_size() / units, row = thread_id() / units;
      const unsigned u = thread_id() - row * units;
      if (row >= rows) return;
      const Byte* const own_units = tile + u * sizeof(Unit);
      Byte* const first = to.start + u * sizeof(Unit);
      const unsigned item_size = size;
      const int stride = to.stride;
      unsigned r = row;
      const auto store_in_batches = [&](auto constant) {
        constexpr unsigned batch = decltype(constant)::value;
        _Pragma("unroll 1") for (; r + (batch - 1) * rows < count; r += batch * rows) {
          Route found[batch];
          Unit value[batch];
          TRIARCH_UNROLL
          for (unsigned i = 0; i < batch; ++i) found[i] = route(r + i * rows);
          TRIARCH_UNROLL
          for (unsigned i = 0; i < batch; ++i) {
            value[i] = *reinterpret_cast<const Unit*>(own_units + found[i].item * item_size);
          }
          TRIARCH_UNROLL
          for (unsigned i = 0; i < batch; ++i) {
            *reinterpret_cast<Unit*>(item_address(first, found[i].position, stride)) = value[i];
          }
        }
      };
      store_in_batches(std::integral_constant<unsigned, units_in_flight<Unit>>());
      store_in_batches(std::integral_constant<unsigned, 1>());
    });
  }

 private:
  template <class F>
  __device__ void in_units(const F& f) const {
    switch (unit_size) {
      case 4: return f(std::uint32_t{});
      case 8: return f(std::uint64_t{});
      case 16: return f(Bytes16{});
      case 2: return f(std::uint16_t{});
      default: return f(std::uint8_t{});
    }
  }

  template <class Target, class Source>
  __device__ void move(unsigned count, Items to, const Target& to_position, Items from,
                       const Source& from_position) const {
    in_units([&](auto unit) {
      using Unit = decltype(unit);
      move_records<Unit>(
          count, size / unsigned{sizeof(Unit)}, thread_id(), block_size(),
          [&](unsigned r, unsigned u) -> Unit& { return to.at<Unit>(to_position(r), u); },
          [&](unsigned r, unsigned u) { return from.at<Unit>(from_position(r), u); });
    });
  }
};

struct Payload {
  // An argsort may move each of its keys, and their positions.
  Column column[max_keys + 1];
  int count;

  static constexpr std::size_t most_items = INT32_MAX;

  static bool can_hold(const Records& records) {
    const auto stride = static_cast<std::ptrdiff_t>(records.stride);
    return records.size <= INT32_MAX && stride == static_cast<int>(stride);
  }

  void add(const Records& from, const Records& to) {
    const auto size = static_cast<unsigned>(from.size);
    column[count++] = {{from.start, static_cast<int>(from.stride)},
                       {to.start, static_cast<int>(to.stride)},
                       {nullptr, static_cast<int>(size)},
                       size,
                       static_cast<unsigned>(std::min(from.unit_size(), to.unit_size()))};
  }

  unsigned item_bytes() const {
    unsigned bytes = 0;
    for (int c = 0; c < count; ++c) bytes += column[c].size;
    return bytes;
  }
};

}  // namespace triarch::impl
