// Loads and stores with cache hints, and the address spaces.
#pragma once
#pragma GCC system_header

#include <triarch/detail/dialect/cuda_on_hip/atomics.hpp>

namespace triarch::detail::dialect {

template <class T>
struct Identity {
  using type = T;
};

// Holds a value as the widest words that its alignment allows.
template <class T>
struct Words {
  using Plain = std::conditional_t<
      alignof(T) == 1, uint8_t,
      std::conditional_t<alignof(T) == 2, uint16_t,
                         std::conditional_t<alignof(T) == 4, uint32_t, uint64_t>>>;
  using Word __attribute__((may_alias)) = Plain;
  static constexpr int count = sizeof(T) / sizeof(Plain);
  Plain at[count];
};

// Loads a value so that other blocks' writes are seen, which is what programs use __ldcg and __ldcv
// for. An atomic access bypasses the caches that the scope does not share. The fences keep the
// compiler from reordering accesses of T.
template <int scope, class T>
__device__ T load_coherently(const T* from) {
  Words<T> words;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  for (int n = 0; n < words.count; ++n) {
    words.at[n] = __hip_atomic_load(reinterpret_cast<const typename Words<T>::Word*>(from) + n,
                                    __ATOMIC_RELAXED, scope);
  }
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  return same_bits<T>(words);
}

template <int scope, class T>
__device__ void store_coherently(T* to, T value) {
  const auto words = same_bits<Words<T>>(value);
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  for (int n = 0; n < words.count; ++n) {
    __hip_atomic_store(reinterpret_cast<typename Words<T>::Word*>(to) + n, words.at[n],
                       __ATOMIC_RELAXED, scope);
  }
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
}

}  // namespace triarch::detail::dialect

#define TRIARCH_DETAIL_LOAD(name, result)       \
  template <class T>                            \
  TRIARCH_DETAIL_DEVICE T name(const T* from) { \
    return result;                              \
  }
TRIARCH_DETAIL_LOAD(__ldg, *from)
TRIARCH_DETAIL_LOAD(__ldca, *from)
TRIARCH_DETAIL_LOAD(__ldcs, *from)
TRIARCH_DETAIL_LOAD(__ldlu, *from)
TRIARCH_DETAIL_LOAD(__ldcg, triarch_cuda::load_coherently<triarch_cuda::device_scope>(from))
TRIARCH_DETAIL_LOAD(__ldcv, triarch_cuda::load_coherently<triarch_cuda::system_scope>(from))
#undef TRIARCH_DETAIL_LOAD

#define TRIARCH_DETAIL_STORE(name, statement)                                              \
  template <class T>                                                                       \
  TRIARCH_DETAIL_DEVICE void name(T* to, typename triarch_cuda::Identity<T>::type value) { \
    statement;                                                                             \
  }
TRIARCH_DETAIL_STORE(__stwb, *to = value)
TRIARCH_DETAIL_STORE(__stcs, *to = value)
TRIARCH_DETAIL_STORE(__stcg, triarch_cuda::store_coherently<triarch_cuda::device_scope>(to, value))
TRIARCH_DETAIL_STORE(__stwt, triarch_cuda::store_coherently<triarch_cuda::system_scope>(to, value))
#undef TRIARCH_DETAIL_STORE

TRIARCH_DETAIL_DEVICE unsigned __isShared(const void* pointer) {
  return __builtin_amdgcn_is_shared((const __attribute__((address_space(0))) void*)pointer);
}
TRIARCH_DETAIL_DEVICE unsigned __isLocal(const void* pointer) {
  return __builtin_amdgcn_is_private((const __attribute__((address_space(0))) void*)pointer);
}
TRIARCH_DETAIL_DEVICE unsigned __isGlobal(const void* pointer) {
  return !__isShared(pointer) && !__isLocal(pointer);
}

#define TRIARCH_DETAIL_ADDRESS_SPACE(name, number)                              \
  TRIARCH_DETAIL_DEVICE size_t __cvta_generic_to_##name(const void* pointer) {  \
    return (size_t)(const __attribute__((address_space(number))) void*)pointer; \
  }                                                                             \
  TRIARCH_DETAIL_DEVICE void* __cvta_##name##_to_generic(size_t address) {      \
    return (void*)(__attribute__((address_space(number))) void*)address;        \
  }
TRIARCH_DETAIL_ADDRESS_SPACE(global, 1)
TRIARCH_DETAIL_ADDRESS_SPACE(shared, 3)
TRIARCH_DETAIL_ADDRESS_SPACE(local, 5)
#undef TRIARCH_DETAIL_ADDRESS_SPACE
