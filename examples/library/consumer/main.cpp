#include <median.hpp>

#include <cstdio>
#include <exception>

int main() try {
  std::printf("the median is %d\n", median({9, 2, 7, 4, 5}));
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 1;
}
