// What the core asks of a backend. Private: a module serves only the core of its own version.
#pragma once

#include "common/sort_job.hpp"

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

[[noreturn]] inline void reject_overrun(const SortJob& job) {
  reject("the allocation at records is smaller than count * record_size, " +
         std::to_string(job.bytes()) + " bytes. Check both.");
}

struct Place {
  int device = -1;
  void* stream = nullptr;
};

class Backend {
 public:
  // Throws TRIARCH_ERROR_NO_DEVICE, with the reason, if there is nothing to run on.
  virtual void require_device() = 0;
  // Only for a runtime that the core cannot ask by itself, as its interface is C++.
  virtual bool owns(const void*) { return false; }

  virtual void* allocate(std::size_t bytes, const Place& place) = 0;
  virtual void release(void* memory, const Place& place) = 0;
  virtual void copy(void* to, const void* from, std::size_t bytes, const Place& place) = 0;
  virtual void sort_records(const SortJob& job, const Place& place) = 0;

  virtual std::size_t scratch_bytes() = 0;
  virtual void release_scratch() = 0;

 protected:
  // Backends live until the process ends: by then their runtime may be gone.
  ~Backend() = default;
};

// Both GPU runtimes and oneDPL count items in 32 bits at their fastest.
inline void require_device_sized(const SortJob& job) {
  if (job.count > UINT32_MAX) {
    reject("count is " + std::to_string(job.count) +
           ", and a device sorts at most 4294967295 records at once. Sort them in parts.");
  }
  if (job.record_size > INT32_MAX) {
    reject("record_size is " + std::to_string(job.record_size) +
           ", and a device sorts records of less than 2 GiB. Sort indices of them instead.");
  }
}

inline void require_device_number(int device, std::size_t count) {
  if (device >= 0 && static_cast<std::size_t>(device) >= count) {
    throw Failure(TRIARCH_ERROR_NO_DEVICE, "context.device is " + std::to_string(device) +
                                               ", but this process sees " + std::to_string(count) +
                                               " device(s), numbered from 0.");
  }
}

}  // namespace triarch::impl

// The one symbol of a module. Returns its version, and its backend if that is `core_version`.
extern "C" TRIARCH_API const char* triarch_module(const char* core_version,
                                                  triarch::impl::Backend** backend);

#define TRIARCH_DEFINE_MODULE(Type)                                                        \
  const char* triarch_module(const char* core_version, triarch::impl::Backend** backend) { \
    if (std::string(core_version) == TRIARCH_VERSION) *backend = new Type;                 \
    return TRIARCH_VERSION;                                                                \
  }
