// The wave interface and scalar atomics of <triarch/wave.hpp> on the host: a wave is one thread.
#pragma once

#include <triarch/detail/backend.hpp>

#include <cstdint>
#include <type_traits>

namespace triarch::detail {
inline namespace TRIARCH_DETAIL_BACKEND {

class wave_lanes {
 public:
  using mask = std::uint32_t;
  static constexpr bool has_match = false;

  TRIARCH_HOST_DEVICE static unsigned size() { return 1; }
  TRIARCH_HOST_DEVICE static unsigned lane() { return 0; }
  TRIARCH_HOST_DEVICE static unsigned lowest(mask) { return 0; }
  TRIARCH_HOST_DEVICE static unsigned count(mask lanes) { return lanes; }

  TRIARCH_HOST_DEVICE mask active() const { return 1; }
  TRIARCH_HOST_DEVICE mask ballot(bool vote) const { return vote; }
  TRIARCH_HOST_DEVICE std::uint32_t shuffle(std::uint32_t word, unsigned) const { return word; }
  TRIARCH_HOST_DEVICE std::uint32_t broadcast(std::uint32_t word, unsigned) const { return word; }

  // This member keeps the class from being empty. GCC warns that an empty object may be
  // uninitialised wherever it does not inline the object's use.
  bool is_initialised = true;
};

template <class T>
TRIARCH_HOST_DEVICE T atomic_fetch_add(T* target, T value) {
  if constexpr (std::is_integral_v<T>) {
    return __atomic_fetch_add(target, value, __ATOMIC_RELAXED);
  } else {
    T seen, sum;
    __atomic_load(target, &seen, __ATOMIC_RELAXED);
    do {
      sum = seen + value;
    } while (
        !__atomic_compare_exchange(target, &seen, &sum, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED));
    return seen;
  }
}

template <class T>
TRIARCH_HOST_DEVICE T atomic_swap(T* target, T value) {
  T before;
  __atomic_exchange(target, &value, &before, __ATOMIC_RELAXED);
  return before;
}

// Returns the value that the target held before the call.
TRIARCH_HOST_DEVICE inline std::uint32_t atomic_compare_swap(std::uint32_t* target,
                                                             std::uint32_t expected,
                                                             std::uint32_t value) {
  __atomic_compare_exchange_n(target, &expected, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return expected;
}

TRIARCH_HOST_DEVICE inline std::uint32_t atomic_read(std::uint32_t* source) {
  return __atomic_load_n(source, __ATOMIC_RELAXED);
}

}  // namespace TRIARCH_DETAIL_BACKEND
}  // namespace triarch::detail
