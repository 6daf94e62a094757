// oneDPL's algorithms, for the device.
#pragma once

#include <oneapi/dpl/execution>

#include <oneapi/dpl/algorithm>

#if !_ONEDPL_BACKEND_SYCL
#error "oneDPL was configured without its SYCL backend. Do not define ONEDPL_USE_DPCPP_BACKEND=0."
#endif

namespace triarch::detail {

// Before 2022.7 there is only sort_by_key, which on a device is the stable sort.
template <class Policy, class... Arguments>
void onedpl_stable_sort_by_key(Policy policy, Arguments... arguments) {
#if ONEDPL_VERSION_MAJOR == 2022 && ONEDPL_VERSION_MINOR < 7
  oneapi::dpl::sort_by_key(std::move(policy), arguments...);
#else
  oneapi::dpl::stable_sort_by_key(std::move(policy), arguments...);
#endif
}

}  // namespace triarch::detail
