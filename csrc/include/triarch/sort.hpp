// Sorts device memory with the vendor's library: Thrust, rocThrust or oneDPL, and a threaded merge
// sort on the CPU. Link triarch::sort. Both sorts are stable and have finished when they return.
#pragma once

#include <triarch/detail/backend.hpp>

#if defined(TRIARCH_DEVICE_HIP) || defined(TRIARCH_DEVICE_CUDA)
#include <triarch/detail/sort_thrust.hpp>
#elif defined(TRIARCH_DEVICE_SYCL)
#include <triarch/detail/sort_onedpl.hpp>
#elif defined(TRIARCH_DEVICE_CPU)
#include <triarch/detail/sort_host.hpp>
#else
#error "<triarch/sort.hpp> needs a device source: list this file in triarch_add_library()."
#endif

#include <triarch/device.hpp>

#include <functional>
#include <type_traits>

namespace triarch {
namespace detail {

// Wraps a comparator whose call operator is not const, because the vendors' libraries call
// comparators through const references.
template <class T, class Compare>
struct const_callable {
  Compare compare;
  TRIARCH_HOST_DEVICE bool operator()(const T& a, const T& b) const {
    Compare mine = compare;
    return mine(a, b);
  }
};

template <class T, class Compare>
auto as_const_callable(const Compare& compare) {
  static_assert(!std::is_pointer_v<Compare>,
                "a device cannot call a host function pointer: pass a functor or a lambda");
  if constexpr (std::is_invocable_v<const Compare&, const T&, const T&>) {
    return compare;
  } else {
    return const_callable<T, Compare>{compare};
  }
}

}  // namespace detail

inline namespace TRIARCH_DETAIL_BACKEND {

// Sorts [first, last) by `compare`, a strict weak order whose call operator need not be const.
template <class T, class Compare = std::less<T>>
void sort(T* first, T* last, Compare compare = {}) {
  if (last < first) throw std::invalid_argument("triarch::sort: first lies after last");
  if (last - first > 1) detail::vendor_sort(first, last, detail::as_const_callable<T>(compare));
  synchronize();
}

// Sorts the keys, and moves each value with its key.
template <class K, class V, class Compare = std::less<K>>
void sort_by_key(K* first, K* last, V* values, Compare compare = {}) {
  if (last < first) throw std::invalid_argument("triarch::sort_by_key: first lies after last");
  if (last - first > 1) {
    detail::vendor_sort_by_key(first, last, values, detail::as_const_callable<K>(compare));
  }
  synchronize();
}

}  // namespace TRIARCH_DETAIL_BACKEND
}  // namespace triarch
