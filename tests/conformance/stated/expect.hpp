// For programs that check themselves against what CUDA's documentation states. They need no record.
// Each prints the checks that fail, and its exit status says whether any did.
#pragma once

#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>

inline int host_failures = 0;
__device__ __managed__ int device_failures = 0;

__host__ __device__ inline void expect(bool holds, const char* what, int line) {
  if (holds) return;
  printf("line %d: %s\n", line, what);
#ifdef __CUDA_ARCH__
  atomicAdd(&device_failures, 1);
#else
  ++host_failures;
#endif
}
#define EXPECT(...) expect(bool(__VA_ARGS__), #__VA_ARGS__, __LINE__)
// For a call that returns a status.
#define MUST(...) expect(int(__VA_ARGS__) == 0, #__VA_ARGS__, __LINE__)

// Ends the program here if it was started with --host, so that NVIDIA's build can run with no GPU.
inline void end_of_the_hosts_checks(int argument_count) {
  if (argument_count > 1) std::exit(host_failures != 0);
}

inline int verdict() {
  MUST(cudaDeviceSynchronize());
  MUST(cudaGetLastError());
  return host_failures || device_failures;
}
