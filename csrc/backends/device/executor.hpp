// The DeviceExecutor of the backend that is being built.
#pragma once

#include <triarch/detail/backend.hpp>

#if defined(TRIARCH_DEVICE_SYCL)
#include "backends/sycl/executor.hpp"
#else
#include "backends/cuda_hip/executor.hpp"
#endif
