// Turns exceptions into the statuses and messages of the C interface.
#pragma once

#include <triarch/triarch.h>

namespace triarch::impl {

// Stores the current exception's message and returns its status. Call it inside a catch block.
triarch_status report_current_exception(const char* function) noexcept;

template <class F>
triarch_status guarded(const char* function, const F& f) noexcept {
  try {
    f();
    return TRIARCH_SUCCESS;
  } catch (...) {
    return report_current_exception(function);
  }
}

}  // namespace triarch::impl
