// A group's cache of the rows that many contributions go to.
//
// Atomics on one cache line run one after another, so a few hot rows would set the time of a whole
// call. A group finds them in a sample of its contributions, sums them in local memory, and adds
// those sums at its end. A slot holds a line: one row, or some neighbouring short ones.
#pragma once

#include "algorithms/scatter/operands.hpp"

namespace triarch::impl {

template <unsigned Width>
struct SlotsFor {
  static constexpr unsigned width = Width, rows_in_slot = policy::HotRows::rows_in_slot(Width);
  static constexpr unsigned slots = policy::HotRows::rows(Width) / rows_in_slot;
  static constexpr bool lanes_share_rows = true;
};

struct SlotsOfAnyWidth {
  unsigned width, slots;  // `slots` is a power of two, or 0 for no cache
  static constexpr unsigned rows_in_slot = 1;
  static constexpr bool lanes_share_rows = false;

  static SlotsOfAnyWidth of(std::size_t width, std::size_t number_bytes) {
    using Policy = policy::HotRows;
    const std::size_t row_bytes = width * number_bytes;
    unsigned slots = Policy::most_rows;
    while (slots > Policy::least_rows && slots * row_bytes > Policy::bytes) slots /= 2;
    return {static_cast<unsigned>(width), slots * row_bytes > Policy::most_bytes ? 0 : slots};
  }
};

template <class T, class Slots>
class HotRows {
 public:
  TRIARCH_INLINE static std::size_t local_bytes(const Slots& shape) {
    return shape.slots * (shape.rows_in_slot * shape.width * sizeof(T) + 4) + 4;
  }

  // Returns whether a line's number and a sample's number fit 32 bits together, as `admit` needs.
  static bool can_name(std::size_t rows) { return rows / Slots::rows_in_slot < none / samples; }

  TRIARCH_ON_DEVICE HotRows(const Slots& shape, void* local, std::size_t group)
      : shape_(shape),
        sums_(static_cast<T*>(local)),
        owners_(reinterpret_cast<std::uint32_t*>(sums_ + shape.slots * numbers_in_slot())),
        multiplier_((2 * static_cast<std::uint32_t>(group) + 1) * 0x9e3779b1) {}

  // Gives the slots to the hot lines, and returns false if there are none. A line gets its slot
  // when two successive samples for that slot name it and come from different parts of the index.
  // That seldom happens to a cold line, or to one run of equal indices. Each thread samples all
  // parts at its own `offset`. `candidates` is scratch memory with a word for each slot.
  template <class Thread>
  TRIARCH_ON_DEVICE bool admit(const Thread& thread, const Index& index, std::size_t offset,
                               std::uint32_t* candidates) const {
    const unsigned slots = shape_.slots;
    const std::size_t part_size = index.count / samples, first = offset % part_size;
    std::size_t rows[samples];
    TRIARCH_UNROLL
    for (unsigned part = 0; part < samples; ++part) rows[part] = index[first + part * part_size];
    std::uint32_t* const any = owners_ + slots;
    for (unsigned s = thread.id; s < slots; s += scatter_block) owners_[s] = candidates[s] = none;
    for (unsigned n = thread.id; n < slots * numbers_in_slot(); n += scatter_block) sums_[n] = 0;
    if (thread.id == 0) *any = 0;
    thread.barrier();
    TRIARCH_UNROLL
    for (unsigned part = 0; part < samples; ++part) {
      const auto line = static_cast<std::uint32_t>(rows[part] / Slots::rows_in_slot);
      const std::uint32_t slot = slot_of(line), visit = line * samples + part;
      const std::uint32_t last = detail::atomic_swap(candidates + slot, visit);
      if (last / samples != line || last == visit) continue;
      detail::atomic_swap(owners_ + slot, line);
      detail::atomic_swap(any, 1u);
    }
    thread.barrier();
    return *any;
  }

  // Adds to a cached row. Returns false, with nothing added, if the row is not in the cache.
  TRIARCH_ON_DEVICE bool add(std::size_t row, unsigned component, T value) const {
    const auto line = static_cast<std::uint32_t>(row / Slots::rows_in_slot);
    const unsigned slot = slot_of(line);
    if (owners_[slot] != line) return false;
    const unsigned in_slot = row % Slots::rows_in_slot * shape_.width + component;
    const unsigned at = slot * numbers_in_slot() + in_slot;
    if constexpr (std::is_floating_point_v<T> && Slots::lanes_share_rows) {
      // Local atomics on floats are retry loops, so lanes with the same target add as one.
      const wave::peers same(at);
      same.reduce(value);
      if (!same.is_leader()) return true;
    }
    wave::atomic_add(sums_ + at, value);
    return true;
  }

  template <class Thread, class Output>
  TRIARCH_ON_DEVICE void flush(const Thread& thread, const Output& out) const {
    const unsigned numbers = numbers_in_slot();
    thread.barrier();
    for (unsigned n = thread.id; n < shape_.slots * numbers; n += scatter_block) {
      if (sums_[n] != 0)
        out.add(std::size_t{owners_[n / numbers]} * numbers + n % numbers, sums_[n]);
    }
  }

 private:
  static constexpr unsigned samples = policy::HotRows::samples_per_thread;
  static constexpr std::uint32_t none = ~0u;

  TRIARCH_ON_DEVICE unsigned numbers_in_slot() const { return Slots::rows_in_slot * shape_.width; }

  // Returns a line's slot. Neighbouring lines get different slots, and the other collisions differ
  // from group to group.
  TRIARCH_ON_DEVICE unsigned slot_of(std::uint32_t line) const {
    const std::uint32_t last = shape_.slots - 1;
    return (line + ((line & ~last) * multiplier_ >> 20)) & last;
  }

  Slots shape_;
  T* sums_;
  std::uint32_t* owners_;
  std::uint32_t multiplier_;
};

}  // namespace triarch::impl
