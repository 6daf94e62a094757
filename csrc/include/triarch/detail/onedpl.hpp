// oneDPL's algorithms, for the device.
#pragma once

#include <oneapi/dpl/execution>

#include <oneapi/dpl/algorithm>

#if !_ONEDPL_BACKEND_SYCL
#error "oneDPL was configured without its SYCL backend. Do not define ONEDPL_USE_DPCPP_BACKEND=0."
#endif
