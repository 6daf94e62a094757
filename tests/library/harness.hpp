// What the library's test programs share. They need no test framework, so that they build on any
// cluster with nothing downloaded.
#pragma once

#include <triarch/kernels.hpp>

#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <string>
#include <utility>
#include <vector>

#define EXPECT(condition) expect((condition), __FILE__, __LINE__, #condition)
#define EXPECT_ERROR(call, status, words) \
  expect(fails_with((call), status, words), __FILE__, __LINE__, #call " fails with " words)
#define CASE(function) {#function, function}

inline void expect(bool holds, const char* file, int line, const std::string& what) {
  if (!holds) throw std::runtime_error(file + (":" + std::to_string(line)) + ": " + what);
}

inline bool fails_with(triarch_status got, triarch_status wanted, const char* words) {
  const std::string message = triarch_last_error();
  if (got == wanted && message.find(words) != std::string::npos) return true;
  std::printf("got status %d: %s\n", got, message.c_str());
  return false;
}

// A copy of host data in the memory of the backend under test.
template <class T>
class OnDevice {
 public:
  explicit OnDevice(const std::vector<T>& values) : size_(values.size()) {
    const triarch::context where(BUILT_BACKEND);
    triarch::check(triarch_malloc(&memory_, size_ * sizeof(T), &where));
    triarch::check(triarch_memcpy(memory_, values.data(), size_ * sizeof(T), nullptr));
  }
  OnDevice(const OnDevice&) = delete;
  OnDevice& operator=(const OnDevice&) = delete;
  ~OnDevice() { triarch_free(memory_, nullptr); }

  T* begin() const { return static_cast<T*>(memory_); }
  T* end() const { return begin() + size_; }

  std::vector<T> read() const {
    std::vector<T> values(size_);
    triarch::check(triarch_memcpy(values.data(), memory_, size_ * sizeof(T), nullptr));
    return values;
  }

 private:
  void* memory_ = nullptr;
  std::size_t size_;
};

// ONLY_CASE in the environment picks one, as for a run under a slow checker.
inline int run_cases(std::initializer_list<std::pair<const char*, void (*)()>> cases) {
  const char* const only = std::getenv("ONLY_CASE");
  int ran = 0, failed = 0;
  for (const auto& [name, function] : cases) {
    if (only && std::string(only) != name) continue;
    ++ran;
    try {
      function();
    } catch (const std::exception& failure) {
      std::printf("FAILED %s: %s\n", name, failure.what());
      ++failed;
    }
  }
  std::printf("%s: %d of %d cases hold\n", triarch_backend_name(BUILT_BACKEND), ran - failed, ran);
  return failed || !ran ? 1 : 0;
}
