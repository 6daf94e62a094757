// cuRAND's host functions, which must fill arrays with the same numbers from the same seed.
#include <curand.h>

#define INPUT_COUNT 256
#include "harness.hpp"

namespace {

// Draws on the device or on the host, and prints each array as a check.
class Generator {
 public:
  Generator(curandRngType_t type, bool on_host)
      : name_(std::to_string(type) + (on_host ? " on the host " : " on the device ")),
        on_host_(on_host) {
    require((on_host ? curandCreateGeneratorHost : curandCreateGenerator)(&handle, type));
  }
  ~Generator() { require(curandDestroyGenerator(handle)); }

  static void require(curandStatus_t status) {
    if (status) std::fprintf(stderr, "cuRAND returned %d\n", int(status)), std::exit(1);
  }

  template <class T, class... Parameters>
  void draw(const std::string& what, harness::Bound bound, size_t count,
            curandStatus_t (*function)(curandGenerator_t, T*, size_t, Parameters...),
            Parameters... parameters) {
    // The last number shows a write beyond the end.
    std::vector<T> numbers(count + 1, T(7));
    T* const out = on_host_ ? numbers.data() : harness::on_device(numbers);
    require(function(handle, out, count, parameters...));
    if (!on_host_) numbers = harness::on_host(out, count + 1);
    // A line lists only its first results, and the last numbers depend on more.
    std::vector<Bits> results;
    for (size_t n = count + 1; n--;) results.push_back(Result<T>::bits(numbers[n]));
    harness::print(name_ + std::to_string(++calls_) + what, Result<T>::type(), bound, results);
  }

  void words(const std::string& what, size_t count = 9) { draw(what, {}, count, curandGenerate); }

  template <class... T>
  void statuses(T... values) {
    report(name_ + "statuses", int(values)...);
  }

  curandGenerator_t handle;

 private:
  std::string name_;
  bool on_host_;
  int calls_ = 0;
};

void check(curandRngType_t type, bool on_host) {
  Generator g(type, on_host);
  const bool is_philox = type == CURAND_RNG_PSEUDO_PHILOX4_32_10;
  const size_t round = is_philox ? 4 * 65536 : 4096;
  g.words("with no seed", 5);
  g.require(curandSetPseudoRandomGeneratorSeed(g.handle, 0x123456789abcdef));
  g.words("after a new seed", round + 6);
  g.draw("uniform", {}, 1001, curandGenerateUniform);
  g.draw("uniform doubles", {}, round + 3, curandGenerateUniformDouble);
  // A normal deviate comes from the fast sine and cosine on NVIDIA.
  g.draw("normal", {0, 2e-5}, 9002, curandGenerateNormal, 1.0f, 2.0f);
  g.draw("normal doubles", {0, 4e-14}, 9002, curandGenerateNormalDouble, 1.0, 2.0);
  g.draw("log-normal", {100}, 30, curandGenerateLogNormal, 1.0f, 0.5f);
  g.draw("log-normal doubles", {20}, 30, curandGenerateLogNormalDouble, 1.0, 0.5);
  g.words("after each distribution", 2 * round);
  g.words("none", 0);
  g.require(curandSetPseudoRandomGeneratorSeed(g.handle, 0x123456789abcdef));
  g.require(curandSetGeneratorOrdering(g.handle, CURAND_ORDERING_PSEUDO_DEFAULT));
  g.words("after the same seed");
  g.require(curandSetGeneratorOffset(g.handle, (1ull << 40) + 4093));
  g.require(curandSetGeneratorOrdering(g.handle, CURAND_ORDERING_PSEUDO_LEGACY));
  g.require(curandSetStream(g.handle, nullptr));
  g.require(curandGenerateSeeds(g.handle));
  g.words("at an offset");

  float* const nowhere = nullptr;
  unsigned long long wide[2];
  g.statuses(is_philox ? 0 : curandGenerateNormal(g.handle, nowhere, 3, 0, 1),
             curandGenerateLongLong(g.handle, wide, 2),
             curandSetQuasiRandomGeneratorDimensions(g.handle, 2),
             curandSetGeneratorOrdering(g.handle, CURAND_ORDERING_QUASI_DEFAULT),
             curandGenerate(nullptr, nullptr, 0));
}

}  // namespace

ON_HOST(default_generator) {
  check(CURAND_RNG_PSEUDO_DEFAULT, false);
  check(CURAND_RNG_PSEUDO_XORWOW, true);
}

ON_HOST(philox) {
  check(CURAND_RNG_PSEUDO_PHILOX4_32_10, false);
  check(CURAND_RNG_PSEUDO_PHILOX4_32_10, true);
}

// These are another sample on AMD, so only their moments and the numbers after them are compared.
ON_HOST(other_samples) {
  std::vector<unsigned> counts(20000);
  Generator g(CURAND_RNG_PSEUDO_XORWOW, true), other(CURAND_RNG_PSEUDO_MRG32K3A, true);
  for (Generator* each : {&g, &other}) {
    g.require(curandSetPseudoRandomGeneratorSeed(each->handle, 5));
    g.require(curandGeneratePoisson(each->handle, counts.data(), counts.size(), 4));
    double sum = 0, squares = 0;
    for (const double count : counts) sum += count, squares += (count - 4) * (count - 4);
    report(each == &g ? "Poisson of XORWOW" : "Poisson of MRG32k3a",
           lround(sum / counts.size() * 5), lround(squares / counts.size() * 2));
  }
  g.words("after Poisson numbers");
}
