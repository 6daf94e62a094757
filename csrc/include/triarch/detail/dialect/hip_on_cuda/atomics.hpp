// The atomics that HIP has and CUDA lacks. They are templates, so a program's own function for
// NVIDIA is chosen in their place.
#pragma once
#pragma GCC system_header

#include <type_traits>

namespace triarch::detail::dialect {

template <class T>
using if_real = std::enable_if_t<std::is_same_v<T, float> || std::is_same_v<T, double>, T>;
template <class T>
using if_unsigned_long = std::enable_if_t<std::is_same_v<T, unsigned long>, T>;
template <class T>
using if_wide_unsigned = std::enable_if_t<std::is_unsigned_v<T> && sizeof(T) == 8, T>;

template <class T>
using word_for = std::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>;

template <class To, class From>
__device__ To same_bits(From from) {
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

template <class T>
__device__ T compare_and_swap(T* target, T expected, T value) {
  using Word = word_for<T>;
  return same_bits<T>(atomicCAS(reinterpret_cast<Word*>(target), same_bits<Word>(expected),
                                same_bits<Word>(value)));
}

// Atomically replaces the target with combine(target, value), and returns the old value.
template <class T, class Combine>
__device__ T atomic_update(T* target, T value, Combine combine) {
  for (T seen = *static_cast<volatile T*>(target);;) {
    const T found = compare_and_swap(target, seen, combine(seen, value));
    if (same_bits<word_for<T>>(found) == same_bits<word_for<T>>(seen)) return found;
    seen = found;
  }
}

}  // namespace triarch::detail::dialect

#define TRIARCH_DETAIL_ATOMIC(name, condition, result)                          \
  template <class T>                                                            \
  __device__ T name(T* target, triarch::detail::dialect::condition<T> value) {  \
    using namespace triarch::detail::dialect;                                   \
    [[maybe_unused]] auto* const word = reinterpret_cast<word_for<T>*>(target); \
    [[maybe_unused]] const auto bits = same_bits<word_for<T>>(value);           \
    return result;                                                              \
  }
#define TRIARCH_DETAIL_EXTREME(name, function) \
  TRIARCH_DETAIL_ATOMIC(name, if_real,         \
                        atomic_update(target, value, [](T a, T b) { return function(a, b); }))
TRIARCH_DETAIL_EXTREME(atomicMin, min)
TRIARCH_DETAIL_EXTREME(atomicMax, max)
TRIARCH_DETAIL_EXTREME(safeAtomicMin, min)
TRIARCH_DETAIL_EXTREME(safeAtomicMax, max)
TRIARCH_DETAIL_EXTREME(unsafeAtomicMin, min)
TRIARCH_DETAIL_EXTREME(unsafeAtomicMax, max)
TRIARCH_DETAIL_ATOMIC(safeAtomicAdd, if_real, atomicAdd(target, value))
TRIARCH_DETAIL_ATOMIC(unsafeAtomicAdd, if_real, atomicAdd(target, value))
TRIARCH_DETAIL_ATOMIC(atomicSub, if_real, atomicAdd(target, -value))
TRIARCH_DETAIL_ATOMIC(atomicSub, if_wide_unsigned, atomicAdd(word, -bits))
TRIARCH_DETAIL_ATOMIC(atomicExch, if_real, same_bits<T>(atomicExch(word, bits)))
TRIARCH_DETAIL_ATOMIC(atomicExch, if_unsigned_long, atomicExch(word, bits))
TRIARCH_DETAIL_ATOMIC(atomicAdd, if_unsigned_long, atomicAdd(word, bits))
TRIARCH_DETAIL_ATOMIC(atomicMin, if_unsigned_long, atomicMin(word, bits))
TRIARCH_DETAIL_ATOMIC(atomicMax, if_unsigned_long, atomicMax(word, bits))
TRIARCH_DETAIL_ATOMIC(atomicAnd, if_unsigned_long, atomicAnd(word, bits))
TRIARCH_DETAIL_ATOMIC(atomicOr, if_unsigned_long, atomicOr(word, bits))
TRIARCH_DETAIL_ATOMIC(atomicXor, if_unsigned_long, atomicXor(word, bits))
#undef TRIARCH_DETAIL_EXTREME
#undef TRIARCH_DETAIL_ATOMIC

template <class T>
__device__ T atomicCAS(T* target, triarch::detail::dialect::if_real<T> expected,
                       triarch::detail::dialect::if_real<T> value) {
  return triarch::detail::dialect::compare_and_swap(target, expected, value);
}

template <class T>
__device__ T atomicCAS(T* target, triarch::detail::dialect::if_unsigned_long<T> expected,
                       triarch::detail::dialect::if_unsigned_long<T> value) {
  return triarch::detail::dialect::compare_and_swap(target, expected, value);
}
