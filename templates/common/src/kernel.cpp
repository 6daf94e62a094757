// A device source: Triarch compiles it with the compiler for the GPU.
#include "kernel.hpp"

#include <triarch/device.hpp>

const char* backend() {
  return triarch::device_backend;
}

void axpy(float a, const float* x, const float* y, float* out, std::size_t n, void* stream) {
  triarch::for_each(triarch::device_stream{stream}, n,
                    [=] TRIARCH_HOST_DEVICE(std::size_t i) { out[i] = a * x[i] + y[i]; });
}

void axpy_on_host(float a, const float* x, const float* y, float* out, std::size_t n) {
#if defined(TRIARCH_BACKEND_IS_CPU)
  axpy(a, x, y, out, n, nullptr);
#else
  triarch::device_buffer<float> xs(n), ys(n);
  triarch::copy(x, x + n, xs.data());
  triarch::copy(y, y + n, ys.data());
  axpy(a, xs.data(), ys.data(), ys.data(), n, nullptr);
  triarch::copy(ys.data(), ys.data() + n, out);
#endif
}
