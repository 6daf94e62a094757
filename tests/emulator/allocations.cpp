#include "allocations.hpp"

#include <sys/mman.h>

#include <cstring>
#include <map>

namespace emulator {
namespace {

constexpr U64 page = 4096;
// Never destroyed: programs free memory from their own static destructors.
auto& allocations = *new std::map<U64, Allocation>;

void* map(U64 size, int protection) {
  return mmap(nullptr, size, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

}  // namespace

U64 reserve(U64 size) {
  return reinterpret_cast<U64>(map(size + 2 * page, PROT_NONE));
}

void unreserve(U64 address, U64 size) {
  munmap(reinterpret_cast<void*>(address / page * page), size + 2 * page);
}

const Allocation* allocate(U64 size, Origin origin, int device, void* host, U64 address) {
  static U32 last_id = 0;
  if (size > memory_size) return nullptr;
  if (!address) address = reserve(size) + reinterpret_cast<U64>(host) % page;
  Allocation made{address, size, static_cast<Byte*>(host), origin, device, ++last_id};
  if (made.in_vram()) {
    made.bytes = new Byte[size];
  } else if (!host) {
    made.bytes = reinterpret_cast<Byte*>(address);
    mprotect(made.bytes, size, PROT_READ | PROT_WRITE);
  }
  if (!host) std::memset(made.bytes, garbage, size);
  return &(allocations[address] = made);
}

void release(const Allocation& allocation) {
  if (allocation.in_vram()) delete[] allocation.bytes;
  if (allocation.origin != Origin::mapped) unreserve(allocation.address, allocation.size);
  allocations.erase(U64{allocation.address});
}

const Allocation* allocation_at(U64 address) {
  auto after = allocations.upper_bound(address);
  if (after == allocations.begin()) return nullptr;
  const Allocation& before = (--after)->second;
  return before.holds(address, 1) ? &before : nullptr;
}

const Allocation* allocation_of(const void* pointer) {
  if (const Allocation* found = allocation_at(reinterpret_cast<U64>(pointer))) return found;
  for (const auto& [address, each] : allocations) {
    const U64 offset = static_cast<const Byte*>(pointer) - each.bytes;
    if (each.origin == Origin::registered && offset < each.size) return &each;
  }
  return nullptr;
}

}  // namespace emulator
