// Opens a module whose vendor's runtime is not where it was built, as with one from a wheel.
#pragma once

#include <triarch/triarch.h>

#include <string>

namespace triarch::impl {

struct Opened {
  void* handle;
  std::string error;
};

// Looks in the vendor's usual places for the libraries that the loader does not find.
Opened open_with_runtime(triarch_backend id, const std::string& module);

// Whether this machine has neither the vendor's runtime nor the kernel's driver for its GPUs.
bool is_for_another_machine(triarch_backend id, const std::string& module);

}  // namespace triarch::impl
