// <triarch/sort.hpp> with Thrust on CUDA and rocThrust on HIP.
#pragma once

#include <triarch/detail/device_gpu.hpp>

#include <thrust/version.h>

// Both vendors' libraries are included as <thrust/...>, so either can shadow the other.
#include <thrust/detail/config.h>
#if defined(TRIARCH_DEVICE_HIP)
#if !defined(THRUST_DEVICE_SYSTEM_HIP) || THRUST_DEVICE_SYSTEM != THRUST_DEVICE_SYSTEM_HIP
#error "<thrust/...> is not rocThrust for HIP. Take NVIDIA's Thrust off this target's include path."
#endif
#elif defined(THRUST_DEVICE_SYSTEM_HIP) || THRUST_DEVICE_SYSTEM != THRUST_DEVICE_SYSTEM_CUDA
#error \
    "<thrust/...> is not NVIDIA's Thrust for CUDA. Take rocThrust off this target's include path."
#endif

#include <thrust/execution_policy.h>
#include <thrust/functional.h>
#include <thrust/sort.h>

#include <functional>

namespace triarch::detail {
inline namespace TRIARCH_DETAIL_BACKEND {

// Replaces std::less and std::greater with Thrust's own, because Thrust radix-sorts numbers only
// with its own comparators.
template <class T, class Compare>
auto for_thrust(const Compare& compare) {
  if constexpr (std::is_same_v<Compare, std::less<T>> || std::is_same_v<Compare, std::less<>>) {
    return thrust::less<T>();
  } else if constexpr (std::is_same_v<Compare, std::greater<T>> ||
                       std::is_same_v<Compare, std::greater<>>) {
    return thrust::greater<T>();
  } else {
    return compare;
  }
}

template <class T, class Compare>
void vendor_sort(T* first, T* last, Compare compare) {
  forget_last_error();
  thrust::stable_sort(thrust::device, first, last, for_thrust<T>(compare));
}

template <class K, class V, class Compare>
void vendor_sort_by_key(K* first, K* last, V* values, Compare compare) {
  forget_last_error();
  thrust::stable_sort_by_key(thrust::device, first, last, values, for_thrust<K>(compare));
}

}  // namespace TRIARCH_DETAIL_BACKEND
}  // namespace triarch::detail
