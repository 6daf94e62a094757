// The service through which a kernel prints, for printf and a failed assert.
#pragma once

#include "basics.hpp"

namespace emulator {

// The address that a kernel gets as a hidden argument.
U64 hostcall_buffer();

// A wave sleeps until its call is answered, so this is called whenever one sleeps.
void answer_hostcalls();

}  // namespace emulator
