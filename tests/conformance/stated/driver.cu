// The driver API, with a module that NVRTC compiles.
#include <cuda.h>
#include <nvrtc.h>

#include <cstring>
#include <string>
#include <vector>

#include "expect.hpp"

// A warp has 32 lanes here too, and a product is rounded by itself under --fmad=false.
const char* const source = R"(
#include "step.h"
__device__ int last_sum;
template <class T>
__global__ void sum_warps(T* values) {
  T sum = values[threadIdx.x] * FACTOR + STEP;
  for (int step = warpSize / 2; step; step /= 2) sum += __shfl_down_sync(0xffffffff, sum, step);
  values[threadIdx.x] = sum;
  if (threadIdx.x == 32) last_sum = sum;
}
extern "C" __global__ void unfused(float* x, float c) { *x = *x * *x + c; }
)";

struct Compiled {
  std::vector<char> code;
  std::string name;
};

std::string log_of(nvrtcProgram program) {
  size_t size;
  MUST(nvrtcGetProgramLogSize(program, &size));
  std::string log(size, 'x');
  MUST(nvrtcGetProgramLog(program, log.data()));
  return log;
}

Compiled compile() {
  const char *const header = "#define STEP 1", *const header_name = "step.h", *lowered;
  nvrtcProgram program;
  MUST(nvrtcCreateProgram(&program, source, nullptr, 1, &header, &header_name));
  MUST(nvrtcAddNameExpression(program, "sum_warps<int>"));
  const char* const options[] = {"-arch=sm_90", "--fmad=false", "-D", "FACTOR=2", "-std=c++17"};
  size_t size;
  if (nvrtcCompileProgram(program, 5, options)) {
    std::printf("%s\n", log_of(program).c_str());
    std::exit(1);
  }
  MUST(nvrtcGetCUBINSize(program, &size));
  Compiled made{std::vector<char>(size)};
  MUST(nvrtcGetCUBIN(program, made.code.data()));
  MUST(nvrtcGetLoweredName(program, "sum_warps<int>", &lowered));
  made.name = lowered;
  MUST(nvrtcDestroyProgram(&program));
  return made;
}

void check_failed_compiles() {
  nvrtcProgram program;
  const char* const unknown = "--no-such-option";
  MUST(nvrtcCreateProgram(&program, "int x = nowhere;", "bad.cu", 0, nullptr, nullptr));
  EXPECT(nvrtcCompileProgram(program, 1, &unknown) == NVRTC_ERROR_INVALID_OPTION);
  MUST(nvrtcCreateProgram(&program, "int x = nowhere;", "bad.cu", 0, nullptr, nullptr));
  const nvrtcResult result = nvrtcCompileProgram(program, 0, nullptr);
  EXPECT(result == 6 && !std::strcmp(nvrtcGetErrorString(result), "NVRTC_ERROR_COMPILATION"));
  const std::string log = log_of(program);
  EXPECT(log.back() == 0 && log.find("nowhere") != log.npos);
  int major, minor;
  EXPECT(!nvrtcVersion(&major, &minor) && major == CUDA_VERSION / 1000);
}

void check_devices(CUdevice device) {
  cudaDeviceProp card;
  MUST(cudaGetDeviceProperties(&card, 0));
  int count, value;
  char name[256];
  size_t total, free;
  CUdevice beyond;
  EXPECT(!cuDeviceGetCount(&count) && cuDeviceGet(&beyond, count) == CUDA_ERROR_INVALID_DEVICE);
  EXPECT(!cuDriverGetVersion(&value) && value / 1000 >= CUDA_VERSION / 1000);
  EXPECT(!cuDeviceGetName(name, sizeof name, device) && !std::strcmp(name, card.name));
  EXPECT(!cuDeviceTotalMem(&total, device) && total == card.totalGlobalMem);
  EXPECT(!cuMemGetInfo(&free, &total) && free <= total);
  EXPECT(!cuDeviceGetAttribute(&value, CU_DEVICE_ATTRIBUTE_WARP_SIZE, device) && value == 32);
  MUST(cuDeviceGetAttribute(&value, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device));
  EXPECT(value == card.major);
  EXPECT(!cuDeviceCanAccessPeer(&value, device, device) && !value);
  const char* text;
  EXPECT(!cuGetErrorName(CUresult(500), &text) && !std::strcmp(text, "CUDA_ERROR_NOT_FOUND"));
  EXPECT(!cuGetErrorString(CUDA_SUCCESS, &text) && cuGetErrorString(CUresult(77), &text) && !text);
}

// The last device's context is made current, and the first's comes back.
void check_contexts(CUcontext primary) {
  int count;
  CUcontext made, current;
  CUdevice device;
  MUST(cuDeviceGetCount(&count));
  MUST(cuCtxCreate(&made, nullptr, CU_CTX_SCHED_AUTO, count - 1));
  EXPECT(!cuCtxGetDevice(&device) && device == count - 1);
  EXPECT(!cuCtxPopCurrent(&current) && current == made && !cuCtxGetDevice(&device) && !device);
  EXPECT(!cuCtxPushCurrent(made) && !cuCtxGetCurrent(&current) && current == made);
  EXPECT(!cuCtxDestroy(made) && !cuCtxGetCurrent(&current) && current == primary);
  EXPECT(cuCtxEnablePeerAccess(primary, 0) != CUDA_SUCCESS);
}

void check_kernels(const Compiled& made) {
  CUmodule module;
  CUfunction sum, unfused;
  MUST(cuModuleLoadData(&module, made.code.data()));
  EXPECT(cuModuleGetFunction(&sum, module, "absent") == CUDA_ERROR_NOT_FOUND);
  MUST(cudaGetLastError());
  MUST(cuModuleGetFunction(&sum, module, made.name.c_str()));
  MUST(cuModuleGetFunction(&unfused, module, "unfused"));
  int blocks, threads, results[64];
  EXPECT(!cuFuncGetAttribute(&threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, sum) && threads);
  EXPECT(!cuFuncGetAttribute(&threads, CU_FUNC_ATTRIBUTE_BINARY_VERSION, sum) && threads >= 70);
  EXPECT(!cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, sum, 64, 0) && blocks);
  EXPECT(!cuOccupancyMaxPotentialBlockSize(&blocks, &threads, sum, 0, 0, 64) && threads == 64);

  CUdeviceptr values, variable;
  size_t size;
  MUST(cuMemAlloc(&values, sizeof results));
  MUST(cuMemsetD32(values, 1, 32));
  MUST(cuMemsetD32(values + 32 * sizeof(int), 2, 32));
  void* arguments[] = {&values};
  MUST(cuLaunchKernel(sum, 1, 1, 1, 64, 1, 1, 0, nullptr, arguments, nullptr));
  MUST(cuCtxSynchronize());
  EXPECT(!cuMemcpyDtoH(results, values, sizeof results) && results[0] == 96 && results[32] == 160);
  EXPECT(!cuModuleGetGlobal(&variable, &size, module, "last_sum") && size == sizeof(int));
  EXPECT(!cuMemcpyDtoH(results, variable, size) && results[0] == 160);

  float x = 1 + 0x1p-12f;
  struct {
    CUdeviceptr x;
    float c;
  } packed = {values, -1 - 0x1p-11f};
  size = 12;
  void* extra[] = {CU_LAUNCH_PARAM_BUFFER_SIZE, &size, CU_LAUNCH_PARAM_BUFFER_POINTER, &packed,
                   CU_LAUNCH_PARAM_END};
  MUST(cuMemcpyHtoD(values, &x, sizeof x));
  MUST(cuLaunchKernel(unfused, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, extra));
  EXPECT(!cuMemcpyDtoH(&x, values, sizeof x) && x == 0);
  MUST(cuMemFree(values) || cuModuleUnload(module));

  char log[8] = "x";
  CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void* settings[] = {log, (void*)sizeof log};
  MUST(cuModuleLoadDataEx(&module, made.code.data(), 2, options, settings));
  MUST(cuModuleLoadFatBinary(&module, made.code.data()));
  EXPECT(cuModuleLoad(&module, "no such file") == CUDA_ERROR_FILE_NOT_FOUND);
}

void check_memory_and_streams() {
  CUdeviceptr a, b, mapped;
  unsigned char* host;
  void* other;
  CUstream stream;
  CUevent start, end;
  EXPECT(cuMemAlloc(&a, 0) == CUDA_ERROR_INVALID_VALUE);
  MUST(cuMemAlloc(&a, 16) || cuMemAllocManaged(&b, 16, CU_MEM_ATTACH_GLOBAL));
  MUST(cuMemHostAlloc((void**)&host, 16, CU_MEMHOSTALLOC_DEVICEMAP));
  MUST(cuMemHostGetDevicePointer(&mapped, host, 0));
  MUST(cuMemAllocHost(&other, 1) || cuMemFreeHost(other));
  MUST(cuStreamCreate(&stream, CU_STREAM_DEFAULT));
  MUST(cuEventCreate(&start, CU_EVENT_DEFAULT) || cuEventCreate(&end, CU_EVENT_BLOCKING_SYNC));

  MUST(cuMemsetD8(a, 1, 16) || cuMemsetD16(a + 2, 0x0302, 1) || cuMemcpyDtoD(b, a, 16));
  MUST(cuEventRecord(start, nullptr) || cuStreamWaitEvent(stream, start, 0));
  MUST(cuMemsetD8Async(b + 1, 9, 1, stream) || cuMemsetD16Async(b + 4, 0x0504, 1, stream));
  MUST(cuMemsetD32Async(b + 8, 6, 1, stream) || cuMemcpyHtoDAsync(b + 12, "abc", 4, stream));
  MUST(cuMemcpyDtoDAsync(a, b, 16, stream) || cuMemcpyAsync(mapped, a, 8, stream));
  MUST(cuMemcpyDtoHAsync(host + 8, a + 8, 8, stream));
  MUST(cuLaunchHostFunc(stream, [](void* first) { ++*(unsigned char*)first; }, host));
  MUST(cuEventRecord(end, stream) || cuEventSynchronize(end) || cuStreamSynchronize(stream));
  EXPECT(!std::memcmp(host, "\2\11\2\3\4\5\1\1\6\0\0\0abc", 16));
  float time = -1;
  EXPECT(!cuEventQuery(end) && !cuStreamQuery(stream) && !cuEventElapsedTime(&time, start, end));
  EXPECT(time >= 0 && !cuMemcpy(mapped, a, 1) && !cuCtxSynchronize() && *host == 1);
  MUST(cuEventDestroy(end) || cuStreamDestroy(stream));
}

void check_virtual_memory(CUdevice device) {
  int value;
  MUST(cuDeviceGetAttribute(&value, CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED,
                            device));
  EXPECT(value);
  CUmemAllocationProp kind = {};
  kind.type = CU_MEM_ALLOCATION_TYPE_PINNED, kind.location = {CU_MEM_LOCATION_TYPE_DEVICE, device};
  const CUmemAccessDesc access = {kind.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  size_t size;
  CUdeviceptr start;
  CUmemGenericAllocationHandle memory;
  MUST(cuMemGetAllocationGranularity(&size, &kind, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
  MUST(cuMemAddressReserve(&start, size, 0, 0, 0) || cuMemCreate(&memory, size, &kind, 0));
  MUST(cuMemMap(start, size, 0, memory, 0) || cuMemSetAccess(start, size, &access, 1));
  EXPECT(!cuMemsetD32(start, 7, 1) && !cuMemcpyDtoH(&value, start, sizeof value) && value == 7);
  MUST(cuMemUnmap(start, size) || cuMemRelease(memory) || cuMemAddressFree(start, size));
}

int main(int count, char**) {
  const Compiled made = compile();
  check_failed_compiles();
  end_of_the_hosts_checks(count);

  CUdevice device;
  CUcontext primary;
  MUST(cuInit(0) || cuDeviceGet(&device, 0) || cuDevicePrimaryCtxRetain(&primary, device));
  MUST(cuCtxSetCurrent(primary));
  check_devices(device), check_contexts(primary), check_kernels(made);
  check_memory_and_streams(), check_virtual_memory(device);
  const int failed = verdict();
  return cuDevicePrimaryCtxRelease(device) || failed;
}
