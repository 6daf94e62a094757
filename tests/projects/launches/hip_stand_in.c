/* Stands in for HIP's runtime where there is no AMD GPU. It runs no kernel, and prints each launch.
 * Like the runtime, it refuses a partial block for a uniform kernel: those in UNIFORM_SYMBOLS. A
 * function's handle is its symbol. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  unsigned x, y, z;
} dim3;

static struct {
  const void* stub;
  const char* symbol;
} registered[16];

void __hipRegisterFunction(void* modules, const void* stub, char* function, const char* symbol) {
  static int count;
  registered[count].stub = stub;
  registered[count++].symbol = symbol;
}

const char* hipKernelNameRefByPtr(const void* stub, void* stream) {
  int k = 0;
  while (registered[k].stub != stub) ++k;
  return registered[k].symbol;
}

#ifndef NO_NAME_QUERY
const char* hipKernelNameRef(const char* function) {
  return function;
}
#endif

int hipGetFuncBySymbol(const char** function, const void* stub) {
  *function = hipKernelNameRefByPtr(stub, NULL);
  return 0;
}

int hipModuleGetFunction(char** function, void* module, const char* symbol) {
  *function = strdup(symbol);
  return 0;
}

#define SIZES unsigned gx, unsigned gy, unsigned gz, unsigned lx, unsigned ly, unsigned lz

static int launch(const char* function, SIZES) {
  const char* const uniform = getenv("UNIFORM_SYMBOLS");
  if ((gx % lx || gy % ly || gz % lz) && uniform && strstr(uniform, function)) return 1;
  printf("launched %s: %u %u %u\n", function, gx, gy, gz);
  return fflush(stdout);
}

int hipExtModuleLaunchKernel(const char* function, SIZES) {
  return launch(function, gx, gy, gz, lx, ly, lz);
}

int hipHccModuleLaunchKernel(const char* function, SIZES) {
  return launch(function, gx, gy, gz, lx, ly, lz);
}

int hipModuleLaunchKernel(const char* function, SIZES) {
  return launch(function, gx * lx, gy * ly, gz * lz, lx, ly, lz);
}

int hipLaunchKernel(const void* stub, dim3 grid, dim3 block) {
  return launch(hipKernelNameRefByPtr(stub, NULL), grid.x * block.x, grid.y * block.y,
                grid.z * block.z, block.x, block.y, block.z);
}

int hipMalloc(void** memory, size_t bytes) {
  return !(*memory = malloc(bytes));
}

int hipFree(void* memory) {
  free(memory);
  return 0;
}

int hipMemcpy(void* to, const void* from, size_t bytes) {
  return !memcpy(to, from, bytes);
}

int hipStreamSynchronize(void* stream) {
  return 0;
}

int hipGetLastError(void) {
  return 0;
}
