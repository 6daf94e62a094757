// The loops of the sort of plain keys. Each instruction set has a source that compiles them.
#pragma once

#include <cstddef>
#include <cstdint>

namespace triarch::impl {

// A one-to-one map from a key's bits to a signed integer of the same order, but for two things: -0
// comes before 0, and all NaNs become the greatest integer.
template <class T>
struct KeyMap {
  T magnitude;  // for a real key all bits but the sign, and otherwise none
  T infinity;   // as a magnitude
  T flip, bias;
};

enum class KeyOrder { none, rising, falling };

// T is a signed integer, which is all that the kernels see of a key.
template <class T>
struct KeyKernels {
  KeyOrder (*order_of)(const T* keys, std::size_t count, KeyMap<T> map);
  // Returns whether there is a -0 or a NaN, which compare equal to keys with other bits.
  bool (*has_ties)(const T* keys, std::size_t count, KeyMap<T> map);
  void (*encode)(T* keys, std::size_t count, KeyMap<T> map);
  void (*decode)(T* codes, std::size_t count, KeyMap<T> map);
  // These two are null for keys of fewer than 32 bits, and where the processor has no suitable
  // vectors. `partition` moves the codes below the pivot to the front, and returns their number.
  std::size_t (*partition)(T* codes, std::size_t count, T pivot);
  void (*sort)(T* codes, std::size_t count, std::uint64_t seed);
};

struct AllKeyKernels {
  KeyKernels<std::int8_t> of_8_bits;
  KeyKernels<std::int16_t> of_16_bits;
  KeyKernels<std::int32_t> of_32_bits;
  KeyKernels<std::int64_t> of_64_bits;
};

extern const AllKeyKernels portable_key_kernels, avx2_key_kernels, avx512_key_kernels;

}  // namespace triarch::impl
