// Asks AMD's runtimes about an address. HSA comes first: OpenMP offload allocates through it, and
// HIP does not know that memory. The layouts and constants are those of hsa_ext_amd.h and
// hip_runtime_api.h, which the core is built without; backends/cuda_hip/vendor_hip.hpp checks them.
#pragma once

#include "support/loaded_library.hpp"

#include <cstdint>

namespace triarch::impl {

struct HsaPointerInfo {
  std::uint32_t size;
  std::int32_t type;
  void* agent_base;
  void* host_base;
  std::size_t bytes;
  void* user_data;
  std::uint64_t owner;
  std::uint32_t flags;
};

struct HipPointerInfo {
  int type;
  int device;
  void* device_pointer;
  void* host_pointer;
  int managed;
  unsigned flags;
};

// Pointer types from `hsa_reserved_range` up denote address ranges reserved for mapping memory.
enum : int { hsa_unknown_pointer = 0, hsa_reserved_range = 5 };
enum : int { hsa_gpu = 1, hsa_coarse_grained = 4, hip_device_memory = 2 };
enum : int { hsa_device_type = 17, hsa_pci_location = 0xA006, hsa_pci_domain = 0xA00F };

inline LoadedLibrary hsa_runtime("libhsa-runtime64");
inline LoadedLibrary hip_runtime("libamdhip64");

struct AmdMemory {
  bool on_device = false;  // managed memory included
  bool pinned = false;
  bool coarse_grained = false;
  bool has_location = false;
  std::uint32_t domain = 0;
  std::uint32_t location = 0;  // bus << 8 | device << 3 | function
};

// Returns what a HIP runtime knows of device or managed memory, and all zeros for other addresses.
inline HipPointerInfo hip_pointer_info(const void* address) {
  for (void* const library : hip_runtime.copies()) {
    const auto query =
        find_in<int(HipPointerInfo*, const void*)>(library, "hipPointerGetAttributes");
    HipPointerInfo info{};
    if (query && query(&info, address) != 0) {
      // ROCm 5 fails on plain host memory. The error is cleared, or the caller's next check would
      // see it.
      if (const auto clear = find_in<int()>(library, "hipGetLastError")) clear();
    } else if (info.managed || info.type == hip_device_memory) {
      return info;
    }
  }
  return {};
}

inline AmdMemory amd_memory(void* hsa, const void* address) {
  const auto query =
      find_in<int(const void*, HsaPointerInfo*, void*, void*, void*)>(hsa, "hsa_amd_pointer_info");
  const auto ask = find_in<int(std::uint64_t, int, void*)>(hsa, "hsa_agent_get_info");
  HsaPointerInfo info{};
  info.size = sizeof info;
  // A runtime that is not initialised fails here, and owns no memory.
  if (!query || !ask || query(address, &info, nullptr, nullptr, nullptr) != 0) return {};
  AmdMemory memory;
  int owner_type = 0;
  const bool known = info.type != hsa_unknown_pointer && info.owner != 0;
  if (known && ask(info.owner, hsa_device_type, &owner_type) == 0 && owner_type == hsa_gpu) {
    memory.on_device = true;
    memory.coarse_grained = info.flags & hsa_coarse_grained;
    memory.has_location = ask(info.owner, hsa_pci_location, &memory.location) == 0 &&
                          ask(info.owner, hsa_pci_domain, &memory.domain) == 0;
  } else {
    // HSA says that memory from hipMemMap belongs to the CPU or, in older versions, to no agent.
    const HipPointerInfo hip = hip_pointer_info(address);
    const bool mapped =
        info.type >= hsa_reserved_range || (!known && hip.type == hip_device_memory);
    memory.on_device = hip.managed || mapped;
    memory.pinned = known && !memory.on_device;
  }
  return memory;
}

// Asks every loaded HSA runtime, as PyTorch's wheel brings its own, before or after the system's.
inline AmdMemory amd_memory(const void* address) {
  for (void* const hsa : hsa_runtime.copies()) {
    const AmdMemory memory = amd_memory(hsa, address);
    if (memory.on_device || memory.pinned) return memory;
  }
  return {};
}

}  // namespace triarch::impl
