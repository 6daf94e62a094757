#include "kernel.hpp"

#include <cstdio>

int main() {
  const float x[] = {1, 2}, y[] = {10, 20};
  float out[2];
  axpy_on_host(2, x, y, out, 2);
  std::printf("%g %g, on %s\n", out[0], out[1], backend());
}
