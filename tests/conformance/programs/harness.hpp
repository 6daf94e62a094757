// Declares checks, runs them and prints a line for each: its name, the type of its results, the
// error that CUDA allows in ulps and as an absolute value, and the results' bits.
//
// A line lists the first results, and an exact check ends it with a digest of all of them. With the
// argument --all it lists every result.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <functional>
#include <string>
#include <type_traits>

#include "inputs.hpp"

#ifndef INPUT_COUNT
#define INPUT_COUNT 4096
#endif
// The prefix of the runtime's names, which a program in HIP's spelling changes.
#ifndef RUNTIME
#define RUNTIME(name) cuda##name
#endif

using Bits = unsigned long long;

// The name of a result's type, and its bits. CUDA does not define the bits of a NaN, so all NaNs
// are given the same.
template <class T>
struct Result {
  static_assert(std::is_integral_v<T>, "specialise Result for this type");
  static std::string type() {
    if (std::is_same_v<T, bool>) return "bool";
    return (std::is_signed_v<T> ? "i" : "u") + std::to_string(8 * sizeof(T));
  }
  __host__ __device__ static Bits bits(T value) {
    return Bits(value) & ~Bits{0} >> (64 - 8 * sizeof(T));
  }
};

template <class T, int exponent_bits>
struct RealResult {
  static constexpr int fraction_bits = 8 * sizeof(T) - 1 - exponent_bits;
  static std::string type() {
    return "e" + std::to_string(exponent_bits) + "m" + std::to_string(fraction_bits);
  }
  __host__ __device__ static Bits bits(T value) {
    Bits bits = 0;
    memcpy(&bits, &value, sizeof value);
    const Bits magnitude = ~Bits{0} >> (65 - 8 * sizeof(T));
    return (bits & magnitude) > magnitude >> fraction_bits << fraction_bits ? magnitude : bits;
  }
};
template <>
struct Result<float> : RealResult<float, 8> {};
template <>
struct Result<double> : RealResult<double, 11> {};

template <class Pair, class T>
struct PairResult {
  static std::string type() { return Result<T>::type() + "x2"; }
  __host__ __device__ static Bits bits(Pair value) {
    return Result<T>::bits(value.x) | Result<T>::bits(value.y) << 8 * sizeof(T);
  }
};
template <>
struct Result<float2> : PairResult<float2, float> {};

// Folds several results into one, in a way that depends on their order.
template <class... T>
__host__ __device__ Bits mix(T... values) {
  Bits digest = 0;
  ((digest = (digest ^ digest >> 29) * 1000003 + Result<T>::bits(values)), ...);
  return digest;
}

// This thread's rank in its block.
__device__ inline unsigned rank() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

namespace harness {

struct Bound {
  int ulps = 0;
  double absolute = 0;
};

inline bool list_all = false;
inline std::vector<std::function<void()>> checks;

inline bool add(std::function<void()> check) {
  checks.push_back(check);
  return true;
}

inline void require(RUNTIME(Error_t) status) {
  if (status == RUNTIME(Success)) return;
  std::fprintf(stderr, "%s\n", RUNTIME(GetErrorString)(status));
  std::exit(1);
}

template <class T>
T* on_device(const std::vector<T>& values) {
  T* copy;
  require(RUNTIME(Malloc)(&copy, values.size() * sizeof(T)));
  require(RUNTIME(Memcpy)(copy, values.data(), values.size() * sizeof(T), RUNTIME(MemcpyDefault)));
  return copy;
}

// Frees the device's copy.
template <class T>
std::vector<T> on_host(T* values, std::size_t count) {
  std::vector<T> copy(count);
  require(RUNTIME(Memcpy)(copy.data(), values, count * sizeof(T), RUNTIME(MemcpyDefault)));
  require(RUNTIME(Free)(values));
  return copy;
}

inline const std::vector<Inputs>& host_inputs() {
  static const std::vector<Inputs> made = inputs::make(INPUT_COUNT);
  return made;
}

inline const Inputs* device_inputs() {
  static const Inputs* const copy = on_device(host_inputs());
  return copy;
}

inline void print(const std::string& name, const std::string& type, Bound bound,
                  const std::vector<Bits>& results) {
  const bool exact = !bound.ulps && !bound.absolute;
  const std::size_t listed = list_all ? results.size() : exact ? 96 : 256;
  std::printf("%s\t%s\t%d\t%g\t", name.c_str(), type.c_str(), bound.ulps, bound.absolute);
  Bits digest = 0;
  for (std::size_t n = 0; n < results.size(); ++n) {
    if (n < listed) std::printf("%llx ", results[n]);
    digest = inputs::scramble(digest ^ results[n]);
  }
  if (exact && listed < results.size()) std::printf("%llx", digest);
  std::printf("\n");
}

template <class Check>
__global__ void evaluate(const Inputs* inputs, Bits* results) {
  const unsigned n = blockIdx.x * blockDim.x * blockDim.y * blockDim.z + rank();
  const auto value = static_cast<const Check&>(inputs[n]).result();
  static_assert(std::is_same_v<decltype(value), const typename Check::Type>);
  results[n] = Result<typename Check::Type>::bits(value);
}

template <class Check>
void run_on_device(const std::string& name, Bound bound, unsigned blocks, dim3 block) {
  const unsigned count = blocks * block.x * block.y * block.z;
  Bits* const results = on_device(std::vector<Bits>(count));
  evaluate<Check><<<blocks, block>>>(device_inputs(), results);
  require(RUNTIME(GetLastError)());
  print(name, Result<typename Check::Type>::type(), bound, on_host(results, count));
}

template <class Check>
void run_on_host(const std::string& name, Bound bound) {
  std::vector<Bits> results;
  for (const Inputs& in : host_inputs()) {
    results.push_back(Result<typename Check::Type>::bits(Check{in}.result()));
  }
  print("host " + name, Result<typename Check::Type>::type(), bound, results);
}

template <class Check>
bool add_expression(const char* name, Bound bound) {
  return add([=] { run_on_device<Check>(name, bound, INPUT_COUNT / 256, 256); });
}

template <class Check>
bool add_on_both(const char* name, Bound bound) {
  return add_expression<Check>(name, bound) && add([=] { run_on_host<Check>(name, bound); });
}

template <class Check>
bool add_blocks(const std::string& name, std::vector<dim3> shapes) {
  return add([=] {
    for (const dim3 block : shapes) {
      char shape[40];
      std::snprintf(shape, sizeof shape, " in %ux%ux%u", block.x, block.y, block.z);
      run_on_device<Check>(name + shape, {}, 2, block);
    }
  });
}

}  // namespace harness

// Prints numbers that the host has got by itself.
template <class... T>
void report(const std::string& name, T... values) {
  harness::print(name, "u64", {}, {Result<decltype(+values)>::bits(+values)...});
}

#define JOIN_EXPANDED(a, b) a##b
#define JOIN(a, b) JOIN_EXPANDED(a, b)

#define EXPRESSION(Check, side, add, name, ulps, absolute, Stated, ...) \
  struct Check : Inputs {                                               \
    using Type = Stated;                                                \
    side auto result() const { return __VA_ARGS__; }                    \
  };                                                                    \
  const bool JOIN(added_, Check) = harness::add<Check>(name, {ulps, absolute})
#define NEW_CHECK JOIN(Check, __COUNTER__)

// An expression of the Inputs, which must have the stated type. Its result is exact, or within so
// many ulps, or else within an absolute error. Those marked BOTH run on the host too.
#define EXACT(Type, ...) \
  EXPRESSION(NEW_CHECK, __device__, add_expression, #__VA_ARGS__, 0, 0, Type, __VA_ARGS__)
#define WITHIN(ulps, Type, ...) \
  EXPRESSION(NEW_CHECK, __device__, add_expression, #__VA_ARGS__, ulps, 0, Type, __VA_ARGS__)
#define WITHIN_EITHER(ulps, absolute, Type, ...) \
  EXPRESSION(NEW_CHECK, __device__, add_expression, #__VA_ARGS__, ulps, absolute, Type, __VA_ARGS__)
#define BOTH_EXACT(Type, ...) \
  EXPRESSION(NEW_CHECK, __host__ __device__, add_on_both, #__VA_ARGS__, 0, 0, Type, __VA_ARGS__)
#define BOTH_WITHIN(ulps, Type, ...) \
  EXPRESSION(NEW_CHECK, __host__ __device__, add_on_both, #__VA_ARGS__, ulps, 0, Type, __VA_ARGS__)

// Heads a function that each thread runs, in two blocks of each shape, and that returns its result.
#define IN_BLOCKS(name, ...)                                                 \
  struct name : Inputs {                                                     \
    using Type = Bits;                                                       \
    __device__ Bits result() const;                                          \
  };                                                                         \
  const bool added_##name = harness::add_blocks<name>(#name, {__VA_ARGS__}); \
  __device__ Bits name::result() const

// Heads a function that the host runs.
#define ON_HOST(name)                           \
  void name();                                  \
  const bool added_##name = harness::add(name); \
  void name()

int main(int count, char** arguments) {
  harness::list_all = count > 1 && arguments[1] == std::string("--all");
  for (const auto& check : harness::checks) check();
}
