#include "allocations.hpp"

#include <sys/mman.h>

#include <cstring>
#include <map>
#include <utility>

namespace emulator {
namespace {

constexpr U64 page = 4096;
// Never destroyed: programs free memory from their own static destructors.
auto& allocations = *new std::map<U64, Allocation>;

// The emulator's own memory is kept far from the program's. It would otherwise take the addresses
// that the program has just freed, and hide a kernel's use of them.
constexpr U64 own_region = U64{1} << 45;

U64 reserve_near(U64 hint, U64 size) {
  void* const near = reinterpret_cast<void*>(hint);
  return reinterpret_cast<U64>(
      mmap(near, size + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
}

U64 reserve_own(U64 size) {
  static U64 next = own_region;
  return reserve_near(std::exchange(next, next + (size / page + 3) * page), size);
}

}  // namespace

U64 reserve(U64 size) {
  return reserve_near(0, size);
}

void unreserve(U64 address, U64 size) {
  munmap(reinterpret_cast<void*>(address / page * page), size + 2 * page);
}

const Allocation* allocate(U64 size, Origin origin, int device, void* host, U64 address) {
  static U32 last_id = 0;
  if (size > memory_size) return nullptr;
  if (origin == Origin::internal) address = reserve_own(size);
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
