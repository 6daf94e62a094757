/* cuRAND's host functions, called from C. */
#include <cuda_runtime.h>
#include <curand.h>

int first_numbers(unsigned* numbers, size_t count) {
  curandGenerator_t generator;
  unsigned* on_device;
  return cudaMalloc((void**)&on_device, count * sizeof *numbers) ||
         curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT) ||
         curandGenerate(generator, on_device, count) ||
         cudaMemcpy(numbers, on_device, count * sizeof *numbers, cudaMemcpyDeviceToHost);
}
