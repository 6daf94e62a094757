// What travels with the keys: arrays that a sort copies aside in a partial order, and takes back in
// the final one.
#pragma once

#include "backends/cuda_hip/move_records.hpp"
#include "backends/cuda_hip/sample_sort/block.hpp"

namespace triarch::impl {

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

  Items home, copy;  // the copy has no gaps
  unsigned unit_size;

  TRIARCH_INLINE unsigned size() const { return copy.stride; }

  // Sets the copy's items from `start` on to the home's at position(0), position(1) and so on.
  template <class Position>
  __device__ void stage(unsigned start, unsigned count, const Position& position) const {
    move(count, copy, [&](unsigned r) { return start + r; }, home, position);
  }

  // Sets the home's item at position(r) to the copy's at slot(r).
  template <class Position, class Slot>
  __device__ void take_back(unsigned count, const Position& position, const Slot& slot) const {
    move(count, home, position, copy, slot);
  }

 private:
  template <class Target, class Source>
  __device__ void move(unsigned count, Items to, const Target& target, Items from,
                       const Source& source) const {
    const auto in = [&](auto unit) {
      using Unit = decltype(unit);
      move_records<Unit>(
          count, size() / unsigned{sizeof(Unit)}, thread_id(), block_size(),
          [&](unsigned r, unsigned u) -> Unit& { return to.at<Unit>(target(r), u); },
          [&](unsigned r, unsigned u) { return from.at<Unit>(source(r), u); });
    };
    switch (unit_size) {
      case 4: return in(std::uint32_t{});
      case 8: return in(std::uint64_t{});
      case 16: return in(Bytes16{});
      case 2: return in(std::uint16_t{});
      default: return in(std::uint8_t{});
    }
  }
};

struct Cargo {
  Column column[max_keys];
  int count;
  // If it has a start, the items' first positions go here, and the columns stay aside.
  Positions order;

  // A longer item fills its cache lines alone, and is better moved once its place is known.
  static bool can_hold(const Records& records) {
    const auto stride = static_cast<std::ptrdiff_t>(records.stride);
    return records.size <= 128 && stride == static_cast<int>(stride);
  }

  void add(const Records& records) {
    column[count++] = {{records.start, static_cast<int>(records.stride)},
                       {nullptr, static_cast<int>(records.size)},
                       static_cast<unsigned>(records.unit_size())};
  }
};

}  // namespace triarch::impl
