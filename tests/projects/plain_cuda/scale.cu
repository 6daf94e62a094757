#include "scale.cuh"

__device__ float scale(float value) {
  return FACTOR * value;
}
