#include "median.hpp"

#include <triarch/sort.hpp>

int median(const std::vector<int>& values) {
  const std::size_t n = values.size();
  if (!n) throw std::invalid_argument("there is no median of nothing");
  triarch::device_buffer<int> memory(n);
  triarch::sort(memory.data(), triarch::copy(values.data(), values.data() + n, memory.data()));
  int middle = 0;
  triarch::copy(memory.data() + n / 2, memory.data() + n / 2 + 1, &middle);
  return middle;
}
