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

__global__ void approximate(double (*results)[7]) {
  const float x = 1.5f + threadIdx.x / 97.0f, subnormal = threadIdx.x * 1e-44f;
  double* own = results[threadIdx.x];
  own[0] = __builtin_amdgcn_rcpf(x), own[1] = __builtin_amdgcn_sqrtf(x);
  own[2] = __builtin_amdgcn_rsqf(x), own[3] = __builtin_amdgcn_exp2f(x);
  own[4] = __builtin_amdgcn_logf(x), own[5] = __builtin_amdgcn_rcp(x), own[6] = x;
  if (threadIdx.x == 1) {
    own = results[256];
    own[0] = __builtin_amdgcn_sqrtf(subnormal), own[1] = __builtin_amdgcn_exp2f(-130 * x);
    own[2] = __builtin_amdgcn_logf(subnormal);
  }
}

// Errors are in a float's last place, which is 2^29 of a double's.
int print_errors() {
  double (*results)[7];
  if (hipMallocManaged(&results, 257 * sizeof *results)) return 1;
  approximate<<<1, 256>>>(results);
  if (hipDeviceSynchronize()) return 1;
  for (int which = 0; which < 6; ++which) {
    double inexact = 0, worst = 0;
    for (int n = 0; n < 256; ++n) {
      const double x = results[n][6], got = results[n][which];
      const double exact[] = {1 / x, sqrt(x), 1 / sqrt(x), exp2(x), log2(x), 1 / x};
      inexact += got != float(exact[which]);
      worst = fmax(worst, ldexp(fabs(got - exact[which]), 23 - ilogb(exact[which])));
    }
    std::printf("%g %g\n", inexact / 256, worst);
  }
  return std::printf("%g %g %g\n", results[256][0], results[256][1], results[256][2]) < 0;
}

int main(int, char** arguments) {
  const auto is = [&](const std::string& name) { return name == arguments[1]; };
  if (is("approximations")) return print_errors();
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
