// 1000 values need a partial last block, which HIP gives and CUDA refuses.
#include "field.hpp"

#include <cstdio>
#include <exception>
#include <numeric>

int main() {
  try {
    for (const int count : {1024, 1000}) {
      std::vector<float> values(count, 1);
      field::twice(values);
      std::printf("%d values sum to %g\n", count, std::reduce(values.begin(), values.end()));
    }
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 1;
  }
}
