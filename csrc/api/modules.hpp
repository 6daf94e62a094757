// Finds the backends: the CPU's is built in, and each GPU's is a module beside the library.
#pragma once

#include "backends/backend.hpp"

#include <array>
#include <vector>

namespace triarch::impl {

constexpr std::array<triarch_backend, 3> gpu_backends = {TRIARCH_BACKEND_CUDA, TRIARCH_BACKEND_HIP,
                                                         TRIARCH_BACKEND_SYCL};

// Loads the module on first use. Throws TRIARCH_ERROR_MISSING_MODULE if that fails.
Backend& backend(triarch_backend id);

bool is_installed(triarch_backend id);

// Whether a module is installed for which this machine has neither a runtime nor a driver.
bool is_for_another_machine(triarch_backend id);

std::vector<Backend*> loaded_backends();

// The first GPU backend that is installed and finds a device, or else the CPU.
triarch_backend default_backend();

}  // namespace triarch::impl
