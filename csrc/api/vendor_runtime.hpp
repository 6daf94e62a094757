// Opens a module whose vendor runtime is not where it was at build time, as is usual for a wheel.
#pragma once

#include <triarch/triarch.h>

#include <string>

namespace triarch::impl {

struct Opened {
  void* handle;
  std::string error;
};

// Opens a module, and looks in the vendor's usual places for a runtime that the loader misses.
Opened open_with_runtime(triarch_backend id, const std::string& module);

// Returns whether this machine has neither the vendor's runtime nor a kernel driver for its GPUs.
bool is_for_another_machine(triarch_backend id, const std::string& module);

}  // namespace triarch::impl
