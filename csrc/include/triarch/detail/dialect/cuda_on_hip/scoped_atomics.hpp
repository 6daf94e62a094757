// <cuda/atomic> and <cuda/std/atomic>, for types of up to 8 bytes. There is no wait(), as a thread
// that waits for another of its wave would hang.
#pragma once
#pragma GCC system_header

#include <atomic>

#include <triarch/detail/dialect/cuda_on_hip/basics.hpp>
#include <triarch/detail/dialect/cuda_on_hip/standard_library.hpp>

namespace cuda {
enum thread_scope {
  thread_scope_system = 0,
  thread_scope_device = 1,
  thread_scope_block = 2,
  thread_scope_thread = 10
};
using ::std::memory_order;
using ::std::memory_order_acq_rel;
using ::std::memory_order_acquire;
using ::std::memory_order_consume;
using ::std::memory_order_relaxed;
using ::std::memory_order_release;
using ::std::memory_order_seq_cst;
}  // namespace cuda

// On the device, the built-in atomics take the scope as one of clang's numbers.
#if defined(__HIP_DEVICE_COMPILE__)
#define TRIARCH_DETAIL_SCOPED(device, host, ...)                                                   \
  TRIARCH_DETAIL_IN_ANY_MEMORY {                                                                   \
    return __hip_atomic_##device(__VA_ARGS__, scope == cuda::thread_scope_system   ? system_scope  \
                                              : scope == cuda::thread_scope_device ? device_scope  \
                                                                                   : block_scope); \
  }
#else
#define TRIARCH_DETAIL_SCOPED(device, host, ...) return __atomic_##host(__VA_ARGS__);
#endif

namespace triarch::detail::dialect {

// The operations of an atomic. `Holder` has the function target(), which returns the object.
template <class Holder, class T, cuda::thread_scope scope>
class AtomicOperations {
  using Order = std::memory_order;
  using Word = std::tuple_element_t<__builtin_ctz(sizeof(T)),
                                    std::tuple<uint8_t, uint16_t, uint32_t, uint64_t>>;
  using Step = std::conditional_t<std::is_pointer_v<T>, std::ptrdiff_t, T>;
  static constexpr Order strongest = std::memory_order_seq_cst;

  __host__ __device__ T* target() const { return static_cast<const Holder*>(this)->target(); }
  __host__ __device__ Word* word() const { return reinterpret_cast<Word*>(target()); }

  __host__ __device__ Word load_word(int order) const {
      TRIARCH_DETAIL_SCOPED(load, load_n, word(), order)} __host__ __device__ Word
      exchange_word(Word value, int order) const {
          TRIARCH_DETAIL_SCOPED(exchange, exchange_n, word(), value, order)} __host__ __device__
      bool swap_word(Word* expected, Word value, int success, int failure) const {
#if defined(__HIP_DEVICE_COMPILE__)
    TRIARCH_DETAIL_SCOPED(compare_exchange_strong, , word(), expected, value, success, failure)
#else
    return __atomic_compare_exchange_n(word(), expected, value, false, success, failure);
#endif
  }

  template <class Change>
  __host__ __device__ T update(Order order, Change change) const {
    T seen = load(std::memory_order_relaxed);
    while (!compare_exchange_strong(seen, change(seen), order)) continue;
    return seen;
  }

 public:
  using value_type = T;
  static constexpr bool is_always_lock_free = true;

  __host__ __device__ bool is_lock_free() const { return true; }

  __host__ __device__ T load(Order order = strongest) const {
    return __builtin_bit_cast(T, load_word(int(order)));
  }
  __host__ __device__ void store(T value, Order order = strongest) const {
      TRIARCH_DETAIL_SCOPED(store, store_n, word(), same_bits<Word>(value),
                            int(order))} __host__ __device__ T
      exchange(T value, Order order = strongest) const {
    return __builtin_bit_cast(T, exchange_word(same_bits<Word>(value), int(order)));
  }

  __host__ __device__ bool compare_exchange_strong(T& expected, T value, Order success,
                                                   Order failure) const {
    Word seen = same_bits<Word>(expected);
    if (swap_word(&seen, same_bits<Word>(value), int(success), int(failure))) return true;
    return expected = __builtin_bit_cast(T, seen), false;
  }
  // Derives the failure order from `order`. A failed exchange writes nothing, so it releases
  // nothing.
  __host__ __device__ bool compare_exchange_strong(T& expected, T value,
                                                   Order order = strongest) const {
    const Order failure = order == std::memory_order_acq_rel   ? std::memory_order_acquire
                          : order == std::memory_order_release ? std::memory_order_relaxed
                                                               : order;
    return compare_exchange_strong(expected, value, order, failure);
  }
  template <class... Orders>
  __host__ __device__ bool compare_exchange_weak(T& expected, T value, Orders... orders) const {
    return compare_exchange_strong(expected, value, orders...);
  }

#define TRIARCH_DETAIL_FETCH(name, sign)                                            \
  __host__ __device__ T fetch_##name(Step step, Order order = strongest) const {    \
    if constexpr (std::is_integral_v<T>) {                                          \
      TRIARCH_DETAIL_SCOPED(fetch_##name, fetch_##name, target(), step, int(order)) \
    } else {                                                                        \
      return update(order, [=](T seen) { return T(seen sign step); });              \
    }                                                                               \
  }                                                                                 \
  __host__ __device__ T operator sign## = (Step step) const {                       \
    return fetch_##name(step) sign step;                                            \
  }
  TRIARCH_DETAIL_FETCH(add, +)
  TRIARCH_DETAIL_FETCH(sub, -)
  TRIARCH_DETAIL_FETCH(and, &)
  TRIARCH_DETAIL_FETCH(or, |)
  TRIARCH_DETAIL_FETCH(xor, ^)
#undef TRIARCH_DETAIL_FETCH

  __host__ __device__ T fetch_min(T value, Order order = strongest) const {
    return update(order, [=](T seen) { return value < seen ? value : seen; });
  }
  __host__ __device__ T fetch_max(T value, Order order = strongest) const {
    return update(order, [=](T seen) { return value > seen ? value : seen; });
  }

  __host__ __device__ operator T() const { return load(); }
  __host__ __device__ T operator=(T value) const { return store(value), value; }
  __host__ __device__ T operator++() const { return *this += 1; }
  __host__ __device__ T operator--() const { return *this -= 1; }
  __host__ __device__ T operator++(int) const { return fetch_add(1); }
  __host__ __device__ T operator--(int) const { return fetch_sub(1); }
};

}  // namespace triarch::detail::dialect

#undef TRIARCH_DETAIL_SCOPED

namespace cuda {

template <class T, thread_scope scope = thread_scope_system>
class atomic : public triarch_cuda::AtomicOperations<atomic<T, scope>, T, scope> {
  using Operations = triarch_cuda::AtomicOperations<atomic, T, scope>;
  friend Operations;
  __host__ __device__ T* target() const { return const_cast<T*>(&value_); }
  alignas(sizeof(T)) T value_;

 public:
  atomic() = default;
  __host__ __device__ constexpr atomic(T value) : value_(value) {}
  atomic(const atomic&) = delete;
  atomic& operator=(const atomic&) = delete;
  __host__ __device__ T operator=(T value) { return Operations::operator=(value); }
};

template <class T, thread_scope scope = thread_scope_system>
class atomic_ref : public triarch_cuda::AtomicOperations<atomic_ref<T, scope>, T, scope> {
  using Operations = triarch_cuda::AtomicOperations<atomic_ref, T, scope>;
  friend Operations;
  __host__ __device__ T* target() const { return target_; }
  T* const target_;

 public:
  static constexpr ::std::size_t required_alignment = sizeof(T);
  __host__ __device__ explicit atomic_ref(T& target) : target_(&target) {}
  using Operations::operator=;
};

// On the device, every order except relaxed gives a full fence.
__host__ __device__ inline void atomic_thread_fence(memory_order order,
                                                    thread_scope scope = thread_scope_system) {
#if defined(__HIP_DEVICE_COMPILE__)
  if (order == memory_order_relaxed) return;
  scope == thread_scope_system   ? __threadfence_system()
  : scope == thread_scope_device ? __threadfence()
                                 : __threadfence_block();
#else
  ::std::atomic_thread_fence(order);
#endif
}

namespace std {
template <class T>
using atomic = ::cuda::atomic<T>;
template <class T>
using atomic_ref = ::cuda::atomic_ref<T>;
using ::cuda::atomic_thread_fence;
using ::cuda::thread_scope;
using ::cuda::thread_scope_block;
using ::cuda::thread_scope_device;
using ::cuda::thread_scope_system;
using ::cuda::thread_scope_thread;
}  // namespace std

}  // namespace cuda
