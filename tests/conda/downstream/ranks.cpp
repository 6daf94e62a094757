#include <triarch/kernels.hpp>

#include <cstdio>

int main() {
  int keys[] = {3, 1, 2};
  void* memory;
  triarch_backend backend;
  triarch::check(triarch_malloc(&memory, sizeof keys, nullptr));
  triarch::check(triarch_memcpy(memory, keys, sizeof keys, nullptr));
  triarch::sort_keys(static_cast<int*>(memory), 3);
  triarch::check(triarch_memcpy(keys, memory, sizeof keys, nullptr));
  triarch::check(triarch_backend_of(memory, &backend));
  std::printf("%d %d %d on %s\n", keys[0], keys[1], keys[2], triarch_backend_name(backend));
}
