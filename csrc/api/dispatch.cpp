#include "api/dispatch.hpp"

#include "api/modules.hpp"
#include "support/amd_memory.hpp"
#include "support/nvidia_memory.hpp"

#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

namespace triarch::impl {
namespace {

LoadedLibrary sycl_runtime("libsycl");

// Returns whether an access to the array's first or last byte would fault. These system calls
// report a fault instead of raising it. Where a sandbox forbids them, the memory is taken as valid.
bool faults(const Array& array) {
  char bytes[2] = {};
  const iovec mine{bytes, 2};
  const iovec ends[] = {{const_cast<void*>(array.start), 1}, {const_cast<Byte*>(array.last()), 1}};
  const pid_t self = getpid();
  ssize_t moved = process_vm_readv(self, &mine, 1, ends, 2, 0);
  if (moved == 2 && array.written) moved = process_vm_writev(self, &mine, 1, ends, 2, 0);
  return moved < 0 ? errno == EFAULT : moved < 2;
}

}  // namespace

Dispatch requested(const triarch_context* context) {
  if (!context) return {};
  // This is the size of the struct's first version. It must not change when fields are added.
  constexpr std::size_t least_size = offsetof(triarch_context, stream) + sizeof(void*);
  if (context->size < least_size || context->size > 4096) {
    reject("context.size is " + std::to_string(context->size) +
           ". Initialise the context with TRIARCH_CONTEXT_INIT.");
  }
  const auto* bytes = reinterpret_cast<const Byte*>(context);
  if (context->size > sizeof *context &&
      std::any_of(bytes + sizeof *context, bytes + context->size, [](Byte b) { return b != 0; })) {
    reject("the context sets fields that Triarch " TRIARCH_VERSION
           " does not know. Run with the library that the program was compiled for.");
  }
  if (context->backend < TRIARCH_BACKEND_AUTO || context->backend > TRIARCH_BACKEND_SYCL) {
    reject("context.backend is " + std::to_string(context->backend) +
           ". Use one of the TRIARCH_BACKEND_* constants.");
  }
  if (context->device < -1) {
    reject("context.device is " + std::to_string(context->device) +
           ". Give a device number, or -1 for the device that holds the memory.");
  }
  constexpr std::size_t with_allocator = offsetof(triarch_context, allocator) + sizeof(void*);
  const triarch_allocator* const allocator =
      context->size >= with_allocator ? context->allocator : nullptr;
  if (allocator && !(allocator->allocate && allocator->release)) {
    reject("context.allocator lacks a function. Set both allocate and release, or pass null.");
  }
  return {context->backend, {context->device, context->stream, allocator}};
}

triarch_backend owner(const void* address) {
  if (nvidia_memory(address).on_device) return TRIARCH_BACKEND_CUDA;
  if (amd_memory(address).on_device) return TRIARCH_BACKEND_HIP;
  if (sycl_runtime.present() && is_installed(TRIARCH_BACKEND_SYCL) &&
      backend(TRIARCH_BACKEND_SYCL).owns(address)) {
    return TRIARCH_BACKEND_SYCL;
  }
  return TRIARCH_BACKEND_CPU;
}

Dispatch settle(Dispatch request, triarch_backend memory_owner) {
  if (request.backend == TRIARCH_BACKEND_AUTO) {
    request.backend = memory_owner;
  } else if (memory_owner != TRIARCH_BACKEND_CPU && memory_owner != request.backend) {
    reject(std::string("the context names the ") + triarch_backend_name(request.backend) +
           " backend, but the memory belongs to " + triarch_backend_name(memory_owner) +
           ". Leave the backend at TRIARCH_BACKEND_AUTO, or copy the data.");
  }
  if (request.backend == TRIARCH_BACKEND_CPU &&
      (request.options.stream || request.options.device > 0)) {
    reject(
        "the context has a stream or a device number, but the call would run on the CPU. Name "
        "the GPU backend in the context, or leave them out.");
  }
  return request;
}

Dispatch locate(Dispatch request, std::vector<Array> arrays) {
  const Array* leader = &arrays.front();
  triarch_backend home = owner(leader->start);
  for (std::size_t i = 1; i < arrays.size(); ++i) {
    const triarch_backend other = owner(arrays[i].start);
    if (other == home) continue;
    // A backend that the caller names may reach host memory, and decides that itself.
    const bool one_on_host = home == TRIARCH_BACKEND_CPU || other == TRIARCH_BACKEND_CPU;
    if (!one_on_host || request.backend == TRIARCH_BACKEND_AUTO) {
      reject_apart(*leader, triarch_backend_name(home), arrays[i], triarch_backend_name(other));
    }
    if (home == TRIARCH_BACKEND_CPU) {
      leader = &arrays[i];
      home = other;
    }
  }
  request = settle(std::move(request), home);
  if (request.backend == TRIARCH_BACKEND_CPU) {
    for (const Array& array : arrays) require_host_access(array);
  }
  request.options.arrays = std::move(arrays);
  return request;
}

void require_host_access(const Array& array) {
  if (!faults(array)) return;
  const std::string what = std::string(array.name) + " is not " + std::to_string(array.bytes) +
                           " bytes of " + (array.written ? "writable" : "readable") +
                           " host memory. ";
  if (sycl_runtime.present() && !is_installed(TRIARCH_BACKEND_SYCL)) {
    throw Failure(TRIARCH_ERROR_MISSING_MODULE,
                  what +
                      "If it is SYCL device memory, it needs the sycl module: build Triarch with "
                      "TRIARCH_BACKEND=sycl and install it into the same prefix.");
  }
  reject(what +
         "Check the pointer and the size. Memory of a SYCL context of your own needs its queue in "
         "the context.");
}

}  // namespace triarch::impl
