// The driver API's modules and launches. A module comes from `nvcc -fatbin` or from NVRTC, and PTX
// fails to load. See driver.h.
#pragma GCC system_header

#define CU_LAUNCH_PARAM_END ((void*)0)
#define CU_LAUNCH_PARAM_BUFFER_POINTER ((void*)1)
#define CU_LAUNCH_PARAM_BUFFER_SIZE ((void*)2)

TRIARCH_DETAIL_DRIVER(cuModuleLoad, (CUmodule * module, const char* path),
                      hipModuleLoad(module, path))
TRIARCH_DETAIL_DRIVER(cuModuleLoadData, (CUmodule * module, const void* image),
                      hipModuleLoadData(module, image))
TRIARCH_DETAIL_DRIVER(cuModuleLoadFatBinary, (CUmodule * module, const void* image),
                      hipModuleLoadData(module, image))
TRIARCH_DETAIL_DRIVER(cuModuleUnload, (CUmodule module), hipModuleUnload(module))
TRIARCH_DETAIL_DRIVER(cuModuleGetFunction, (CUfunction * kernel, CUmodule module, const char* name),
                      hipModuleGetFunction(kernel, module, name))
TRIARCH_DETAIL_DRIVER(cuModuleGetGlobal,
                      (CUdeviceptr * address, size_t* size, CUmodule module, const char* name),
                      hipModuleGetGlobal((hipDeviceptr_t*)address, size, module, name))

// Loads a module and ignores the options, which are for compiling PTX. Nothing is compiled here, so
// each log is empty.
static inline CUresult cuModuleLoadDataEx(CUmodule* module, const void* image, unsigned count,
                                          CUjit_option* options, void** values) {
  for (unsigned n = 0; n < count; ++n) {
    const int is_log =
        options[n] == CU_JIT_INFO_LOG_BUFFER || options[n] == CU_JIT_ERROR_LOG_BUFFER;
    if (is_log && values[n]) *(char*)values[n] = 0;
  }
  return cuModuleLoadData(module, image);
}

static inline hipError_t triarch_detail_get_kernels_attribute(int* value, int which,
                                                              CUfunction kernel) {
  const hipError_t status = hipFuncGetAttribute(value, (hipFunction_attribute)which, kernel);
  const int is_version =
      which == CU_FUNC_ATTRIBUTE_PTX_VERSION || which == CU_FUNC_ATTRIBUTE_BINARY_VERSION;
  if (!status && is_version) *value = TRIARCH_DETAIL_CAPABILITY;
  return status;
}
TRIARCH_DETAIL_DRIVER(cuFuncGetAttribute,
                      (int* value, CUfunction_attribute which, CUfunction kernel),
                      triarch_detail_get_kernels_attribute(value, which, kernel))
TRIARCH_DETAIL_DRIVER(cuOccupancyMaxActiveBlocksPerMultiprocessor,
                      (int* blocks, CUfunction kernel, int threads, size_t shared),
                      hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, threads,
                                                                         shared))

// HIP cannot call back for the shared memory size of each block size, so passing such a callback is
// an error.
typedef size_t (*CUoccupancyB2DSize)(int threads);
TRIARCH_DETAIL_DRIVER(cuOccupancyMaxPotentialBlockSize,
                      (int* blocks, int* threads, CUfunction kernel, CUoccupancyB2DSize ask,
                       size_t shared, int limit),
                      ask ? hipErrorNotSupported
                          : hipModuleOccupancyMaxPotentialBlockSize(blocks, threads, kernel, shared,
                                                                    limit))

// Rewrites `extra` for HIP. CUDA takes its two entries in any order and ends them with 0, whereas
// HIP needs a fixed order and its own end marker.
static inline void** triarch_detail_packed_arguments(void** extra, void* for_hip[5]) {
  if (!extra || !*extra) return NULL;
  for_hip[0] = HIP_LAUNCH_PARAM_BUFFER_POINTER, for_hip[2] = HIP_LAUNCH_PARAM_BUFFER_SIZE;
  for_hip[1] = for_hip[3] = NULL, for_hip[4] = HIP_LAUNCH_PARAM_END;
  for (; *extra; extra += 2) for_hip[*extra == CU_LAUNCH_PARAM_BUFFER_POINTER ? 1 : 3] = extra[1];
  return for_hip;
}
TRIARCH_DETAIL_DRIVER(cuLaunchKernel,
                      (CUfunction kernel, unsigned x, unsigned y, unsigned z, unsigned block_x,
                       unsigned block_y, unsigned block_z, unsigned shared, CUstream stream,
                       void** arguments, void** extra),
                      __extension__({
                        void* for_hip[5];
                        hipModuleLaunchKernel(kernel, x, y, z, block_x, block_y, block_z, shared,
                                              stream, arguments,
                                              triarch_detail_packed_arguments(extra, for_hip));
                      }))
