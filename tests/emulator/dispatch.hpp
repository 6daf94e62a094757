// Runs a kernel's grid.
#pragma once

#include "code_object.hpp"

namespace emulator {

using Extent = std::array<U32, 3>;

struct Dispatch {
  const Kernel* kernel;
  int device;
  Extent global, block;  // in threads
  U32 dynamic_lds;
  std::vector<Byte> arguments;  // at their offsets; the hidden ones are added when it runs
  bool cooperative = false;     // all of its blocks run at once

  void run() const;
};

}  // namespace emulator
