// Packs the significant bits of the keys into as few radix-sortable digits as will hold them.
//
// Keys are combined in mixed radix, by multiplying with the number of values in the less
// significant ones, which wastes no fraction of a bit: 12 materials and 41 binades of float
// energies take 32 bits, not 33, and so four radix passes, not five.
#pragma once

#include "algorithms/sort/keys.hpp"

#include <vector>

namespace triarch::impl {

// One key's part of a digit: ((code - least) >> shift & mask) * weight.
struct Term {
  EncodedKey least;
  EncodedKey mask;
  EncodedKey weight;  // 0 if the key has no part in this digit
  int shift;

  TRIARCH_INLINE EncodedKey of(EncodedKey code) const {
    return ((code - least) >> shift & mask) * weight;
  }
};

struct Digit {
  Term term[max_keys];
  EncodedKey values;  // the digit is less than this
  int bits;
};

// Returns digits of at most `budget` (1 to 63) bits, least significant first. Stable sorts by each
// in turn order the items by their keys. There are no digits if all keys are equal.
inline std::vector<Digit> plan_digits(const Ranges& ranges, int key_count, int budget) {
  std::vector<Digit> digits;
  Digit digit{{}, 1, 0};
  const auto close = [&] {
    digit.bits = bit_width(digit.values - 1);
    if (digit.bits) digits.push_back(digit);
    digit = {{}, 1, 0};
  };
  for (int k = key_count - 1; k >= 0; --k) {
    const Range& range = ranges.of[k];
    if (range.least == range.greatest) continue;
    int shift = __builtin_ctzll(range.varying);
    for (EncodedKey top = (range.greatest - range.least) >> shift;; close()) {
      const EncodedKey room = (EncodedKey{1} << budget) / digit.values;
      if (top < room) {
        digit.term[k] = {range.least, ~EncodedKey{0}, digit.values, shift};
        digit.values *= top + 1;
        break;
      }
      const int taken = bit_width(room) - 1;
      digit.term[k] = {range.least, (EncodedKey{1} << taken) - 1, digit.values, shift};
      digit.values <<= taken;
      top >>= taken;
      shift += taken;
    }
  }
  close();
  return digits;
}

// Computes one digit for each of N items. Returns whether all their keys are within `ranges`; if
// not, the digits mean nothing.
template <class Item, int N>
TRIARCH_INLINE bool load_digits(const Keys& keys, const Ranges& ranges, const Digit& digit,
                                const Item (&items)[N], EncodedKey (&digits)[N]) {
  bool within = true;
  TRIARCH_UNROLL
  for (int i = 0; i < N; ++i) digits[i] = 0;
  TRIARCH_UNROLL
  for (int k = 0; k < max_keys; ++k) {
    if (k >= keys.count) break;
    EncodedKey codes[N];
    load_codes(keys.key[k], items, codes);
    TRIARCH_UNROLL
    for (int i = 0; i < N; ++i) {
      within &= codes[i] >= ranges.of[k].least && codes[i] <= ranges.of[k].greatest;
      digits[i] += digit.term[k].of(codes[i]);
    }
  }
  return within;
}

}  // namespace triarch::impl
