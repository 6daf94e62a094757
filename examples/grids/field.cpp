// One file with kernels of both kinds. They have the same body, so only the grid sets them apart.
#include "field.hpp"

#include <triarch/device.hpp>
#include <triarch/launch.hpp>

namespace field {

template <class T>
__global__ void scale(T* values, T factor) {
  values[blockIdx.x * blockDim.x + threadIdx.x] *= factor;
}

template <class T>
__global__ void scale_tail(T* values, T factor) {
  values[blockIdx.x * blockDim.x + threadIdx.x] *= factor;
}

void twice(std::vector<float>& values) {
  constexpr unsigned block = 256;
  const auto count = static_cast<unsigned>(values.size());
  triarch::device_buffer<float> memory(count);
  triarch::copy(values.data(), values.data() + count, memory.data());
  triarch::launch_global(count % block ? scale_tail<float> : scale<float>, {count, block},
                         memory.data(), 2);
  triarch::copy(memory.data(), memory.data() + count, values.data());
}

}  // namespace field
