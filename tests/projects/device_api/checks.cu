#include <triarch/sort.hpp>

#include <algorithm>
#include <cstdio>
#include <numeric>
#include <vector>

static_assert(__cplusplus >= 202002L, "device sources follow the target's standard");

static bool sorts_by_key(std::size_t n) {
  triarch::device_buffer<int> keys(n), values(n), copied;
  int *const k = keys.data(), *const v = values.data();
  triarch::for_each(n, [=] TRIARCH_HOST_DEVICE(std::size_t i) {
    k[i] = static_cast<int>(i * 7919 % 1000);
    v[i] = static_cast<int>(i);
  });
  triarch::sort_by_key(k, k + n, v, std::greater<int>());
  copied = triarch::device_buffer<int>(n);
  triarch::copy(v, v + n, copied.data());

  std::vector<int> got(n), expected(n);
  triarch::copy(copied.data(), copied.data() + n, got.data());
  std::iota(expected.begin(), expected.end(), 0);
  std::stable_sort(expected.begin(), expected.end(),
                   [](long a, long b) { return a * 7919 % 1000 > b * 7919 % 1000; });
  return got == expected;
}

extern "C" int checks() {
  try {
    const bool right = sorts_by_key(0) && sorts_by_key(1) && sorts_by_key(100003);
    std::printf("%s on %s\n", right ? "right" : "wrong", triarch::device_backend);
    return !right;
  } catch (const std::exception& error) {
    std::printf("%s\n", error.what());
    return 1;
  }
}
