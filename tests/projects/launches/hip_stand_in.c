/* Stands in for HIP's runtime under `triarch grids record`. It runs no kernel, and prints each
 * launch. A function's handle is its symbol. */
#include <stdio.h>
#include <string.h>

#ifndef NO_NAME_QUERY
const char* hipKernelNameRef(const char* function) {
  return function;
}
#endif

int hipModuleGetFunction(char** function, void* module, const char* symbol) {
  *function = strdup(symbol);
  return 0;
}

#define SIZES unsigned gx, unsigned gy, unsigned gz, unsigned lx, unsigned ly, unsigned lz

static int launch(const char* function, SIZES) {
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
