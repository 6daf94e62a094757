// A group's cache of the rows that many contributions go to.
//
// Atomics on one cache line run one after another, so a few hot rows would set the time of a whole
// call. A group finds them in a sample of its contributions, sums them in local memory, and adds
// those sums at its end. A slot holds a band of neighbouring rows, as they share cache lines.
#pragma once

#include "algorithms/scatter/operands.hpp"

namespace triarch::impl {

template <class T, unsigned Width>
class HotRows {
 public:
  static constexpr unsigned samples = 8;  // of each thread
  static constexpr unsigned band = Width <= 2 ? 8 : Width <= 4 ? 4 : 2;
  static constexpr unsigned slots = (Width == 1 ? 2048 : Width == 2 ? 1024 : 512) / band;
  static constexpr unsigned numbers = band * Width;  // of a slot
  static constexpr std::size_t local_bytes = slots * (numbers * sizeof(T) + 4) + 4;

  TRIARCH_ON_DEVICE HotRows(void* local, std::size_t group)
      : sums_(static_cast<T*>(local)),
        owners_(reinterpret_cast<std::uint32_t*>(sums_ + slots * numbers)),
        twist_((2 * static_cast<std::uint32_t>(group) + 1) * 0x9e3779b1) {}

  // A band gets its slot by coming to it twice in a row, from different parts of the index. A cold
  // one seldom does. The `candidates`, a word for each slot, are free again afterwards. False if
  // no band is hot.
  template <class Thread>
  TRIARCH_ON_DEVICE bool admit(const Thread& thread, const std::size_t (&rows)[samples],
                               std::uint32_t* candidates) const {
    std::uint32_t* const any = owners_ + slots;
    for (unsigned s = thread.id; s < slots; s += scatter_block) owners_[s] = candidates[s] = none;
    for (unsigned n = thread.id; n < slots * numbers; n += scatter_block) sums_[n] = 0;
    if (thread.id == 0) *any = 0;
    thread.barrier();
    TRIARCH_UNROLL
    for (unsigned part = 0; part < samples; ++part) {
      const auto its_band = static_cast<std::uint32_t>(rows[part] / band);
      const std::uint32_t slot = slot_of(its_band), visit = its_band * samples + part;
      const std::uint32_t last = detail::atomic_swap(candidates + slot, visit);
      if (last / samples != its_band || last == visit) continue;
      detail::atomic_swap(owners_ + slot, its_band);
      detail::atomic_swap(any, 1u);
    }
    thread.barrier();
    return *any;
  }

  // False if the row is not here.
  TRIARCH_ON_DEVICE bool add(std::size_t row, unsigned component, T value) const {
    const auto its_band = static_cast<std::uint32_t>(row / band);
    const unsigned slot = slot_of(its_band);
    if (owners_[slot] != its_band) return false;
    const unsigned at = slot * numbers + row % band * Width + component;
    if constexpr (std::is_floating_point_v<T>) {
      // Local atomics on floats are loops, in which the lanes of a wave would defeat each other.
      const wave::peers same(at);
      same.reduce(value);
      if (!same.is_leader()) return true;
    }
    wave::atomic_add(sums_ + at, value);
    return true;
  }

  template <class Thread>
  TRIARCH_ON_DEVICE void flush(const Thread& thread, const Sums<T>& out) const {
    thread.barrier();
    for (unsigned n = thread.id; n < slots * numbers; n += scatter_block) {
      if (sums_[n] != 0)
        out.add(std::size_t{owners_[n / numbers]} * numbers + n % numbers, sums_[n]);
    }
  }

  static bool can_name(std::size_t rows) { return rows / band < none / samples; }

 private:
  static constexpr std::uint32_t none = ~0u;

  // Neighbouring bands get different slots. Which others collide differs from group to group.
  TRIARCH_ON_DEVICE unsigned slot_of(std::uint32_t its_band) const {
    return (its_band + (its_band / slots * twist_ >> 20)) % slots;
  }

  T* sums_;
  std::uint32_t* owners_;
  std::uint32_t twist_;
};

}  // namespace triarch::impl
