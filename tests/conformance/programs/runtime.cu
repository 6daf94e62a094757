// What the host is told, and what a kernel prints.
#include <cassert>

#include "harness.hpp"

using harness::require;

__global__ void tell(int* facts) {
#ifdef __CUDA_ARCH__
  facts[0] = warpSize, facts[1] = __CUDA_ARCH__;
#endif
}

// The record's card is not AMD's, so these say whether two views agree.
ON_HOST(host_and_device_see_one_machine) {
  int* const on_device = harness::on_device(std::vector<int>(2));
  tell<<<1, 1>>>(on_device);
  const std::vector<int> facts = harness::on_host(on_device, 2);
  cudaDeviceProp card;
  require(cudaGetDeviceProperties(&card, 0));
  const auto attribute = [](cudaDeviceAttr which) {
    int value;
    require(cudaDeviceGetAttribute(&value, which, 0));
    return value;
  };
  report("warp size", facts[0], card.warpSize, attribute(cudaDevAttrWarpSize));
  report("compute capability", 100 * card.major + 10 * card.minor == facts[1], card.major >= 7,
         attribute(cudaDevAttrComputeCapabilityMajor) == card.major,
         attribute(cudaDevAttrComputeCapabilityMinor) == card.minor);
  report("attributes by number", attribute(cudaDeviceAttr(10)), attribute(cudaDeviceAttr(1)),
         attribute(cudaDeviceAttr(75)) == card.major, int(cudaDevAttrMultiProcessorCount));
  report("shared memory", card.sharedMemPerMultiprocessor ==
                              size_t(attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor)));

  cudaFuncAttributes kernel;
  require(cudaFuncGetAttributes(&kernel, (const void*)tell));
  report("a kernel's architecture", 10 * kernel.binaryVersion == facts[1],
         10 * kernel.ptxVersion == facts[1]);

  int runtime, driver;
  require(cudaRuntimeGetVersion(&runtime));
  require(cudaDriverGetVersion(&driver));
  report("versions", runtime == CUDART_VERSION, driver / 1000 == runtime / 1000);
}

ON_HOST(an_error_stays_until_it_is_read) {
  int device;
  int* const memory = harness::on_device(std::vector<int>(2));
  const cudaError_t failed = cudaSetDevice(1000);
  require(cudaGetDevice(&device));
  tell<<<1, 1>>>(memory);
  require(cudaDeviceSynchronize());
  const cudaError_t peeked = cudaPeekAtLastError(), read = cudaGetLastError();
  report("the last error", failed, peeked, read, cudaGetLastError());

  tell<<<1, 2000>>>(memory);
  tell<<<1, 1>>>(memory);
  require(cudaFree(memory));
  const bool kept = cudaGetLastError() != cudaSuccess;
  report("the last error of a launch", kept, cudaGetLastError());
}

ON_HOST(names_of_errors) {
  for (const cudaError_t error :
       {cudaSuccess, cudaErrorMemoryAllocation, cudaErrorInvalidValue, cudaErrorNotReady}) {
    report(cudaGetErrorName(error), error);
  }
}

// The second bound asks for blocks on a multiprocessor, and changes no result.
template <int threads>
__global__ void __launch_bounds__(threads, 1024 / threads) bounded(int* count) {
  atomicAdd(count, 1);
}
struct __builtin_align__(16) Step {
  int size;
};
__global__ void __maxnreg__(64) stepped(int* count, const __grid_constant__ Step step) {
  atomicAdd(count, step.size + alignof(Step));
}
ON_HOST(launch_bounds) {
  int* const count = harness::on_device(std::vector<int>(1));
  bounded<64><<<2, 64>>>(count);
  bounded<1024><<<1, 1024>>>(count);
  stepped<<<1, 2>>>(count, {3});
  report("launch bounds", harness::on_host(count, 1)[0]);
}

// It prints a check whose name is the formatted text.
__global__ void print(const char* text, double number) {
  assert(text[0] == 'o');
  if (threadIdx.x != 33) return;
  printf("printf %d %5u %-4x| %lld %c %s %s %.3f %8.2e %g %%\tu64\t0\t0\t1\n", -3, threadIdx.x, 255,
         -1ll << 40, 'c', "literal", text, 0.5f, number, number);
}
ON_HOST(formatted_output) {
  std::fflush(stdout);
  print<<<1, 64>>>(harness::on_device(std::vector<char>{'o', 'n', 'e', 0}), 1234.5678);
  require(cudaDeviceSynchronize());
}
