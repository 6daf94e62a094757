// Operations that scalar and vector instructions share.
#pragma once

#include "basics.hpp"

#include <bit>
#include <type_traits>

namespace emulator {

template <class T>
T bit_field(T value, unsigned offset, unsigned width) {
  constexpr unsigned bits = 8 * sizeof(T);
  offset %= bits;
  if (width == 0) return 0;
  if (offset + width >= bits) return value >> offset;
  return T(std::make_unsigned_t<T>(value) << (bits - offset - width)) >> (bits - width);
}

inline U32 reversed(U32 value) {
  U32 result = 0;
  for (int bit = 0; bit < 32; ++bit) result |= (value >> bit & 1) << (31 - bit);
  return result;
}

template <class T>
I32 lowest_one(T value) {
  return value ? std::countr_zero(value) : -1;
}

template <class T>
I32 leading_zeros(T value) {
  return value ? std::countl_zero(value) : -1;
}

}  // namespace emulator
