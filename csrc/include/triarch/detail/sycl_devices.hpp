// Chooses the SYCL device to use when the caller names none.
#pragma once

#include <sycl/sycl.hpp>

#include <exception>
#include <stdexcept>
#include <string>

namespace triarch::detail {

// Chooses as the build does: a discrete GPU, an integrated one, then any other device.
inline sycl::device preferred_sycl_device() {
  const auto score = [](const sycl::device& device) {
    if (!device.has(sycl::aspect::usm_device_allocations)) return -1;
    if (!device.is_gpu()) return 0;
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wdeprecated-declarations"
    const bool integrated = device.get_info<sycl::info::device::host_unified_memory>();
#pragma clang diagnostic pop
    const bool level_zero = device.get_backend() == sycl::backend::ext_oneapi_level_zero;
    return (integrated ? 2 : 4) + (level_zero ? 1 : 0);
  };
  try {
    return sycl::device(score);
  } catch (const sycl::exception& cause) {
    throw std::runtime_error(
        std::string("no SYCL device can be used. Run on a node where `sycl-ls` shows one, and "
                    "check ONEAPI_DEVICE_SELECTOR; or build with TRIARCH_BACKEND=cpu (") +
        cause.what() + ")");
  }
}

// Returns an in-order queue that rethrows asynchronous errors, because SYCL's default handler ends
// the process.
inline sycl::queue in_order_queue(const sycl::device& device) {
  const auto rethrow = [](const sycl::exception_list& errors) {
    for (const std::exception_ptr& error : errors) std::rethrow_exception(error);
  };
  return sycl::queue(device, rethrow, sycl::property::queue::in_order());
}

}  // namespace triarch::detail
