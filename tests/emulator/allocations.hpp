// All the memory that a kernel can reach.
#pragma once

#include "basics.hpp"

namespace emulator {

enum class Origin {
  device,       // hipMalloc
  fine_device,  // hipExtMallocWithFlags, fine-grained
  mapped,       // hipMemMap
  hsa,          // hsa_amd_memory_pool_allocate, behind HIP's back
  pinned,       // hipHostMalloc
  registered,   // hipHostRegister
  managed,      // hipMallocManaged
  internal,     // code objects and kernel arguments
};

struct Allocation {
  U64 address = 0;  // as kernels see it; the host faults there unless it equals `bytes`
  U64 size = 0;
  Byte* bytes = nullptr;
  Origin origin = Origin::internal;
  int device = 0;
  U32 id = 0;

  bool holds(U64 at, U64 count) const {
    return at - address < size && count <= address + size - at;
  }
  bool in_vram() const { return origin <= Origin::hsa; }
  // A code object's variables are coarse-grained, like hipMalloc's memory.
  bool fine_grained() const {
    return origin == Origin::fine_device || !(in_vram() || origin == Origin::internal);
  }
};

constexpr U64 memory_size = U64{8} << 30;

// Addresses that nothing else will take, with a page behind them that belongs to no allocation.
U64 reserve(U64 size);
void unreserve(U64 address, U64 size);

// Null if there is no room. `host` is registered memory, and `address` a reserved one to map at.
const Allocation* allocate(U64 size, Origin origin, int device, void* host = nullptr,
                           U64 address = 0);
void release(const Allocation& allocation);

// Null if there is none.
const Allocation* allocation_at(U64 address);
// Registered memory is found by its host address too.
const Allocation* allocation_of(const void* pointer);

}  // namespace emulator
