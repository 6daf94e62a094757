// The driver API's memory. See driver.h.
#pragma GCC system_header

#define CU_MEMHOSTALLOC_PORTABLE hipHostMallocPortable
#define CU_MEMHOSTALLOC_DEVICEMAP hipHostMallocMapped
#define CU_MEMHOSTALLOC_WRITECOMBINED hipHostMallocWriteCombined

TRIARCH_DETAIL_DRIVER(cuMemGetInfo, (size_t* free, size_t* total), hipMemGetInfo(free, total))
TRIARCH_DETAIL_DRIVER(cuMemAlloc, (CUdeviceptr * start, size_t size),
                      size ? hipMalloc((void**)start, size) : hipErrorInvalidValue)
TRIARCH_DETAIL_DRIVER(cuMemAllocManaged, (CUdeviceptr * start, size_t size, unsigned flags),
                      hipMallocManaged((void**)start, size, flags))
TRIARCH_DETAIL_DRIVER(cuMemFree, (CUdeviceptr start), hipFree((void*)start))
TRIARCH_DETAIL_DRIVER(cuMemAllocHost, (void** start, size_t size), hipHostMalloc(start, size, 0))
TRIARCH_DETAIL_DRIVER(cuMemHostAlloc, (void** start, size_t size, unsigned flags),
                      hipHostMalloc(start, size, flags))
TRIARCH_DETAIL_DRIVER(cuMemFreeHost, (void* start), hipHostFree(start))
TRIARCH_DETAIL_DRIVER(cuMemHostGetDevicePointer, (CUdeviceptr * to, void* start, unsigned flags),
                      hipHostGetDevicePointer((void**)to, start, flags))

#define TRIARCH_DETAIL_COPY(name, To, From, kind)                                      \
  TRIARCH_DETAIL_DRIVER(name, (To to, From from, size_t size),                         \
                        hipMemcpy((void*)to, (const void*)from, size, kind))           \
  TRIARCH_DETAIL_DRIVER(name##Async, (To to, From from, size_t size, CUstream stream), \
                        hipMemcpyAsync((void*)to, (const void*)from, size, kind, stream))
TRIARCH_DETAIL_COPY(cuMemcpy, CUdeviceptr, CUdeviceptr, hipMemcpyDefault)
TRIARCH_DETAIL_COPY(cuMemcpyHtoD, CUdeviceptr, const void*, hipMemcpyHostToDevice)
TRIARCH_DETAIL_COPY(cuMemcpyDtoH, void*, CUdeviceptr, hipMemcpyDeviceToHost)
TRIARCH_DETAIL_COPY(cuMemcpyDtoD, CUdeviceptr, CUdeviceptr, hipMemcpyDeviceToDevice)
#undef TRIARCH_DETAIL_COPY

#define TRIARCH_DETAIL_FILL(bits, T)                                              \
  TRIARCH_DETAIL_DRIVER(cuMemsetD##bits, (CUdeviceptr to, T value, size_t count), \
                        hipMemsetD##bits((void*)to, value, count))                \
  TRIARCH_DETAIL_DRIVER(cuMemsetD##bits##Async,                                   \
                        (CUdeviceptr to, T value, size_t count, CUstream stream), \
                        hipMemsetD##bits##Async((void*)to, value, count, stream))
TRIARCH_DETAIL_FILL(8, unsigned char)
TRIARCH_DETAIL_FILL(16, unsigned short)
TRIARCH_DETAIL_FILL(32, unsigned)
#undef TRIARCH_DETAIL_FILL

// The virtual memory functions use HIP's structures under CUDA's names.
typedef hipMemGenericAllocationHandle_t CUmemGenericAllocationHandle;
typedef hipMemAllocationProp CUmemAllocationProp;
typedef hipMemAccessDesc CUmemAccessDesc;
typedef hipMemAllocationGranularity_flags CUmemAllocationGranularity_flags;
#define CU_MEM_ALLOCATION_TYPE_PINNED hipMemAllocationTypePinned
#define CU_MEM_LOCATION_TYPE_DEVICE hipMemLocationTypeDevice
#define CU_MEM_ACCESS_FLAGS_PROT_READ hipMemAccessFlagsProtRead
#define CU_MEM_ACCESS_FLAGS_PROT_READWRITE hipMemAccessFlagsProtReadWrite
#define CU_MEM_ALLOC_GRANULARITY_MINIMUM hipMemAllocationGranularityMinimum
#define CU_MEM_ALLOC_GRANULARITY_RECOMMENDED hipMemAllocationGranularityRecommended

TRIARCH_DETAIL_DRIVER(cuMemGetAllocationGranularity,
                      (size_t* size, const CUmemAllocationProp* kind,
                       CUmemAllocationGranularity_flags which),
                      hipMemGetAllocationGranularity(size, kind, which))
TRIARCH_DETAIL_DRIVER(cuMemAddressReserve,
                      (CUdeviceptr * start, size_t size, size_t alignment, CUdeviceptr wanted,
                       unsigned long long flags),
                      hipMemAddressReserve((void**)start, size, alignment, (void*)wanted, flags))
TRIARCH_DETAIL_DRIVER(cuMemAddressFree, (CUdeviceptr start, size_t size),
                      hipMemAddressFree((void*)start, size))
TRIARCH_DETAIL_DRIVER(cuMemCreate,
                      (CUmemGenericAllocationHandle * memory, size_t size,
                       const CUmemAllocationProp* kind, unsigned long long flags),
                      hipMemCreate(memory, size, kind, flags))
TRIARCH_DETAIL_DRIVER(cuMemRelease, (CUmemGenericAllocationHandle memory), hipMemRelease(memory))
TRIARCH_DETAIL_DRIVER(cuMemMap,
                      (CUdeviceptr start, size_t size, size_t offset,
                       CUmemGenericAllocationHandle memory, unsigned long long flags),
                      hipMemMap((void*)start, size, offset, memory, flags))
TRIARCH_DETAIL_DRIVER(cuMemUnmap, (CUdeviceptr start, size_t size), hipMemUnmap((void*)start, size))
TRIARCH_DETAIL_DRIVER(cuMemSetAccess,
                      (CUdeviceptr start, size_t size, const CUmemAccessDesc* access, size_t count),
                      hipMemSetAccess((void*)start, size, access, count))
