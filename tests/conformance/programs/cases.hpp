// Runs the kernel that the program's argument names, in a block of 64 threads. It prints a digest
// of their values, or that the kernel was stopped.
#pragma once

#include <cstdio>
#include <map>
#include <string>

#ifndef RUNTIME
#define RUNTIME(name) cuda##name
#endif

inline std::map<std::string, void (*)(int*)> cases;

// The statements change `value`, which starts as the thread's index.
#define CASE(name, ...)               \
  __global__ void name(int* values) { \
    int value = threadIdx.x;          \
    __VA_ARGS__;                      \
    values[threadIdx.x] = value;      \
  }                                   \
  const auto added_##name = cases[#name] = name

int main(int, char** arguments) {
  int* values;
  if (RUNTIME(MallocManaged)(&values, 64 * sizeof(int)) != RUNTIME(Success)) return 1;
  cases.at(arguments[1])<<<1, 64>>>(values);
  if (RUNTIME(DeviceSynchronize)() != RUNTIME(Success)) return std::puts("stopped") < 0;
  unsigned digest = 0;
  for (int n = 0; n < 64; ++n) digest = 31 * digest + values[n];
  std::printf("%x\n", digest);
}
