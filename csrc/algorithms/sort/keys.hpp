// Encodes sort keys as unsigned integers ("codes") with the same order, on the host and on devices.
#pragma once

#include "support/basics.hpp"

#include <algorithm>

namespace triarch::impl {

using EncodedKey = std::uint64_t;

constexpr int max_keys = TRIARCH_MAX_KEYS;

// A time is a signed integer whose least value, NumPy's NaT, goes last as NaN does. A bfloat is the
// upper half of a float.
enum class Kind : std::uint8_t { unsigned_integer, signed_integer, time, floating, bfloat };

// Item i's key is at `items + i * stride + offset`: in an array of records, or in one of keys.
struct Key {
  const Byte* items;
  std::size_t stride;  // a negative one has wrapped around
  std::size_t offset;
  EncodedKey ignored;  // bits that take no part in the order
  std::uint8_t size;
  Kind kind;
  bool descending;
  bool aligned;  // whether the key is aligned in every item

  TRIARCH_INLINE bool is_real() const { return kind >= Kind::floating; }

  // These return the lowest exponent bit, and the bits of infinity, for a real key as wide as Bits.
  template <class Bits>
  TRIARCH_INLINE Bits lowest_exponent() const {
    const int in_16_bits = kind == Kind::bfloat ? 7 : 10;
    const int fraction = sizeof(Bits) == 8 ? 52 : sizeof(Bits) == 4 ? 23 : in_16_bits;
    return static_cast<Bits>(EncodedKey{1} << fraction);
  }
  template <class Bits>
  TRIARCH_INLINE Bits infinity() const {
    return static_cast<Bits>((Bits{1} << (8 * sizeof(Bits) - 1)) - lowest_exponent<Bits>());
  }

  // Returns how many of the key's lowest bits are compared.
  int bits() const { return std::min(8 * size, bit_width(~ignored)); }

  // Returns the key's address, given the item's position or the address of a copy of its record.
  TRIARCH_INLINE const Byte* in(std::size_t item) const {
    return items + static_cast<std::ptrdiff_t>(item * stride) + offset;
  }
  TRIARCH_INLINE const Byte* in(const Byte* record) const { return record + offset; }
};

struct Keys {
  Key key[max_keys];
  int count;

  TRIARCH_INLINE unsigned bytes() const {
    unsigned sum = 0;
    for (int k = 0; k < count; ++k) sum += key[k].size;
    return sum;
  }

  // Returns how many 64-bit words hold all the keys: 1, 2 or 4.
  TRIARCH_INLINE int words() const { return bytes() <= 8 ? 1 : bytes() <= 16 ? 2 : 4; }
};

// Returns a key's code. Floats become their signed distance from the middle of the code range. That
// makes -0 equal 0, and keeps the trailing zeros of both signs, which the sort can then skip. Only
// integer instructions are used, so no floating-point mode or fast-math flag can change the order.
template <class Bits>
TRIARCH_INLINE EncodedKey encode(Bits bits, const Key& key) {
  constexpr Bits sign = Bits{1} << (8 * sizeof(Bits) - 1);
  if constexpr (sizeof(Bits) >= 2) {
    if (key.is_real()) {
      const Bits infinity = key.infinity<Bits>(), magnitude = bits & (sign - 1);
      if (magnitude > infinity) return sign + infinity + key.lowest_exponent<Bits>() / 2;
      return (bits >= sign) != key.descending ? sign - magnitude : sign + magnitude;
    }
  }
  if constexpr (sizeof(Bits) == 8) {
    if (key.kind == Kind::time) return (key.descending ? sign - bits : sign + bits) - 1;
  }
  const Bits flip = key.kind == Kind::signed_integer ? sign : Bits{0};
  bits ^= key.descending ? static_cast<Bits>(~flip) : flip;
  return bits & static_cast<Bits>(~key.ignored);
}

// Loads from any address. CUDA avoids memcpy, because nvcc merges that with the aligned load and
// keeps only one of them: it then reads every key a byte at a time, or faults on an unaligned key.
template <class Bits>
TRIARCH_INLINE Bits load_unaligned(const Byte* address) {
  Bits bits = 0;
#if defined(__CUDA_ARCH__)
  TRIARCH_UNROLL
  for (unsigned i = 0; i < sizeof(Bits); ++i) bits |= static_cast<Bits>(address[i]) << 8 * i;
#else
  __builtin_memcpy(&bits, address, sizeof(Bits));
#endif
  return bits;
}

template <class Bits, class Item, int N>
TRIARCH_INLINE void load_codes_as(const Key& key, const Item (&items)[N], EncodedKey (&codes)[N]) {
  Bits bits[N];
  if (key.aligned) {
    TRIARCH_UNROLL
    for (int i = 0; i < N; ++i) {
      using Field __attribute__((may_alias)) = Bits;
      bits[i] = *reinterpret_cast<const Field*>(key.in(items[i]));
    }
  } else {
    TRIARCH_UNROLL
    for (int i = 0; i < N; ++i) bits[i] = load_unaligned<Bits>(key.in(items[i]));
  }
  TRIARCH_UNROLL
  for (int i = 0; i < N; ++i) codes[i] = encode(bits[i], key);
}

// Encodes the keys of N items at once, so that the type is tested once and the loads overlap.
template <class Item, int N>
TRIARCH_INLINE void load_codes(const Key& key, const Item (&items)[N], EncodedKey (&codes)[N]) {
  switch (key.size) {
    case 4: return load_codes_as<std::uint32_t>(key, items, codes);
    case 8: return load_codes_as<std::uint64_t>(key, items, codes);
    case 2: return load_codes_as<std::uint16_t>(key, items, codes);
    default: return load_codes_as<std::uint8_t>(key, items, codes);
  }
}

TRIARCH_INLINE EncodedKey load_code(const Key& key, std::size_t item) {
  const std::size_t items[1] = {item};
  EncodedKey codes[1];
  load_codes(key, items, codes);
  return codes[0];
}

// What is known of one key's codes.
struct Range {
  EncodedKey least;
  EncodedKey greatest;
  EncodedKey varying;  // the bits in which some code differs from the first item's

  TRIARCH_INLINE static Range of(EncodedKey first) { return {first, first, 0}; }

  TRIARCH_INLINE void merge(const Range& other) {
    if (other.least < least) least = other.least;
    if (other.greatest > greatest) greatest = other.greatest;
    varying |= other.varying;
  }

  TRIARCH_INLINE void add(EncodedKey code, EncodedKey first) { merge({code, code, code ^ first}); }
};

struct Ranges {
  Range of[max_keys];
};

}  // namespace triarch::impl
