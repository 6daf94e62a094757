// Finds the backends: the CPU's is built in, and each GPU's is a module beside the library.
#pragma once

#include "backends/backend.hpp"

#include <array>
#include <vector>

namespace triarch::impl {

constexpr std::array<triarch_backend, 3> gpu_backends = {TRIARCH_BACKEND_CUDA, TRIARCH_BACKEND_HIP,
                                                         TRIARCH_BACKEND_SYCL};

// Returns a backend, loading its module on first use, or throws TRIARCH_ERROR_MISSING_MODULE.
Backend& backend(triarch_backend id);

bool is_installed(triarch_backend id);

// Returns whether the module is installed but this machine has neither its runtime nor its driver.
bool is_for_another_machine(triarch_backend id);

std::vector<Backend*> loaded_backends();

// Returns the first GPU backend that is installed and finds a device, or else the CPU.
triarch_backend default_backend();

}  // namespace triarch::impl
