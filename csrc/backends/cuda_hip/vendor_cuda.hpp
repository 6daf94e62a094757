// Defines the functions that backends/cuda_hip/vendor.hpp lists, for CUDA.
#pragma once

#include "backends/cuda_hip/runtime.hpp"
#include "support/nvidia_memory.hpp"

#include <cuda.h>

namespace triarch::impl {

inline MemoryLocation location_of(const void* address) {
  const NvidiaMemory memory = nvidia_memory(address);
  return {memory.on_device, memory.pinned, memory.device, memory.context};
}

inline bool is_coarse_grained(const void*) {
  return false;
}

// Returns the caller's stream, as all of a process's CUDA runtimes share the driver's streams.
inline Stream usable_stream(void* given, int) {
  return static_cast<Stream>(given);
}

// The driver's functions are looked up at run time, so that the module loads without a driver.
struct Driver {
  decltype(cuCtxGetCurrent)* get_current = find<decltype(cuCtxGetCurrent)>("cuCtxGetCurrent");
  decltype(cuCtxSetCurrent)* set_current = find<decltype(cuCtxSetCurrent)>("cuCtxSetCurrent");
  decltype(cuPointerGetAttribute)* get_attribute =
      find<decltype(cuPointerGetAttribute)>("cuPointerGetAttribute");

  template <class Function>
  static Function* find(const char* name) {
    device_count();  // makes the runtime load the driver
    Function* function = nvidia_driver.find<Function>(name);
    if (!function) check(cudaErrorInsufficientDriver);
    return function;
  }

  static const Driver& get() {
    static const Driver driver{};
    return driver;
  }
};

// Makes the memory's own context current, if it has one: OpenMP runtimes may keep their memory in a
// context other than the device's primary one.
class DeviceScope {
 public:
  explicit DeviceScope(const MemoryLocation& where) {
    Driver::get().get_current(&previous_);
    current_ = static_cast<CUcontext>(where.context);
    if (current_) {
      if (current_ != previous_) Driver::get().set_current(current_);
    } else {
      if (where.device >= 0) check(cudaSetDevice(where.device));
      if (where.device >= 0 || !previous_) check(cudaFree(nullptr));  // binds the primary context
      Driver::get().get_current(&current_);
    }
    check(cudaGetDevice(&device_));
  }
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;
  ~DeviceScope() {
    if (current_ != previous_) Driver::get().set_current(previous_);
  }

  MemoryLocation where() const { return {true, false, device_, current_}; }

 private:
  CUcontext previous_ = nullptr;
  CUcontext current_ = nullptr;
  int device_ = 0;
};

// Returns an id that no other allocation has, or 0 once the memory is gone, as after
// cudaDeviceReset.
inline unsigned long long allocation_id(const void* memory) {
  unsigned long long id = 0;
  const auto address = reinterpret_cast<CUdeviceptr>(memory);
  return Driver::get().get_attribute(&id, CU_POINTER_ATTRIBUTE_BUFFER_ID, address) ? 0 : id;
}

inline void* allocate_mapped(std::size_t bytes) {
  void* memory = nullptr;
  check(cudaHostAlloc(&memory, bytes, cudaHostAllocMapped));
  return memory;
}

inline void free_mapped(void* memory) {
  (void)cudaFreeHost(memory);
}

inline int device_attribute(cudaDeviceAttr attribute, int device) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, attribute, device));
  return value;
}

inline int processor_count(int device) {
  return device_attribute(cudaDevAttrMultiProcessorCount, device);
}

// 256 divides every architecture's threads per multiprocessor. On an H100, 64 to 512 are as fast.
inline unsigned streaming_block(int) {
  return 256;
}

inline bool reads_host_memory(int device) {
  return device_attribute(cudaDevAttrPageableMemoryAccess, device) != 0;
}

inline std::size_t shared_memory_limit(int device) {
  return device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin, device);
}

inline void allow_shared_memory(const void* kernel, std::size_t bytes) {
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             static_cast<int>(bytes)));
}

#define TRIARCH_WHOLE_PROCESSOR(threads) __launch_bounds__(threads, 1)
#define TRIARCH_SHARED_PROCESSOR(threads, blocks) __launch_bounds__(threads, blocks)

__device__ inline unsigned opaque(unsigned value) {
  asm volatile("" : "+r"(value));
  return value;
}

template <class T>
__device__ const T& reread(const T& argument) {
  return argument;
}

// This is PTX because nvcc would widen the stride ahead of a loop, and then take five instructions
// instead of one.
__device__ inline Byte* item_address(Byte* start, int item, int stride) {
  std::size_t address;
  asm("mad.wide.s32 %0, %1, %2, %3;"
      : "=l"(address)
      : "r"(item), "r"(stride), "l"(__cvta_generic_to_global(start)));
  return static_cast<Byte*>(__cvta_global_to_generic(address));
}

__device__ inline void prefetch(const void* address) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

__device__ inline unsigned least_of_32(unsigned value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_min_sync(~0u, value);
#else
  for (int lanes = 16; lanes; lanes /= 2) value = min(value, __shfl_xor_sync(~0u, value, lanes));
  return value;
#endif
}

__device__ inline unsigned sum_of_32(unsigned value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_add_sync(~0u, value);
#else
  for (int lanes = 16; lanes; lanes /= 2) value += __shfl_xor_sync(~0u, value, lanes);
  return value;
#endif
}

__device__ inline unsigned shuffle_up(unsigned value, unsigned lanes) {
  return __shfl_up_sync(~0u, value, lanes);
}

__device__ inline unsigned shuffle(unsigned value, unsigned lane) {
  return __shfl_sync(~0u, value, lane);
}

__device__ inline unsigned ballot_of_32(bool vote) {
  return __ballot_sync(~0u, vote);
}

// In this form, ptxas sets the predicates of eight calls with one instruction.
__device__ inline unsigned lanes_alike(unsigned value, unsigned bit) {
  unsigned lanes;
  asm volatile(
      "{ .reg .pred set; and.b32 %0, %1, %2; setp.ne.u32 set, %0, 0;"
      "  vote.sync.ballot.b32 %0, set, 0xffffffff; @!set not.b32 %0, %0; }"
      : "=r"(lanes)
      : "r"(value), "r"(bit));
  return lanes;
}

__device__ inline unsigned load_relaxed(const unsigned* address) {
  return *static_cast<const volatile unsigned*>(address);
}

__device__ inline void store_relaxed(unsigned* address, unsigned value) {
  *static_cast<volatile unsigned*>(address) = value;
}

__device__ inline void start_copy_to_shared(Bytes16* to, const Bytes16* from) {
#if __CUDA_ARCH__ >= 800
  const auto address = static_cast<unsigned>(__cvta_generic_to_shared(to));
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(address),
               "l"(__cvta_generic_to_global(from))
               : "memory");
#else
  *to = *from;
#endif
}

__device__ inline void finish_copies_to_shared() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;" ::: "memory");
#endif
}

__device__ inline std::uint32_t wave_ballot(bool vote) {
  return __ballot_sync(~0u, vote);
}

__device__ inline unsigned wave_broadcast(unsigned word) {
  return __shfl_sync(~0u, word, 0);
}

__device__ inline void wave_barrier() {
  __syncwarp();
}

__device__ inline EncodedKey shuffle_xor(EncodedKey value, int lanes) {
  return __shfl_xor_sync(~0u, static_cast<unsigned long long>(value), lanes);
}

}  // namespace triarch::impl
