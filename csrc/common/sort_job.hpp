// A checked call of triarch_sort_records, and the steps that every backend takes with it.
#pragma once

#include "common/digits.hpp"

namespace triarch::impl {

struct SortJob {
  Byte* records;
  std::size_t count;  // at least 2
  std::size_t record_size;
  Keys keys;
  bool hinted;  // every key has a range in `hints`
  Ranges hints;

  std::size_t bytes() const { return count * record_size; }
  int index_bits() const { return bit_width(count - 1); }

  // The widest power of two, up to 16 bytes, in which every record can be moved.
  std::size_t unit_size() const {
    const std::uintptr_t bits = reinterpret_cast<std::uintptr_t>(records) | record_size | 16;
    return bits & (~bits + 1);
  }
};

// Sorts by the hinted ranges if they hold, and by the measured ones otherwise.
// `sort(ranges, digits)` returns false, with the records untouched, if a key is out of range.
template <class Measure, class Sort>
void sort_by_ranges(const SortJob& job, int digit_bits, const Measure& measure, const Sort& sort) {
  if (job.hinted) {
    const std::vector<Digit> digits = plan_digits(job.hints, job.keys.count, digit_bits);
    if (!digits.empty() && sort(job.hints, digits)) return;
  }
  const Ranges ranges = measure();
  const std::vector<Digit> digits = plan_digits(ranges, job.keys.count, digit_bits);
  if (!digits.empty()) sort(ranges, digits);
}

inline Ranges merged(const Ranges* parts, std::size_t count, int key_count) {
  Ranges all = parts[0];
  for (std::size_t part = 1; part < count; ++part) {
    for (int k = 0; k < key_count; ++k) all.of[k].merge(parts[part].of[k]);
  }
  return all;
}

struct alignas(16) Bytes16 {
  std::uint64_t half[2];
};

// Calls f with a value of the type in which the job's records can be moved.
template <class F>
auto with_unit(const SortJob& job, const F& f) {
  switch (job.unit_size()) {
    case 16: return f(Bytes16{});
    case 8: return f(std::uint64_t{});
    case 4: return f(std::uint32_t{});
    case 2: return f(std::uint16_t{});
    default: return f(std::uint8_t{});
  }
}

}  // namespace triarch::impl
