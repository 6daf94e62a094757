// HIP's errors and devices.
#include "runtime.hpp"

#include <cstring>
#include <map>
#include <utility>

namespace emulator {

const int hip_version = [] {
  int major = 0, minor = 0;
  std::sscanf(setting("EMULATOR_HIP").c_str(), "%d.%d", &major, &minor);
  return major * 10'000'000 + minor * 100'000;
}();

std::recursive_mutex mutex;
thread_local int current_device = 0;
static thread_local hipError_t last_error = hipSuccess;

// Up to HIP 6 the last error is the last call's result. From 7 an error stays until it is read.
hipError_t remember(hipError_t status) {
  const bool failed = status != hipSuccess && status != hipErrorNotReady;
  if (failed || hip_version < 70'000'000) last_error = status;
  return status;
}

static void require_device(int device) {
  require(device >= 0 && device < device_count, hipErrorInvalidDevice);
}

}  // namespace emulator

using namespace emulator;

hipError_t hipGetLastError() {
  return std::exchange(last_error, hipSuccess);
}

hipError_t hipPeekAtLastError() {
  return last_error;
}

const char* hipGetErrorName(hipError_t error) {
  switch (error) {
#define NAMED(name) \
  case name: return #name
    NAMED(hipSuccess);
    NAMED(hipErrorInvalidValue);
    NAMED(hipErrorOutOfMemory);
    NAMED(hipErrorInvalidConfiguration);
    NAMED(hipErrorInvalidDeviceFunction);
    NAMED(hipErrorInvalidDevice);
    NAMED(hipErrorInvalidSymbol);
    NAMED(hipErrorNoBinaryForGpu);
    NAMED(hipErrorNotFound);
    NAMED(hipErrorNotReady);
    NAMED(hipErrorContextIsDestroyed);
    NAMED(hipErrorLaunchFailure);
    NAMED(hipErrorStreamCaptureUnsupported);
    default: return "hipErrorUnknown";
  }
}

const char* hipGetErrorString(hipError_t error) {
  return hipGetErrorName(error);
}

hipError_t hipInit(unsigned) {
  return api([] {});
}

hipError_t hipRuntimeGetVersion(int* version) {
  return api([&] { *version = hip_version; });
}

hipError_t hipGetDeviceCount(int* count) {
  return api([&] { *count = device_count; });
}

hipError_t hipGetDevice(int* device) {
  return api([&] { *device = current_device; });
}

hipError_t hipSetDevice(int device) {
  return api([&] { require_device(device), current_device = device; });
}

hipError_t hipDeviceReset() {
  return hipDeviceSynchronize();
}

hipError_t hipDeviceSetCacheConfig(hipFuncCache_t) {
  return api([] {});
}

hipError_t hipDeviceGetName(char* name, int size, int device) {
  return api([&] { require_device(device), std::snprintf(name, size, "emulator"); });
}

hipError_t hipDeviceTotalMem(size_t* size, int device) {
  return api([&] { require_device(device), *size = memory_size; });
}

// Neither device can reach the other's memory.
hipError_t hipDeviceCanAccessPeer(int* can, int device, int peer) {
  return api([&] { require_device(device), require_device(peer), *can = 0; });
}

hipError_t hipDeviceEnablePeerAccess(int, unsigned) {
  return api([] { require(false, hipErrorInvalidDevice); });
}

hipError_t hipDeviceGetByPCIBusId(int* device, const char* bus_id) {
  return api([&] {
    U32 bus = 0;
    std::sscanf(bus_id, "0000:%x:00.0", &bus);
    for (*device = 0; pci_bus(*device) != bus;) require(++*device < device_count);
  });
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int device) {
  return api([&] {
    require_device(device);
    hipDeviceProp_t& p = *properties = {};
    std::strcpy(p.name, "emulator");
    std::strcpy(p.gcnArchName, (architecture + ":sramecc+:xnack-").c_str());
    p.major = 9, p.minor = architecture[4] - '0';
    p.warpSize = 64, p.multiProcessorCount = compute_units, p.maxThreadsPerMultiProcessor = 2048;
    p.clockRate = 2'100'000, p.cooperativeLaunch = p.managedMemory = 1;
    p.totalGlobalMem = memory_size;
    p.sharedMemPerBlock = p.maxSharedMemoryPerMultiProcessor = lds_size;
    p.sharedMemPerMultiprocessor = lds_size * (hip_version < 70'000'000 ? compute_units : 1);
    p.maxThreadsPerBlock = largest_block;
    for (int d = 0; d < 3; ++d) p.maxThreadsDim[d] = largest_block, p.maxGridSize[d] = INT32_MAX;
    p.pciBusID = pci_bus(device);
  });
}

hipError_t hipDeviceGetAttribute(int* value, hipDeviceAttribute_t attribute, int device) {
  hipDeviceProp_t p;
  if (const hipError_t status = hipGetDeviceProperties(&p, device)) return status;
  const std::map<hipDeviceAttribute_t, int> known = {
      {hipDeviceAttributeWarpSize, p.warpSize},
      {hipDeviceAttributeMultiprocessorCount, p.multiProcessorCount},
      {hipDeviceAttributeMaxThreadsPerBlock, p.maxThreadsPerBlock},
      {hipDeviceAttributeMaxSharedMemoryPerBlock, lds_size},
      {hipDeviceAttributeMaxSharedMemoryPerMultiprocessor, lds_size},
      {hipDeviceAttributeComputeCapabilityMajor, p.major},
      {hipDeviceAttributeComputeCapabilityMinor, p.minor},
      {hipDeviceAttributeCooperativeLaunch, p.cooperativeLaunch},
      {hipDeviceAttributeManagedMemory, p.managedMemory},
      {hipDeviceAttributeClockRate, p.clockRate},
      {hipDeviceAttributeComputeMode, p.computeMode},
      {hipDeviceAttributeMaxGridDimX, p.maxGridSize[0]},
      {hipDeviceAttributeMaxThreadsPerMultiProcessor, p.maxThreadsPerMultiProcessor},
      {hipDeviceAttributeIntegrated, p.integrated},
      {hipDeviceAttributeVirtualMemoryManagementSupported, 1},
      {hipDeviceAttributePageableMemoryAccess, p.pageableMemoryAccess}};
  if (int(attribute) < 0) return remember(hipErrorInvalidValue);
  if (!known.contains(attribute)) stop("unknown device attribute " + std::to_string(attribute));
  *value = known.at(attribute);
  return hipSuccess;
}
