// The interface between the core and a backend. It is private, as a module serves only the core of
// its own version.
#pragma once

#include "algorithms/energy/job.hpp"
#include "algorithms/scatter/jobs.hpp"
#include "algorithms/sort/jobs.hpp"
#include "support/failure.hpp"

#include <variant>
#include <vector>

namespace triarch::impl {

// An argument that a call reads or writes, by the name that the caller knows.
struct Array {
  const char* name;
  const void* start;  // the lowest address
  std::size_t bytes;  // not 0
  bool written;
  std::size_t period = 1, used = 1;  // the array has the first `used` bytes of every `period`

  const Byte* last() const { return static_cast<const Byte*>(start) + bytes - 1; }
};

[[noreturn]] inline void reject_overrun(const Array& array) {
  reject(std::string("the allocation at ") + array.name + " is smaller than the " +
         std::to_string(array.bytes) + " bytes that the call needs. Check the counts and types.");
}

[[noreturn]] inline void reject_apart(const Array& one, const std::string& its_place,
                                      const Array& other, const std::string& other_place) {
  reject(std::string(one.name) + " is on " + its_place + ", but " + other.name + " is on " +
         other_place + ". Copy the arrays to one device.");
}

// Where the caller asked a call to run, and the memory that it must reach there.
struct RunOptions {
  int device = -1;
  void* stream = nullptr;
  const triarch_allocator* allocator = nullptr;
  std::vector<Array> arrays = {};
};

using AnyJob =
    std::variant<SortJob, ArgsortJob, PairsJob, ScatterJob, MakePlanJob, ApplyPlanJob, EnergyJob>;

class Backend {
 public:
  // Throws TRIARCH_ERROR_NO_DEVICE, with the reason, if there is nothing to run on.
  virtual void require_device() = 0;
  // Returns the names in the order of the device numbers. May throw as require_device does.
  virtual std::vector<std::string> device_names() { return {}; }
  // Returns whether the address is this backend's memory. Only a backend whose runtime has a C++
  // interface overrides it, as the core asks the other runtimes itself.
  virtual bool owns(const void*) { return false; }
  virtual int device_of(const void*) { return -1; }

  // Allocates on the device of the array in `options`, if there is one.
  virtual void* allocate(std::size_t bytes, const RunOptions& options) = 0;
  virtual void release(void* memory, const RunOptions& options) = 0;
  virtual void copy(void* to, const void* from, std::size_t bytes, const RunOptions& options) = 0;
  virtual void synchronize(const RunOptions& options) = 0;

  virtual void execute(const AnyJob& job, const RunOptions& options) = 0;

  virtual std::size_t scratch_bytes() = 0;
  virtual void release_scratch() = 0;

 protected:
  // Backends are never destroyed, as their runtime may already be gone when the process ends.
  ~Backend() = default;
};

// Implements `execute` for a backend. `Derived::with_executor(options, f)` calls f with an executor
// for the device in `options`, and the overload `run(executor, job)` does the work. A backend that
// must change the job first defines its own `start` instead.
template <class Derived>
class BackendOf : public Backend {
 public:
  void execute(const AnyJob& any, const RunOptions& options) final {
    std::visit([&](const auto& job) { self().start(job, options); }, any);
  }

  template <class Job>
  void start(const Job& job, const RunOptions& options) {
    self().with_executor(options, [&](auto& executor) { run(executor, job); });
  }

 private:
  Derived& self() { return static_cast<Derived&>(*this); }
};

inline void require_device_number(int device, std::size_t count) {
  if (device >= 0 && static_cast<std::size_t>(device) >= count) {
    throw Failure(TRIARCH_ERROR_NO_DEVICE, "context.device is " + std::to_string(device) +
                                               ", but this process sees " + std::to_string(count) +
                                               " device(s), numbered from 0.");
  }
}

}  // namespace triarch::impl

// C++ objects and exceptions pass between the core and a module, so both need one C++ library.
#if defined(_LIBCPP_VERSION)
#define TRIARCH_CXX_LIBRARY "libc++"
#elif defined(_GLIBCXX_DEBUG)
#define TRIARCH_CXX_LIBRARY "libstdc++ in debug mode"
#elif !_GLIBCXX_USE_CXX11_ABI
#define TRIARCH_CXX_LIBRARY "libstdc++ with _GLIBCXX_USE_CXX11_ABI=0"
#else
#define TRIARCH_CXX_LIBRARY "libstdc++"
#endif
#define TRIARCH_MODULE_VERSION TRIARCH_BUILD " for " TRIARCH_CXX_LIBRARY

// triarch_module is the only symbol that a module exports. It returns the module's version, and
// sets `*backend` if that version equals `core_version`.
extern "C" TRIARCH_API const char* triarch_module(const char* core_version,
                                                  triarch::impl::Backend** backend);

#define TRIARCH_DEFINE_MODULE(Type)                                                        \
  static triarch::impl::Backend* const the_backend = new Type;                             \
  const char* triarch_module(const char* core_version, triarch::impl::Backend** backend) { \
    if (std::string(core_version) == TRIARCH_MODULE_VERSION) *backend = the_backend;       \
    return TRIARCH_MODULE_VERSION;                                                         \
  }
