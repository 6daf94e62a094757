// HIP's memory of each kind, its copies, and what it tells of a pointer.
#include "runtime.hpp"

#include <algorithm>
#include <cstring>
#include <memory>

using namespace emulator;

struct ihipMemGenericAllocationHandle {
  int device;
};

namespace {

U64 number(const void* pointer) {
  return reinterpret_cast<U64>(pointer);
}

hipError_t allocate_as(Origin origin, void** memory, size_t size) {
  return api([&] {
    *memory = nullptr;
    if (!size) return;
    const Allocation* const made = allocate(size, origin, current_device);
    require(made, hipErrorOutOfMemory);
    *memory = reinterpret_cast<void*>(made->address);
  });
}

const Allocation& known(const void* pointer) {
  const Allocation* const found = allocation_of(pointer);
  require(found);
  return *found;
}

U64 offset_in(const Allocation& allocation, const void* pointer) {
  const bool on_device = allocation.holds(number(pointer), 1);
  return number(pointer) - (on_device ? allocation.address : number(allocation.bytes));
}

// Where the emulator keeps these bytes.
Byte* bytes_of(const void* pointer, size_t size) {
  const Allocation* const found = allocation_of(pointer);
  if (!found) return static_cast<Byte*>(const_cast<void*>(pointer));
  require(size <= found->size - offset_in(*found, pointer));
  return found->bytes + offset_in(*found, pointer);
}

hipError_t then_wait(hipError_t status) {
  return status ? status : hipDeviceSynchronize();
}

template <class T>
hipError_t fill(void* to, T value, size_t count, hipStream_t stream) {
  return api([&] {
    T* const start = reinterpret_cast<T*>(bytes_of(to, count * sizeof value));
    enqueue(stream, [=] { std::fill_n(start, count, value); });
  });
}

}  // namespace

#define FILL(bits, T)                                                                       \
  hipError_t hipMemsetD##bits##Async(void* to, T value, size_t count, hipStream_t stream) { \
    return fill(to, value, count, stream);                                                  \
  }                                                                                         \
  hipError_t hipMemsetD##bits(void* to, T value, size_t count) {                            \
    return fill(to, value, count, nullptr);                                                 \
  }
FILL(8, unsigned char)
FILL(16, unsigned short)
FILL(32, int)
#undef FILL

hipError_t hipMalloc(void** memory, size_t size) {
  return allocate_as(Origin::device, memory, size);
}

hipError_t hipMallocAsync(void** memory, size_t size, hipStream_t) {
  return hipMalloc(memory, size);
}

hipError_t hipExtMallocWithFlags(void** memory, size_t size, unsigned flags) {
  return allocate_as(flags ? Origin::fine_device : Origin::device, memory, size);
}

hipError_t hipMallocManaged(void** memory, size_t size, unsigned) {
  return allocate_as(Origin::managed, memory, size);
}

hipError_t hipHostMalloc(void** memory, size_t size, unsigned) {
  return allocate_as(Origin::pinned, memory, size);
}

hipError_t hipFree(void* memory) {
  return api([&] {
    if (!memory) return;
    drain();
    require(offset_in(known(memory), memory) == 0);
    release(known(memory));
  });
}

// A graph's memory lasts as long as the graph.
hipError_t hipFreeAsync(void* memory, hipStream_t stream) {
  return api([&] {
    require(offset_in(known(memory), memory) == 0);
    const std::shared_ptr<void> held(memory, [](void* mine) { release(known(mine)); });
    enqueue(stream, [held] {});
  });
}

hipError_t hipHostFree(void* memory) {
  return hipFree(memory);
}

// Its address on the device is another, as it may be on real hardware.
hipError_t hipHostRegister(void* memory, size_t size, unsigned) {
  return api([&] { allocate(size, Origin::registered, current_device, memory); });
}

hipError_t hipHostUnregister(void* memory) {
  return hipFree(memory);
}

hipError_t hipHostGetDevicePointer(void** on_device, void* memory, unsigned) {
  return api([&] {
    *on_device = reinterpret_cast<void*>(known(memory).address + offset_in(known(memory), memory));
  });
}

hipChannelFormatDesc hipCreateChannelDesc(int x, int y, int z, int w, hipChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

hipError_t hipMemGetInfo(size_t* free, size_t* total) {
  return api([&] { *free = *total = memory_size; });
}

hipError_t hipMemGetAllocationGranularity(size_t* size, const hipMemAllocationProp*,
                                          hipMemAllocationGranularity_flags) {
  return api([&] { *size = 4096; });
}

hipError_t hipMemAddressReserve(void** start, size_t size, size_t, void*, unsigned long long) {
  return api([&] { *start = reinterpret_cast<void*>(reserve(size)); });
}

hipError_t hipMemAddressFree(void* start, size_t size) {
  return api([&] { unreserve(number(start), size); });
}

hipError_t hipMemCreate(hipMemGenericAllocationHandle_t* handle, size_t,
                        const hipMemAllocationProp* properties, unsigned long long) {
  return api([&] { *handle = new ihipMemGenericAllocationHandle{properties->location.id}; });
}

hipError_t hipMemRelease(hipMemGenericAllocationHandle_t handle) {
  return api([&] { delete handle; });
}

hipError_t hipMemMap(void* start, size_t size, size_t, hipMemGenericAllocationHandle_t handle,
                     unsigned long long) {
  return api([&] { allocate(size, Origin::mapped, handle->device, nullptr, number(start)); });
}

hipError_t hipMemSetAccess(void* start, size_t, const hipMemAccessDesc*, size_t) {
  return api([&] { known(start); });
}

hipError_t hipMemUnmap(void* start, size_t) {
  return hipFree(start);
}

// A copy from or to plain host memory is complete on return.
hipError_t hipMemcpyAsync(void* to, const void* from, size_t size, hipMemcpyKind,
                          hipStream_t stream) {
  return api([&] {
    if (!size) return;
    enqueue(stream, std::bind(std::memmove, bytes_of(to, size), bytes_of(from, size), size));
    if (!allocation_of(to) || !allocation_of(from)) drain();
  });
}

hipError_t hipMemcpyWithStream(void* to, const void* from, size_t size, hipMemcpyKind kind,
                               hipStream_t stream) {
  return then_wait(hipMemcpyAsync(to, from, size, kind, stream));
}

hipError_t hipMemcpy(void* to, const void* from, size_t size, hipMemcpyKind kind) {
  return hipMemcpyWithStream(to, from, size, kind, nullptr);
}

hipError_t hipMemcpyDtoH(void* to, hipDeviceptr_t from, size_t size) {
  return hipMemcpy(to, from, size, hipMemcpyDeviceToHost);
}

// Managed memory never moves here.
hipError_t hipMemPrefetchAsync(const void* memory, size_t, int, hipStream_t) {
  return api([&] { require(known(memory).origin == Origin::managed); });
}

hipError_t hipMemAdvise(const void* memory, size_t size, hipMemoryAdvise, int device) {
  return hipMemPrefetchAsync(memory, size, device, nullptr);
}

hipError_t hipMemsetAsync(void* to, int value, size_t size, hipStream_t stream) {
  return api([&] {
    if (size) known(to), enqueue(stream, std::bind(std::memset, bytes_of(to, size), value, size));
  });
}

hipError_t hipMemset(void* to, int value, size_t size) {
  return hipMemsetAsync(to, value, size, nullptr);
}

hipError_t hipPointerGetAttributes(hipPointerAttribute_t* attributes, const void* pointer) {
  return api([&] {
    *attributes = {.type = hipMemoryTypeUnregistered, .device = hipInvalidDeviceId};
    const Allocation* const found = allocation_of(pointer);
    if (!found) return;
    const U64 offset = offset_in(*found, pointer);
    attributes->isManaged = found->origin == Origin::managed;
    attributes->type = attributes->isManaged ? hipMemoryTypeManaged
                       : found->in_vram()    ? hipMemoryTypeDevice
                                             : hipMemoryTypeHost;
    // One stand-in object on the first device answers for all that HSA allocated by itself.
    attributes->device = found->origin == Origin::hsa ? 0 : found->device;
    attributes->devicePointer = reinterpret_cast<void*>(found->address + offset);
    attributes->hostPointer = found->in_vram() ? nullptr : found->bytes + offset;
  });
}

hipError_t hipPointerGetAttribute(void* value, hipPointer_attribute attribute, void* pointer) {
  if (attribute != HIP_POINTER_ATTRIBUTE_BUFFER_ID) {
    stop("unknown pointer attribute " + std::to_string(attribute));
  }
  return api([&] { *static_cast<U32*>(value) = known(pointer).id; });
}
