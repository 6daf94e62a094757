// Defines the functions that backends/cuda_hip/vendor.hpp lists, for HIP.
#pragma once

#include "backends/cuda_hip/runtime.hpp"
#include "support/amd_memory.hpp"

#if __has_include(<hsa/hsa_ext_amd.h>)
#include <hsa/hsa_ext_amd.h>
#endif

#include <cstdio>
#include <map>

namespace triarch::impl {

static_assert(sizeof(HipPointerInfo) == sizeof(hipPointerAttribute_t));
static_assert(offsetof(HipPointerInfo, managed) == offsetof(hipPointerAttribute_t, isManaged));
#if HIP_VERSION_MAJOR >= 6
static_assert(hip_device_memory == int{hipMemoryTypeDevice});
#endif
#if __has_include(<hsa/hsa_ext_amd.h>)
static_assert(offsetof(HsaPointerInfo, type) == offsetof(hsa_amd_pointer_info_t, type));
static_assert(offsetof(HsaPointerInfo, owner) == offsetof(hsa_amd_pointer_info_t, agentOwner));
static_assert(offsetof(HsaPointerInfo, flags) == offsetof(hsa_amd_pointer_info_t, global_flags));
static_assert(hsa_coarse_grained == int{HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED} &&
              hsa_reserved_range == HSA_EXT_POINTER_TYPE_IPC + 1);
static_assert(hsa_unknown_pointer == int{HSA_EXT_POINTER_TYPE_UNKNOWN} &&
              hsa_gpu == int{HSA_DEVICE_TYPE_GPU} &&
              hsa_device_type == int{HSA_AGENT_INFO_DEVICE} &&
              hsa_pci_location == int{HSA_AMD_AGENT_INFO_BDFID} &&
              hsa_pci_domain == int{HSA_AMD_AGENT_INFO_DOMAIN});
#endif

// Returns the device at a PCI address. The last answer is cached, as the runtime reads every
// device's properties to find it.
inline int device_at(std::uint32_t domain, std::uint32_t location) {
  thread_local struct {
    std::uint32_t domain, location;
    int device;
  } last{0, 0, -1};
  if (last.device >= 0 && last.domain == domain && last.location == location) return last.device;
  char bus_id[32];
  std::snprintf(bus_id, sizeof bus_id, "%04x:%02x:%02x.%x", domain, location >> 8,
                location >> 3 & 31, location & 7);
  int device = -1;
  if (hipDeviceGetByPCIBusId(&device, bus_id) != hipSuccess) {
    detail::forget_last_error();
    throw Failure(TRIARCH_ERROR_NO_DEVICE, std::string("the memory is on the GPU at ") + bus_id +
                                               ", which HIP does not see. Check "
                                               "HIP_VISIBLE_DEVICES and CUDA_VISIBLE_DEVICES.");
  }
  last = {domain, location, device};
  return device;
}

inline MemoryLocation location_of(const void* address) {
  const AmdMemory memory = amd_memory(address);
  MemoryLocation where{memory.on_device, memory.pinned};
  if (!memory.on_device) return where;
  hipPointerAttribute_t attributes{};
  if (hipPointerGetAttributes(&attributes, address) != hipSuccess) detail::forget_last_error();
  if (attributes.devicePointer) where.device = attributes.device;
  // HIP reports device 0 for all memory that is not its own, such as OpenMP's, so the PCI address
  // decides then. Any other answer of HIP's is better, as the partitions of a GPU may share an
  // address.
  if (where.device <= 0 && memory.has_location) {
    where.device = device_at(memory.domain, memory.location);
  }
  if (where.device < 0) {
    reject(
        "the memory is in a reserved range, and the hip module's runtime has mapped nothing there. "
        "If another runtime has, such as the one in PyTorch's wheel, use plain device memory "
        "(turn expandable_segments off), or run both on one ROCm.");
  }
  return where;
}

inline bool is_coarse_grained(const void* address) {
  return amd_memory(address).coarse_grained;
}

// Returns the caller's stream if the process has one HIP runtime. A PyTorch wheel may have brought
// a second, whose streams mean nothing to this one, and nothing tells which runtime owns a stream.
// In that case it waits for every runtime's work on the device, and returns the null stream.
inline Stream usable_stream(void* given, int device) {
  static std::atomic<unsigned long long> alone_at{0};
  const unsigned long long loads = LoadedLibrary::loads();
  if (alone_at.load() == loads) return static_cast<Stream>(given);
  // The key is a function's address, as several library names may lead to one runtime.
  std::map<void*, void*> runtimes;
  for (void* const library : hip_runtime.copies()) {
    runtimes[dlsym(library, "hipDeviceSynchronize")] = library;
  }
  if (runtimes.size() <= 1) return alone_at = loads, static_cast<Stream>(given);
  for (const auto& [synchronize, library] : runtimes) {
    const auto get = reinterpret_cast<decltype(&hipGetDevice)>(dlsym(library, "hipGetDevice"));
    const auto set = reinterpret_cast<decltype(&hipSetDevice)>(dlsym(library, "hipSetDevice"));
    int previous = 0;
    // A runtime that cannot use the device has no work there.
    if (!get || !set || get(&previous) != hipSuccess || set(device) != hipSuccess) continue;
    const hipError_t status = reinterpret_cast<decltype(&hipDeviceSynchronize)>(synchronize)();
    (void)set(previous);
    check(status);
  }
  return nullptr;
}

class DeviceScope {
 public:
  explicit DeviceScope(const MemoryLocation& where) {
    check(hipGetDevice(&previous_));
    device_ = where.device < 0 ? previous_ : where.device;
    if (device_ != previous_) check(hipSetDevice(device_));
  }
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;
  ~DeviceScope() {
    if (device_ != previous_) (void)hipSetDevice(previous_);
  }

  MemoryLocation where() const { return {true, false, device_, nullptr}; }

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
  detail::forget_last_error();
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

// A block has four waves, one for each SIMD unit: 256 threads on Instinct, and 128 on Radeon.
inline unsigned streaming_block(int device) {
  return 4 * device_attribute(hipDeviceAttributeWarpSize, device);
}

inline bool reads_host_memory(int device) {
  return device_attribute(hipDeviceAttributePageableMemoryAccess, device) != 0;
}

inline std::size_t shared_memory_limit(int device) {
  return device_attribute(hipDeviceAttributeMaxSharedMemoryPerBlock, device);
}

inline void allow_shared_memory(const void*, std::size_t) {}

#define TRIARCH_WHOLE_PROCESSOR(threads) __launch_bounds__(threads)
// `blocks` is ignored, as on AMD shared memory limits these kernels' blocks before registers do.
#define TRIARCH_SHARED_PROCESSOR(threads, blocks) __launch_bounds__(threads)

__device__ inline unsigned opaque(unsigned value) {
  asm volatile("" : "+v"(value));
  return value;
}

// Only code that is inlined into a kernel can ask where the kernel's arguments are: a function
// that is called gets a null pointer. clang defines __NO_INLINE__ at -O0 and with -fno-inline.
template <class T>
__device__ const T& reread([[maybe_unused]] const T& argument) {
#ifdef __NO_INLINE__
  return argument;
#else
  auto arguments = __builtin_amdgcn_kernarg_segment_ptr();
  asm volatile("" : "+s"(arguments));
  return *(const T*)arguments;
#endif
}

__device__ inline Byte* item_address(Byte* start, int item, int stride) {
  return start + std::ptrdiff_t{item} * stride;
}

__device__ inline void prefetch(const void*) {}

__device__ inline unsigned least_of_32(unsigned value) {
  for (int lanes = 16; lanes; lanes /= 2) value = min(value, __shfl_xor(value, lanes));
  return value;
}

__device__ inline unsigned sum_of_32(unsigned value) {
  for (int lanes = 16; lanes; lanes /= 2) value += __shfl_xor(value, lanes);
  return value;
}

__device__ inline unsigned shuffle_up(unsigned value, unsigned lanes) {
  return __shfl_up(value, lanes, 32);
}

__device__ inline unsigned shuffle(unsigned value, unsigned lane) {
  return __shfl(value, lane, 32);
}

__device__ inline unsigned ballot_of_32(bool vote) {
  return static_cast<unsigned>(__ballot(vote) >> (__lane_id() & 32));
}

__device__ inline unsigned lanes_alike(unsigned value, unsigned bit) {
  const unsigned with_bit = ballot_of_32(value & bit);
  return value & bit ? with_bit : ~with_bit;
}

__device__ inline unsigned load_relaxed(const unsigned* address) {
  return __hip_atomic_load(address, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}

__device__ inline void store_relaxed(unsigned* address, unsigned value) {
  __hip_atomic_store(address, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}

__device__ inline void start_copy_to_shared(Bytes16* to, const Bytes16* from) {
  *to = *from;
}

__device__ inline void finish_copies_to_shared() {}

__device__ inline std::uint64_t wave_ballot(bool vote) {
  return __ballot(vote);
}

__device__ inline unsigned wave_broadcast(unsigned word) {
  return __builtin_amdgcn_readfirstlane(static_cast<int>(word));
}

// The lanes run in lockstep, so this only keeps the compiler from moving accesses across it.
__device__ inline void wave_barrier() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

__device__ inline EncodedKey shuffle_xor(EncodedKey value, int lanes) {
  return __shfl_xor(static_cast<unsigned long long>(value), lanes);
}

}  // namespace triarch::impl
