#include "api/status.hpp"

#include "backends/backend.hpp"

#include <cstdio>
#include <new>

namespace triarch::impl {
namespace {

// The buffer has a fixed size, so that running out of memory can be reported too.
thread_local char last_error[2048];

}  // namespace

triarch_status report_current_exception(const char* function) noexcept {
  const auto report = [&](triarch_status status, const char* message) {
    std::snprintf(last_error, sizeof last_error, "%s: %s", function, message);
    return status;
  };
  try {
    throw;
  } catch (const Failure& failure) {
    return report(failure.status, failure.what());
  } catch (const std::bad_alloc&) {
    return report(
        TRIARCH_ERROR_OUT_OF_MEMORY,
        "out of memory. Free some, as with triarch_release_scratch(), or pass less data.");
  } catch (const std::exception& other) {
    return report(TRIARCH_ERROR_RUNTIME, other.what());
  } catch (...) {
    return report(TRIARCH_ERROR_RUNTIME, "the vendor's runtime failed, and gave no message.");
  }
}

}  // namespace triarch::impl

const char* triarch_last_error(void) {
  return triarch::impl::last_error;
}

const char* triarch_version(void) {
  return TRIARCH_VERSION;
}

const char* triarch_backend_name(triarch_backend backend) {
  switch (backend) {
    case TRIARCH_BACKEND_AUTO: return "auto";
    case TRIARCH_BACKEND_CPU: return "cpu";
    case TRIARCH_BACKEND_CUDA: return "cuda";
    case TRIARCH_BACKEND_HIP: return "hip";
    case TRIARCH_BACKEND_SYCL: return "sycl";
    default: return "unknown";
  }
}
