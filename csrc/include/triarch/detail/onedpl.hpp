// oneDPL's algorithms, for the device.
#pragma once

#include <oneapi/dpl/execution>

#include <oneapi/dpl/algorithm>

#if !_ONEDPL_BACKEND_SYCL
#error "oneDPL was configured without its SYCL backend. Do not define ONEDPL_USE_DPCPP_BACKEND=0."
#endif

namespace triarch::detail {

// Calls `sort` with a comparison that means the same as the given one. Before 2022.8, oneDPL's
// radix sort of up to 16,384 items lacks a barrier, which gives wrong results on Arc B-series
// cards. A comparison that oneDPL does not recognise gets its merge sort.
template <class Compare, class Sort>
void with_safe_comparison([[maybe_unused]] std::ptrdiff_t count, Compare compare,
                          const Sort& sort) {
#if ONEDPL_VERSION_MAJOR == 2022 && ONEDPL_VERSION_MINOR < 8
  if (count <= 16384) return sort([compare](auto a, auto b) { return Compare(compare)(a, b); });
#endif
  sort(compare);
}

template <class Policy, class T, class Compare>
void onedpl_stable_sort(Policy policy, T* first, T* last, Compare given) {
  with_safe_comparison(last - first, given, [&](auto compare) {
    oneapi::dpl::stable_sort(std::move(policy), first, last, compare);
  });
}

// Before 2022.7 oneDPL has only sort_by_key, which on a device is the stable sort.
template <class Policy, class K, class V, class Compare>
void onedpl_stable_sort_by_key(Policy policy, K* first, K* last, V* values, Compare given) {
  with_safe_comparison(last - first, given, [&](auto compare) {
#if ONEDPL_VERSION_MAJOR == 2022 && ONEDPL_VERSION_MINOR < 7
    oneapi::dpl::sort_by_key(std::move(policy), first, last, values, compare);
#else
    oneapi::dpl::stable_sort_by_key(std::move(policy), first, last, values, compare);
#endif
  });
}

}  // namespace triarch::detail
