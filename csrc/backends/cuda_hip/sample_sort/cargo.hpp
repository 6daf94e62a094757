// What travels with the keys: arrays that a sort copies aside in a partial order, and takes back in
// the final one.
#pragma once

#include "backends/cuda_hip/move_records.hpp"
#include "backends/cuda_hip/sample_sort/block.hpp"

namespace triarch::impl {

struct Column {
  Byte* home;
  std::size_t stride;  // at home; the copy has no gaps
  Byte* copy;
  unsigned size, unit_size;

  // Sets the copy's items from `start` on to the home's at position(0), position(1) and so on.
  template <class Position>
  __device__ void stage(unsigned start, unsigned count, const Position& position) const {
    Byte* const to = copy + std::size_t{start} * size;
    move(
        count, [&](unsigned r) { return to + r * size; },
        [&](unsigned r) { return home + position(r) * stride; });
  }

  // Sets the home's item at position(r) to the copy's at slot(r).
  template <class Position, class Slot>
  __device__ void take_back(unsigned count, const Position& position, const Slot& slot) const {
    move(
        count, [&](unsigned r) { return home + position(r) * stride; },
        [&](unsigned r) { return copy + std::size_t{slot(r)} * size; });
  }

 private:
  template <class To, class From>
  __device__ void move(unsigned count, const To& to, const From& from) const {
    const auto in = [&](auto unit) {
      using Unit = decltype(unit);
      move_records<Unit>(
          count, size / unsigned{sizeof(Unit)}, thread_id(), block_size(),
          [&](unsigned r) { return reinterpret_cast<Unit*>(to(r)); },
          [&](unsigned r) { return reinterpret_cast<const Unit*>(from(r)); });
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

  void add(const Records& records) {
    column[count++] = {records.start, records.stride, nullptr, static_cast<unsigned>(records.size),
                       static_cast<unsigned>(records.unit_size())};
  }
};

}  // namespace triarch::impl
