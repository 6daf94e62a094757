// Asks NVIDIA's driver about an address. The driver knows every allocation, whichever runtime made
// it. The constants are those of cuda.h, which the core is built without.
#pragma once

#include "support/loaded_library.hpp"

#include <cstdint>

namespace triarch::impl {

inline LoadedLibrary nvidia_driver("libcuda");

struct NvidiaMemory {
  bool on_device = false;  // managed memory included
  bool pinned = false;
  int device = -1;
  void* context = nullptr;  // null for memory from a pool or the virtual memory interface
};

inline NvidiaMemory nvidia_memory(const void* address) {
  if (!nvidia_driver.present()) return {};
  static std::atomic<int (*)(unsigned, int*, void**, std::uintptr_t)> known{};
  const auto query = nvidia_driver.find("cuPointerGetAttributes", known);
  enum { context = 1, memory_type = 2, is_managed = 8, device_ordinal = 9 };
  enum { host_memory = 1, device_memory = 2 };
  NvidiaMemory memory;
  unsigned type = 0, managed = 0;
  int attributes[] = {context, memory_type, is_managed, device_ordinal};
  void* answers[] = {&memory.context, &type, &managed, &memory.device};
  // A driver that is not initialised fails here, and owns no memory.
  if (!query || query(4, attributes, answers, reinterpret_cast<std::uintptr_t>(address))) return {};
  memory.on_device = type == device_memory || managed;
  memory.pinned = type == host_memory && !managed;
  return memory;
}

}  // namespace triarch::impl
