// Does what its argument names, and prints the runtime's answer.
#include <hip/hip_ext.h>
#include <hip/hip_runtime.h>

#include <cstdio>
#include <string>

__global__ void __launch_bounds__(256) copy(int* memory, int from, int to, int in_lds) {
  extern __shared__ int lds[];
  __shared__ int fixed[256];
  fixed[threadIdx.x] = memory[from];
  lds[in_lds] = 1;
  __syncthreads();
  memory[to] = fixed[blockDim.x - 1] + lds[0];
}

__global__ void unknown() {
  asm volatile("v_lerp_u8 v0, v0, v0, v0" ::: "v0");
}

int main(int, char** arguments) {
  const auto is = [&](const std::string& name) { return name == arguments[1]; };
  int *memory, on_stack[100];
  hipFunction_t function;
  if (hipMalloc(&memory, 400) || hipGetFuncBySymbol(&function, (const void*)copy)) return 1;
  if (is("freed") && hipFree(memory)) return 1;
  if (is("other_device") && hipSetDevice(1)) return 1;
  if (is("host_memory")) memory = on_stack;
  if (is("read_by_the_host")) return *memory;
  if (is("unknown")) unknown<<<1, 1>>>();

  int from = is("read_before") ? -1 : 0, to = is("write_after") ? 100 : 99;
  int in_lds = is("lds_overrun") ? 63 * 256 : 63 * 256 - 1;
  void* values[] = {&memory, &from, &to, &in_lds};
  const unsigned block = is("block_of_1025") ? 1025 : is("block_beyond_bounds") ? 257 : 256;
  const hipError_t status =
      hipExtModuleLaunchKernel(function, 2 * block - is("partial_block"), 1, 1, block, 1, 1,
                               (63 << 10) + is("too_much_lds"), nullptr, values, nullptr);
  std::puts(hipGetErrorName(status ? status : hipDeviceSynchronize()));
}
