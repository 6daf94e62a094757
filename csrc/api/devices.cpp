// The functions of the C interface that list the backends and their devices.
#include "api/modules.hpp"
#include "api/status.hpp"

#include <cstdio>

namespace triarch::impl {
namespace {

bool is_backend(triarch_backend id) {
  return id >= TRIARCH_BACKEND_CPU && id <= TRIARCH_BACKEND_SYCL;
}

std::vector<std::string> device_names(triarch_backend id) {
  if (!is_backend(id)) {
    reject("backend is " + std::to_string(id) + ". Use TRIARCH_BACKEND_CPU, _CUDA, _HIP or _SYCL.");
  }
  try {
    return is_for_another_machine(id) ? std::vector<std::string>() : backend(id).device_names();
  } catch (const Failure& failure) {
    if (failure.status != TRIARCH_ERROR_NO_DEVICE) throw;
    return {};
  }
}

}  // namespace
}  // namespace triarch::impl

using namespace triarch::impl;

int32_t triarch_backend_installed(triarch_backend backend) {
  bool installed = false;
  guarded(__func__, [&] { installed = is_backend(backend) && is_installed(backend); });
  return installed;
}

triarch_status triarch_device_count(triarch_backend backend, int32_t* count) {
  return guarded(__func__, [&] {
    if (!count) reject("count is null. Pass the address of the number to set.");
    *count = static_cast<int32_t>(device_names(backend).size());
  });
}

triarch_status triarch_device_name(triarch_backend backend, int32_t device, char* name,
                                   size_t size) {
  return guarded(__func__, [&] {
    if (!name || !size) reject("name is null or size is 0. Pass a buffer, as of 256 bytes.");
    const std::vector<std::string> names = device_names(backend);
    if (static_cast<std::size_t>(device) >= names.size()) {
      throw Failure(TRIARCH_ERROR_NO_DEVICE, "device is " + std::to_string(device) + ", but the " +
                                                 triarch_backend_name(backend) + " backend has " +
                                                 std::to_string(names.size()) +
                                                 " device(s) here, numbered from 0.");
    }
    std::snprintf(name, size, "%s", names[device].c_str());
  });
}
