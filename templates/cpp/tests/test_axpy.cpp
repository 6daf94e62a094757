#include "kernel.hpp"

#include <cstdio>
#include <numeric>
#include <vector>

int main() {
  constexpr std::size_t n = 1000;
  std::vector<float> x(n), y(n, 5), out(n);
  std::iota(x.begin(), x.end(), 0.0f);
  axpy_on_host(2, x.data(), y.data(), out.data(), n);
  for (std::size_t i = 0; i < n; ++i) {
    if (out[i] != 2 * x[i] + 5) {
      std::printf("element %zu is %g\n", i, out[i]);
      return 1;
    }
  }
}
