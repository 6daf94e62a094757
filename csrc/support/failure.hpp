// The exception that carries a status of the C interface.
#pragma once

#include <triarch/triarch.h>

#include <stdexcept>
#include <string>

namespace triarch::impl {

class __attribute__((visibility("default"))) Failure : public std::runtime_error {
 public:
  Failure(triarch_status code, const std::string& message)
      : std::runtime_error(message), status(code) {}
  triarch_status status;
};

[[noreturn]] inline void reject(const std::string& message) {
  throw Failure(TRIARCH_ERROR_INVALID_ARGUMENT, message);
}

}  // namespace triarch::impl
