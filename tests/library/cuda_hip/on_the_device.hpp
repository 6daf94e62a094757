// For the tests that call the parts of the CUDA and HIP module.
#pragma once

#include "backends/cuda_hip/executor.hpp"

namespace triarch::impl {

template <class F>
void on_the_device(const F& f, Stream stream = nullptr) {
  Pool<DeviceWorkspace> pool;
  const DeviceScope scope({true, false, 0});
  DeviceExecutor executor(pool, scope.where(), stream);
  f(executor);
  executor.wait();
}

}  // namespace triarch::impl
