// <triarch/sort.hpp> with oneDPL.
#pragma once

#include <triarch/detail/onedpl.hpp>

#include <triarch/detail/device_sycl.hpp>

namespace triarch::detail {
inline namespace on_sycl {

template <class T, class Compare>
void vendor_sort(T* first, T* last, Compare compare) {
  onedpl_stable_sort(oneapi::dpl::execution::make_device_policy(queue()), first, last, compare);
}

template <class K, class V, class Compare>
void vendor_sort_by_key(K* first, K* last, V* values, Compare compare) {
  onedpl_stable_sort_by_key(oneapi::dpl::execution::make_device_policy(queue()), first, last,
                            values, compare);
}

}  // namespace on_sycl
}  // namespace triarch::detail
