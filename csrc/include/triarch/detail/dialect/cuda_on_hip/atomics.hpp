// CUDA's atomics at block, device and system scope, which are correct in every kind of memory.
// HIP's atomics are hidden, because programs define the overloads that CUDA lacks under the same
// names.
#pragma once
#pragma GCC system_header

#include <triarch/detail/dialect/cuda_on_hip/basics.hpp>

// Without this attribute, clang 21 and later assume that an atomic targets this GPU's
// coarse-grained memory, so an update to managed or pinned memory may be lost. -munsafe-fp-atomics
// asks for that assumption.
#if __has_extension(clang_atomic_attributes) && !defined(__AMDGCN_UNSAFE_FP_ATOMICS__)
#define TRIARCH_DETAIL_IN_ANY_MEMORY [[clang::atomic(fine_grained_memory, remote_memory)]]
#else
#define TRIARCH_DETAIL_IN_ANY_MEMORY
#endif

namespace triarch::detail::dialect {

enum Scope { block_scope = 3, device_scope = 4, system_scope = 5 };  // clang's numbers

// Returns the value that the target held before the call.
template <int scope, class T>
__device__ T compare_and_swap(T* target, T expected, T value) {
  TRIARCH_DETAIL_IN_ANY_MEMORY {
    __hip_atomic_compare_exchange_strong(target, &expected, value, __ATOMIC_RELAXED,
                                         __ATOMIC_RELAXED, scope);
  }
  return expected;
}

// Atomically replaces the target with change(target), and returns the old value.
template <int scope, class T, class Change>
__device__ T atomic_update(T* target, Change change) {
  using Word = std::conditional_t<sizeof(T) == 2, uint16_t, uint32_t>;
  Word* const word = reinterpret_cast<Word*>(target);
  for (Word seen = __hip_atomic_load(word, __ATOMIC_RELAXED, scope);;) {
    const Word found =
        compare_and_swap<scope>(word, seen, same_bits<Word>(change(same_bits<T>(seen))));
    if (found == seen) return same_bits<T>(found);
    seen = found;
  }
}

}  // namespace triarch::detail::dialect

#define TRIARCH_DETAIL_ATOMIC(T, name, operation, scope)                                     \
  __device__ inline T name(T* target, T value) {                                             \
    TRIARCH_DETAIL_IN_ANY_MEMORY {                                                           \
      return __hip_atomic_##operation(target, value, __ATOMIC_RELAXED, triarch_cuda::scope); \
    }                                                                                        \
  }
#define TRIARCH_DETAIL_SWAP_IF(T, name, scope)                                           \
  __device__ inline T name(T* target, T expected, T value) {                             \
    return triarch_cuda::compare_and_swap<triarch_cuda::scope>(target, expected, value); \
  }
#define TRIARCH_DETAIL_ORDER_AND_BITS(T, suffix, scope)         \
  TRIARCH_DETAIL_ATOMIC(T, atomicMin##suffix, fetch_min, scope) \
  TRIARCH_DETAIL_ATOMIC(T, atomicMax##suffix, fetch_max, scope) \
  TRIARCH_DETAIL_ATOMIC(T, atomicAnd##suffix, fetch_and, scope) \
  TRIARCH_DETAIL_ATOMIC(T, atomicOr##suffix, fetch_or, scope)   \
  TRIARCH_DETAIL_ATOMIC(T, atomicXor##suffix, fetch_xor, scope)
#define TRIARCH_DETAIL_INTEGER(T, suffix, scope)                \
  TRIARCH_DETAIL_ORDER_AND_BITS(T, suffix, scope)               \
  TRIARCH_DETAIL_ATOMIC(T, atomicAdd##suffix, fetch_add, scope) \
  TRIARCH_DETAIL_ATOMIC(T, atomicExch##suffix, exchange, scope) \
  TRIARCH_DETAIL_SWAP_IF(T, atomicCAS##suffix, scope)
// Defines the atomics of one scope. A vector is added atomically element by element.
#define TRIARCH_DETAIL_SCOPE(suffix, scope)                                                  \
  TRIARCH_DETAIL_INTEGER(int, suffix, scope)                                                 \
  TRIARCH_DETAIL_INTEGER(unsigned, suffix, scope)                                            \
  TRIARCH_DETAIL_INTEGER(unsigned long long, suffix, scope)                                  \
  TRIARCH_DETAIL_ORDER_AND_BITS(long long, suffix, scope)                                    \
  TRIARCH_DETAIL_ATOMIC(float, atomicAdd##suffix, fetch_add, scope)                          \
  TRIARCH_DETAIL_ATOMIC(double, atomicAdd##suffix, fetch_add, scope)                         \
  TRIARCH_DETAIL_ATOMIC(float, atomicExch##suffix, exchange, scope)                          \
  __device__ inline int atomicSub##suffix(int* target, int value) {                          \
    return atomicAdd##suffix(target, int(0u - value));                                       \
  }                                                                                          \
  __device__ inline unsigned atomicSub##suffix(unsigned* target, unsigned value) {           \
    return atomicAdd##suffix(target, -value);                                                \
  }                                                                                          \
  template <int = 0>                                                                         \
  __device__ float2 atomicAdd##suffix(float2* target, float2 value) {                        \
    return {atomicAdd##suffix(&target->x, value.x), atomicAdd##suffix(&target->y, value.y)}; \
  }                                                                                          \
  template <int = 0>                                                                         \
  __device__ float4 atomicAdd##suffix(float4* target, float4 value) {                        \
    return {atomicAdd##suffix(&target->x, value.x), atomicAdd##suffix(&target->y, value.y),  \
            atomicAdd##suffix(&target->z, value.z), atomicAdd##suffix(&target->w, value.w)}; \
  }
TRIARCH_DETAIL_SCOPE(, device_scope)
TRIARCH_DETAIL_SCOPE(_block, block_scope)
TRIARCH_DETAIL_SCOPE(_system, system_scope)
TRIARCH_DETAIL_SWAP_IF(unsigned short, atomicCAS, device_scope)

// PCIe cannot carry the hardware's increment and decrement, so the _system forms are
// compare-and-swap loops.
#define TRIARCH_DETAIL_COUNTER(name, builtin, next)                            \
  __device__ inline unsigned name(unsigned* target, unsigned limit) {          \
    return builtin(target, limit, __ATOMIC_RELAXED, "agent");                  \
  }                                                                            \
  __device__ inline unsigned name##_block(unsigned* target, unsigned limit) {  \
    return builtin(target, limit, __ATOMIC_RELAXED, "workgroup");              \
  }                                                                            \
  __device__ inline unsigned name##_system(unsigned* target, unsigned limit) { \
    return triarch_cuda::atomic_update<triarch_cuda::system_scope>(            \
        target, [=](unsigned old) { return next; });                           \
  }
TRIARCH_DETAIL_COUNTER(atomicInc, __builtin_amdgcn_atomic_inc32, old >= limit ? 0 : old + 1)
TRIARCH_DETAIL_COUNTER(atomicDec, __builtin_amdgcn_atomic_dec32, old - 1 >= limit ? limit : old - 1)

// rocPRIM also calls these atomics on unsigned long. They are templates, so a program's own
// overloads take precedence.
#define TRIARCH_DETAIL_FOR_ROCPRIM(name)                                                           \
  template <class T, class... Values, std::enable_if_t<std::is_same_v<T, unsigned long>, int> = 0> \
  __device__ T name(T* target, Values... values) {                                                 \
    return name(reinterpret_cast<unsigned long long*>(target), values...);                         \
  }
TRIARCH_DETAIL_FOR_ROCPRIM(atomicAdd)
TRIARCH_DETAIL_FOR_ROCPRIM(atomicMin)
TRIARCH_DETAIL_FOR_ROCPRIM(atomicMax)
TRIARCH_DETAIL_FOR_ROCPRIM(atomicExch)
TRIARCH_DETAIL_FOR_ROCPRIM(atomicCAS)

#undef TRIARCH_DETAIL_FOR_ROCPRIM
#undef TRIARCH_DETAIL_COUNTER
#undef TRIARCH_DETAIL_SCOPE
#undef TRIARCH_DETAIL_INTEGER
#undef TRIARCH_DETAIL_ORDER_AND_BITS
#undef TRIARCH_DETAIL_SWAP_IF
#undef TRIARCH_DETAIL_ATOMIC
