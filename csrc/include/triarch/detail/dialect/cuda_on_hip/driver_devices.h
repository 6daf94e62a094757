// The driver API's devices and contexts. See driver.h.
#pragma GCC system_header

static inline hipError_t triarch_detail_check_device(int device) {
  int count = 0;
  const hipError_t status = hipGetDeviceCount(&count);
  return status ? status : device >= 0 && device < count ? hipSuccess : hipErrorInvalidDevice;
}

// The driver numbers an attribute as the runtime does, and has a few of its own.
static inline hipError_t triarch_detail_get_drivers_attribute(int* value, int which, int device) {
  if (which == CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED) {
    return hipDeviceGetAttribute(value, hipDeviceAttributeVirtualMemoryManagementSupported, device);
  }
  return cudaDeviceGetAttribute(value, (cudaDeviceAttr)which, device);
}

TRIARCH_DETAIL_DRIVER(cuDeviceGetCount, (int* count), hipGetDeviceCount(count))
TRIARCH_DETAIL_DRIVER(cuDeviceGet, (CUdevice * device, int number),
                      triarch_detail_check_device(*device = number))
TRIARCH_DETAIL_DRIVER(cuDeviceGetName, (char* name, int size, CUdevice device),
                      hipDeviceGetName(name, size, device))
TRIARCH_DETAIL_DRIVER(cuDeviceTotalMem, (size_t* bytes, CUdevice device),
                      hipDeviceTotalMem(bytes, device))
TRIARCH_DETAIL_DRIVER(cuDeviceGetAttribute, (int* value, CUdevice_attribute which, CUdevice device),
                      triarch_detail_get_drivers_attribute(value, which, device))
TRIARCH_DETAIL_DRIVER(cuDeviceCanAccessPeer, (int* can, CUdevice device, CUdevice peer),
                      hipDeviceCanAccessPeer(can, device, peer))

// HIP has one context for each device, so a context here is a device's number plus one.
typedef struct CUctx_st* CUcontext;
#define TRIARCH_DETAIL_CONTEXT_OF(device) ((CUcontext)(size_t)((device) + 1))
#define TRIARCH_DETAIL_DEVICE_OF(context) ((int)(size_t)(context) - 1)

// Holds the device that was current in this thread before each push. The variable is weak, so all
// libraries of a program share it.
struct triarch_detail_context_stack {
  int depth, devices[63];
};
__attribute__((
    weak,
    visibility("default"))) __thread struct triarch_detail_context_stack triarch_detail_contexts;

static inline hipError_t triarch_detail_get_context(CUcontext* context) {
  int device = 0;
  const hipError_t status = hipGetDevice(&device);
  if (context) *context = TRIARCH_DETAIL_CONTEXT_OF(device);
  return status;
}

static inline hipError_t triarch_detail_push_context(CUcontext context) {
  struct triarch_detail_context_stack* const stack = &triarch_detail_contexts;
  if (stack->depth == sizeof stack->devices / sizeof(int)) return hipErrorOutOfMemory;
  hipError_t status = hipGetDevice(&stack->devices[stack->depth]);
  if (!status) status = hipSetDevice(TRIARCH_DETAIL_DEVICE_OF(context));
  stack->depth += !status;
  return status;
}

static inline hipError_t triarch_detail_pop_context(CUcontext* context) {
  struct triarch_detail_context_stack* const stack = &triarch_detail_contexts;
  const hipError_t status = triarch_detail_get_context(context);
  return status || !stack->depth ? status : hipSetDevice(stack->devices[--stack->depth]);
}

// Destroys a context without freeing its memory, because all contexts of a device are the same HIP
// context.
static inline hipError_t triarch_detail_destroy_context(CUcontext context) {
  CUcontext current;
  hipError_t status = triarch_detail_get_context(&current);
  if (status || current != context) return status;
  status = hipDeviceSynchronize();
  return status ? status : triarch_detail_pop_context(NULL);
}

// cuCtxCreate ignores its flags, which say how the host waits and change no result.
TRIARCH_DETAIL_DRIVER(cuCtxCreate, (CUcontext * context, unsigned flags, CUdevice device),
                      triarch_detail_push_context(*context = TRIARCH_DETAIL_CONTEXT_OF(device)))
TRIARCH_DETAIL_DRIVER(cuCtxDestroy, (CUcontext context), triarch_detail_destroy_context(context))
TRIARCH_DETAIL_DRIVER(cuCtxPushCurrent, (CUcontext context), triarch_detail_push_context(context))
TRIARCH_DETAIL_DRIVER(cuCtxPopCurrent, (CUcontext * context), triarch_detail_pop_context(context))
TRIARCH_DETAIL_DRIVER(cuCtxGetCurrent, (CUcontext * context), triarch_detail_get_context(context))
TRIARCH_DETAIL_DRIVER(cuCtxSetCurrent, (CUcontext context),
                      context ? hipSetDevice(TRIARCH_DETAIL_DEVICE_OF(context))
                              : triarch_detail_pop_context(NULL))
TRIARCH_DETAIL_DRIVER(cuCtxGetDevice, (CUdevice * device), hipGetDevice(device))
TRIARCH_DETAIL_DRIVER(cuCtxSynchronize, (void), hipDeviceSynchronize())
TRIARCH_DETAIL_DRIVER(cuCtxEnablePeerAccess, (CUcontext peer, unsigned flags),
                      hipDeviceEnablePeerAccess(TRIARCH_DETAIL_DEVICE_OF(peer), flags))
TRIARCH_DETAIL_DRIVER(cuDevicePrimaryCtxRetain, (CUcontext * context, CUdevice device),
                      (*context = TRIARCH_DETAIL_CONTEXT_OF(device),
                       triarch_detail_check_device(device)))
TRIARCH_DETAIL_DRIVER(cuDevicePrimaryCtxRelease, (CUdevice device),
                      triarch_detail_check_device(device))

#if defined(__cplusplus)
// CUDA 13's cuCtxCreate also takes this structure. It is empty here, because AMD GPUs cannot do
// what its members ask for.
struct CUctxCreateParams {};
extern "C++" inline CUresult cuCtxCreate(CUcontext* context, CUctxCreateParams*, unsigned flags,
                                         CUdevice device) {
  return cuCtxCreate(context, flags, device);
}
#endif

#undef TRIARCH_DETAIL_DEVICE_OF
#undef TRIARCH_DETAIL_CONTEXT_OF
