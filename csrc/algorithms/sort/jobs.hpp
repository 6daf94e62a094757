// The validated arguments of the sorts, and the steps that every backend takes with them.
#pragma once

#include "algorithms/sort/digits.hpp"

namespace triarch::impl {

// The item count, the keys and the range hints, which every kind of sort has.
struct Ordering {
  std::size_t count;  // at least 1, and on a device less than 2^32
  Keys keys;
  enum class Hints { none, unproven, certain } hinted;
  Ranges hints;

  int index_bits() const { return count > 1 ? bit_width(count - 1) : 1; }
};

// An array whose items are put in order.
struct Records {
  Byte* start;
  std::size_t size;           // of one record, in bytes
  std::size_t stride = size;  // in bytes; a negative stride has wrapped around

  TRIARCH_INLINE Byte* at(std::size_t i) const {
    return start + static_cast<std::ptrdiff_t>(i * stride);
  }

  // Returns the widest power of two, up to 16 bytes, in whose units every record can be moved.
  std::size_t unit_size() const {
    const std::uintptr_t bits = reinterpret_cast<std::uintptr_t>(start) | size | stride | 16;
    return bits & (~bits + 1);
  }
};

// An array of 32- or 64-bit positions.
struct Positions {
  void* start;
  bool wide;

  TRIARCH_INLINE void set(std::size_t i, std::uint64_t position) const {
    if (wide) {
      static_cast<std::uint64_t*>(start)[i] = position;
    } else {
      static_cast<std::uint32_t*>(start)[i] = static_cast<std::uint32_t>(position);
    }
  }
};

struct SortJob : Ordering {
  Records records, sorted;  // the same array if the sort is in place

  bool is_in_place() const { return records.start == sorted.start; }
};

struct ArgsortJob : Ordering {
  Positions order;
};

struct PairsJob : Ordering {
  Records key_array, values;  // with keys alone, the values' size is 0

  // Limits the comparison to the lowest `bits` bits of an integer key, whose range is then known.
  void limit_to(int bits) {
    const EncodedKey kept = ~EncodedKey{0} >> (64 - bits);
    keys.key[0].kind = Kind::unsigned_integer;
    keys.key[0].ignored = ~kept;
    hinted = Hints::certain;
    hints.of[0] = {0, kept, kept};
  }
};

// Sorts by the hinted ranges if they hold, and by the measured ones otherwise.
// `sort(ranges, digits, certain)` returns false, with the caller's data untouched, if the ranges
// are not certain and a key is outside them. The result is false if all keys are equal, and `sort`
// has therefore not run.
template <class Measure, class Sort>
bool sort_by_ranges(const Ordering& job, int digit_bits, const Measure& measure, const Sort& sort) {
  if (job.hinted != Ordering::Hints::none) {
    const std::vector<Digit> digits = plan_digits(job.hints, job.keys.count, digit_bits);
    const bool certain = job.hinted == Ordering::Hints::certain;
    if (!digits.empty() && sort(job.hints, digits, certain)) return true;
  }
  const Ranges ranges = measure();
  const std::vector<Digit> digits = plan_digits(ranges, job.keys.count, digit_bits);
  return !digits.empty() && sort(ranges, digits, true);
}

// Writes the identity permutation, which is the order of items whose keys are all equal.
struct KeepOrder {
  Positions order;
  TRIARCH_INLINE void operator()(std::size_t i) const { order.set(i, i); }
};

inline Ranges merged(const Ranges* parts, std::size_t count, int key_count) {
  Ranges all = parts[0];
  for (std::size_t part = 1; part < count; ++part) {
    for (int k = 0; k < key_count; ++k) all.of[k].merge(parts[part].of[k]);
  }
  return all;
}

#if defined(TRIARCH_DEVICE_HIP)
// clang keeps an array of structs on the stack, and one of vectors in registers.
using Bytes16 = std::uint64_t __attribute__((vector_size(16)));
#else
struct alignas(16) Bytes16 {
  std::uint64_t half[2];
};
#endif

// Calls f with a value of the type in which the records can be moved.
template <class F>
auto with_unit(const Records& records, const F& f) {
  switch (records.unit_size()) {
    case 16: return f(Bytes16{});
    case 8: return f(std::uint64_t{});
    case 4: return f(std::uint32_t{});
    case 2: return f(std::uint16_t{});
    default: return f(std::uint8_t{});
  }
}

}  // namespace triarch::impl
