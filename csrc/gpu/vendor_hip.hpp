// gpu/vendor.hpp for HIP.
#pragma once

#include "common/amd_memory.hpp"
#include "gpu/runtime.hpp"

#if __has_include(<hsa/hsa_ext_amd.h>)
#include <hsa/hsa_ext_amd.h>
#endif

#include <cstdio>

namespace triarch::impl {

static_assert(sizeof(HipPointerInfo) == sizeof(hipPointerAttribute_t));
static_assert(offsetof(HipPointerInfo, managed) == offsetof(hipPointerAttribute_t, isManaged));
#if __has_include(<hsa/hsa_ext_amd.h>)
static_assert(offsetof(HsaPointerInfo, type) == offsetof(hsa_amd_pointer_info_t, type));
static_assert(offsetof(HsaPointerInfo, owner) == offsetof(hsa_amd_pointer_info_t, agentOwner));
static_assert(hsa_unknown_pointer == int{HSA_EXT_POINTER_TYPE_UNKNOWN} &&
              hsa_gpu == int{HSA_DEVICE_TYPE_GPU} &&
              hsa_device_type == int{HSA_AGENT_INFO_DEVICE} &&
              hsa_pci_location == int{HSA_AMD_AGENT_INFO_BDFID} &&
              hsa_pci_domain == int{HSA_AMD_AGENT_INFO_DOMAIN});
#endif

inline Residence residence(const void* address) {
  const AmdMemory memory = amd_memory(address);
  Residence where{memory.on_device, memory.pinned};
  if (!memory.on_device) return where;
  hipPointerAttribute_t attributes{};
  if (hipPointerGetAttributes(&attributes, address) == hipSuccess && attributes.devicePointer) {
    where.device = attributes.device;
    return where;
  }
  // Not HIP's own memory: find the device by its PCI address.
  (void)hipGetLastError();
  char bus_id[32];
  std::snprintf(bus_id, sizeof bus_id, "%04x:%02x:%02x.%x", memory.domain, memory.location >> 8,
                memory.location >> 3 & 31, memory.location & 7);
  if (!memory.has_location || hipDeviceGetByPCIBusId(&where.device, bus_id) != hipSuccess) {
    (void)hipGetLastError();
    throw Failure(TRIARCH_ERROR_NO_DEVICE, std::string("the memory is on the GPU at ") + bus_id +
                                               ", which HIP does not see. Check "
                                               "HIP_VISIBLE_DEVICES and CUDA_VISIBLE_DEVICES.");
  }
  return where;
}

class DeviceScope {
 public:
  explicit DeviceScope(const Residence& where) {
    check(hipGetDevice(&previous_));
    device_ = where.device < 0 ? previous_ : where.device;
    if (device_ != previous_) check(hipSetDevice(device_));
  }
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;
  ~DeviceScope() {
    if (device_ != previous_) (void)hipSetDevice(previous_);
  }

  Residence where() const { return {true, false, device_, nullptr}; }

 private:
  int previous_ = 0;
  int device_ = 0;
};

inline unsigned long long allocation_id(const void* memory) {
  unsigned long long id = 0;
  if (hipPointerGetAttribute(&id, HIP_POINTER_ATTRIBUTE_BUFFER_ID, const_cast<void*>(memory)) ==
      hipSuccess) {
    return id;
  }
  (void)hipGetLastError();
  return 0;
}

inline void* allocate_mapped(std::size_t bytes) {
  void* memory = nullptr;
  check(hipHostMalloc(&memory, bytes, hipHostMallocMapped | hipHostMallocCoherent));
  return memory;
}

inline void free_mapped(void* memory) {
  (void)hipHostFree(memory);
}

inline int device_attribute(hipDeviceAttribute_t attribute, int device) {
  int value = 0;
  check(hipDeviceGetAttribute(&value, attribute, device));
  return value;
}

inline int processor_count(int device) {
  return device_attribute(hipDeviceAttributeMultiprocessorCount, device);
}

// Four waves, one for each SIMD unit: 256 threads on Instinct, and 128 on Radeon.
inline unsigned streaming_block(int device) {
  return 4 * device_attribute(hipDeviceAttributeWarpSize, device);
}

inline bool reads_host_memory(int device) {
  return device_attribute(hipDeviceAttributePageableMemoryAccess, device) != 0;
}

__device__ inline std::uint64_t wave_ballot(bool vote) {
  return __ballot(vote);
}

// The lanes run in lockstep, so this only keeps the compiler from moving accesses across it.
__device__ inline void wave_barrier() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

__device__ inline Code shuffle_xor(Code value, int lanes) {
  return __shfl_xor(static_cast<unsigned long long>(value), lanes);
}

}  // namespace triarch::impl
