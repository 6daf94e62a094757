// The memory functions of the C interface.
#include "api/dispatch.hpp"
#include "api/modules.hpp"
#include "api/status.hpp"

using namespace triarch::impl;

triarch_status triarch_malloc(void** pointer, size_t bytes, const triarch_context* context) {
  return guarded(__func__, [&] {
    if (!pointer) reject("pointer is null. Pass the address of the pointer to set.");
    *pointer = nullptr;
    const Dispatch request = requested(context);
    const bool named = request.backend != TRIARCH_BACKEND_AUTO;
    const Dispatch at = settle(request, named ? request.backend : default_backend());
    if (bytes) *pointer = backend(at.backend).allocate(bytes, at.options);
  });
}

triarch_status triarch_malloc_beside(void** pointer, size_t bytes, const void* other) {
  return guarded(__func__, [&] {
    if (!pointer || !other) reject(std::string(pointer ? "other" : "pointer") + " is null.");
    *pointer = nullptr;
    RunOptions options;
    options.arrays = {{"other", other, 1, false}};
    if (bytes) *pointer = backend(owner(other)).allocate(bytes, options);
  });
}

triarch_status triarch_free(void* pointer, const triarch_context* context) {
  return guarded(__func__, [&] {
    const Dispatch request = requested(context);
    if (!pointer) return;
    const Dispatch at = settle(request, owner(pointer));
    backend(at.backend).release(pointer, at.options);
  });
}

triarch_status triarch_memcpy(void* to, const void* from, size_t bytes,
                              const triarch_context* context) {
  return guarded(__func__, [&] {
    const Dispatch request = requested(context);
    if (!bytes) return;
    if (!to || !from) reject(std::string(to ? "from" : "to") + " is null, and bytes is not 0.");
    const triarch_backend to_owner = owner(to), from_owner = owner(from);
    const bool to_host = to_owner == TRIARCH_BACKEND_CPU;
    if (!to_host && from_owner != TRIARCH_BACKEND_CPU && to_owner != from_owner) {
      reject(std::string("cannot copy from ") + triarch_backend_name(from_owner) + " memory to " +
             triarch_backend_name(to_owner) + " memory. Copy through the host.");
    }
    const Dispatch at = settle(request, to_host ? from_owner : to_owner);
    if (at.backend == TRIARCH_BACKEND_CPU) {
      require_host_access({"from", from, bytes, false});
      require_host_access({"to", to, bytes, true});
    }
    backend(at.backend).copy(to, from, bytes, at.options);
  });
}

triarch_status triarch_synchronize(const triarch_context* context) {
  return guarded(__func__, [&] {
    const Dispatch request = requested(context);
    if (request.backend == TRIARCH_BACKEND_AUTO) {
      reject("no memory tells which backend to wait for. Name it in the context.");
    }
    const Dispatch at = settle(request, request.backend);
    backend(at.backend).synchronize(at.options);
  });
}

triarch_status triarch_backend_of(const void* pointer, triarch_backend* backend) {
  return guarded(__func__, [&] {
    if (!pointer || !backend) reject(std::string(pointer ? "backend" : "pointer") + " is null.");
    *backend = owner(pointer);
  });
}

triarch_status triarch_device_of(const void* pointer, int32_t* device) {
  return guarded(__func__, [&] {
    if (!pointer || !device) reject(std::string(pointer ? "device" : "pointer") + " is null.");
    *device = backend(owner(pointer)).device_of(pointer);
  });
}

triarch_status triarch_scratch_bytes(size_t* bytes) {
  return guarded(__func__, [&] {
    if (!bytes) reject("bytes is null. Pass the address of the count to set.");
    *bytes = 0;
    for (Backend* loaded : loaded_backends()) *bytes += loaded->scratch_bytes();
  });
}

triarch_status triarch_release_scratch(void) {
  return guarded(__func__, [] {
    for (Backend* loaded : loaded_backends()) loaded->release_scratch();
  });
}
