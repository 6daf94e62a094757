#include "kernel.hpp"

#include <triarch/device.hpp>

const char* backend() {
  return triarch::device_backend;
}

std::vector<float> saxpy(float a, const std::vector<float>& x, std::vector<float> y) {
  const std::size_t n = x.size();
  if (y.size() != n) throw std::invalid_argument("x and y differ in length");
  triarch::device_buffer<float> memory(2 * n);
  float* const xs = memory.data();
  float* const ys = triarch::copy(x.data(), x.data() + n, xs);
  triarch::copy(y.data(), y.data() + n, ys);
  triarch::for_each(n, [=] TRIARCH_HOST_DEVICE(std::size_t i) { ys[i] += a * xs[i]; });
  triarch::copy(ys, ys + n, y.data());
  return y;
}
