// The functions' largest errors over many arguments, against the host's long doubles. An error
// beyond CUDA's bound may be too rare to show in the few results that the record has of a check.
#include <algorithm>
#include <cmath>

#include "harness.hpp"

constexpr unsigned samples = 1 << 15;

template <class T>
struct Sample {
  T x, y, z, w, result;
};

template <class Function, class T>
__global__ void apply(Sample<T>* all) {
  Sample<T>& s = all[blockIdx.x * blockDim.x + threadIdx.x];
  s.result = Function::on_device(s.x, s.y, s.z, s.w);
}

// The arguments have either sign, and sizes from 2^-6 to 2^5.
template <class Function, class T>
bool is_within(int ulps) {
  Bits drawn = 0;
  const auto draw = [&] {
    const long long bits = inputs::scramble(drawn++);
    return T(std::ldexp(double(bits), int(bits & 7) + int(bits >> 3 & 3) - 68));
  };
  std::vector<Sample<T>> all(samples);
  for (Sample<T>& s : all) s = {draw(), draw(), draw(), draw()};
  Sample<T>* const copy = harness::on_device(all);
  apply<Function><<<samples / 256, 256>>>(copy);
  all = harness::on_host(copy, samples);
  return std::all_of(all.begin(), all.end(), [&](const Sample<T>& s) {
    T exact = Function::on_host(s.x, s.y, s.z, s.w);
    for (int n = 0; n < ulps; ++n) exact = std::nextafter(exact, s.result);
    return exact == s.result || (exact != exact && s.result != s.result);
  });
}

// The bounds are for floats and for doubles. The reference is an expression of x, y, z and w.
#define ACCURACY(name, arguments, float_ulps, double_ulps, ...)                              \
  struct Of_##name {                                                                         \
    __device__ static float on_device(float x, float y, float z, float w) {                  \
      return name##f arguments;                                                              \
    }                                                                                        \
    __device__ static double on_device(double x, double y, double z, double w) {             \
      return name arguments;                                                                 \
    }                                                                                        \
    static long double on_host(long double x, long double y, long double z, long double w) { \
      return __VA_ARGS__;                                                                    \
    }                                                                                        \
  };                                                                                         \
  ON_HOST(check_##name) {                                                                    \
    report("near(" #name ")", is_within<Of_##name, float>(float_ulps),                       \
           is_within<Of_##name, double>(double_ulps));                                       \
  }                                                                                          \
  static_assert(true)
#define UNARY(name, float_ulps, double_ulps) \
  ACCURACY(name, (x), float_ulps, double_ulps, name##l(x))

#include "unary_bounds.hpp"
ACCURACY(rsqrt, (x), 2, 1, 1 / sqrtl(x));
ACCURACY(rcbrt, (x), 1, 1, 1 / cbrtl(x));
ACCURACY(erfcx, (x), 4, 4, expl(x* x) * erfcl(x));
ACCURACY(normcdf, (x), 5, 5, erfcl(-x / sqrtl(2)) / 2);
ACCURACY(pow, (x, y), 4, 2, powl(x, y));
ACCURACY(atan2, (x, y), 3, 2, atan2l(x, y));
ACCURACY(hypot, (x, y), 3, 2, hypotl(x, y));
ACCURACY(rhypot, (x, y), 2, 1, 1 / hypotl(x, y));
ACCURACY(norm3d, (x, y, z), 3, 2, sqrtl(x* x + y * y + z * z));
ACCURACY(rnorm3d, (x, y, z), 2, 1, 1 / sqrtl(x * x + y * y + z * z));
ACCURACY(norm4d, (x, y, z, w), 3, 2, sqrtl(x* x + y * y + z * z + w * w));
ACCURACY(rnorm4d, (x, y, z, w), 2, 1, 1 / sqrtl(x * x + y * y + z * z + w * w));
