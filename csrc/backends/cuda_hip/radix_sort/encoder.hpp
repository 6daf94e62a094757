// Does what `encode` does for keys of one size, and subtracts the least code. What depends on the
// key's kind is worked out on the host, as a radix sort encodes each key several times.
#pragma once

#include "algorithms/sort/keys.hpp"

#include <type_traits>

namespace triarch::impl {

template <class Bits>
struct Encoder {
  using Word = std::conditional_t<sizeof(Bits) == 8, std::uint64_t, std::uint32_t>;
  Word magnitude, sign, infinity;  // for an integer: all bits, no bits, and all bits
  Word zero, nan, compared;        // the codes of 0 and of NaN, and the bits that count
  bool descending;

  static Encoder of(const Key& key, EncodedKey least) {
    const auto code = [&](Bits bits) { return static_cast<Word>(encode(bits, key) - least); };
    constexpr Word all = static_cast<Bits>(~Bits{0}), top = all - all / 2;
    const auto compared = static_cast<Word>(all & ~key.ignored);
    if (!key.is_real()) return {all, 0, all, code(0), 0, compared, key.descending};
    return {top - 1, top, key.infinity<Bits>(), code(0), code(all), compared, key.descending};
  }

  // Returns the code of a key's bits. Only the result's bits in `compared` mean anything.
  __device__ Word operator()(Word bits) const {
    const Word size = bits & magnitude;
    const Word code = ((bits & sign) != 0) != descending ? zero - size : zero + size;
    return size > infinity ? nan : code;
  }

  // Calls f with this encoder, or for an integer with one that takes a single instruction.
  template <class F>
  __device__ void with_fastest(const F& f) const {
    if (sign) return f(*this);
    const Word direction = descending ? ~Word{0} : 1;
    f([&](Word bits) {
      return sizeof(Word) == 4 ? zero + direction * bits : descending ? zero - bits : zero + bits;
    });
  }
};

}  // namespace triarch::impl
