// IEEE 754's directed roundings, made from rounding to nearest: a result is moved to its neighbour
// if the exact value lies on that side. The host compiler also reads this header, as C++11.
#pragma once
#pragma GCC system_header

#include <limits>
#include <triarch/detail/dialect/cuda_on_hip/basics.hpp>

// Calls `define` with the suffix of each of CUDA's roundings, and the rounding itself.
#define TRIARCH_DETAIL_EACH_ROUNDING(define, ...)               \
  define(_rn, triarch_cuda::Rounding::nearest, __VA_ARGS__)     \
      define(_rz, triarch_cuda::Rounding::to_zero, __VA_ARGS__) \
          define(_ru, triarch_cuda::Rounding::up, __VA_ARGS__)  \
              define(_rd, triarch_cuda::Rounding::down, __VA_ARGS__)

namespace triarch {
namespace detail {
namespace dialect {

// Rounding to odd takes the neighbour whose last bit is set. A second rounding, to a format with at
// least two bits fewer, then gives what one rounding of the exact value would.
enum class Rounding { nearest, to_zero, up, down, odd };

// Returns 1 if a > b, -1 if a < b, and 0 if they are equal or either is NaN.
template <class T>
__host__ __device__ int compare(T a, T b) {
  return (a > b) - (a < b);
}

// Returns the bits of a value under `rounding`, given its bits when rounded to nearest. `side` is
// the sign of the exact value minus the nearest one.
template <class Bits>
__host__ __device__ Bits redirect_bits(Rounding rounding, Bits nearest, int side) {
  if (side == 0) return nearest;
  const bool negative = nearest >> (8 * sizeof(Bits) - 1), outwards = negative == (side < 0);
  const bool moves = rounding == Rounding::up     ? side > 0
                     : rounding == Rounding::down ? side < 0
                     : rounding == Rounding::to_zero
                         ? !outwards
                         : rounding == Rounding::odd && nearest % 2 == 0;
  return !moves ? nearest : outwards ? nearest + 1 : nearest - 1;
}

template <class T>
__host__ __device__ T redirect(Rounding rounding, T nearest, int side) {
  using Bits = typename std::conditional<sizeof(T) == 4, uint32_t, uint64_t>::type;
  return same_bits<T>(redirect_bits(rounding, same_bits<Bits>(nearest), side));
}

__host__ __device__ inline float to_float(Rounding rounding, double value) {
  const float nearest = value;
  return redirect(rounding, nearest, compare<double>(value, nearest));
}

// Returns an integer as a double, rounded to odd at its 53rd bit or earlier.
template <class Integer>
__host__ __device__ double odd_double(Integer value) {
  const double nearest = value;
  if (sizeof value < 8 || __builtin_fabs(nearest) < 9007199254740992.0) return nearest;
  return Integer(value & 0x7ff ? (value & ~Integer(0x7ff)) | 0x800 : value);
}

// The rounding error of a sum is itself a double (Knuth's TwoSum).
struct Sum {
  double rounded, error;
};
__host__ __device__ inline Sum exact_sum(double a, double b) {
  const double sum = opaque(opaque(a) + opaque(b)), of_b = opaque(sum - a),
               of_a = opaque(sum - of_b);
  return {sum, opaque(a - of_a) + opaque(b - of_b)};
}

// Returns a * b + c, rounded to odd. A product of two floats is exact as a double.
__host__ __device__ inline double odd_fma(float a, float b, float c) {
  const Sum sum = exact_sum(double{a} * b, c);
  return redirect(Rounding::odd, sum.rounded, compare(sum.error, 0.0));
}

// Converts to an integer as NVIDIA's hardware does: a value out of range gives the nearest limit.
// NaN gives 0, or the top bit alone if either type has 64 bits.
template <class Integer, class Floating>
__host__ __device__ Integer to_integer(Rounding rounding, Floating value) {
  constexpr Integer least = std::numeric_limits<Integer>::min(),
                    most = std::numeric_limits<Integer>::max();
  constexpr Integer top_bit = Integer(1ull << (8 * sizeof(Integer) - 1));
  const Floating whole = rounding == Rounding::nearest ? __builtin_rint(value)
                         : rounding == Rounding::up    ? __builtin_ceil(value)
                         : rounding == Rounding::down  ? __builtin_floor(value)
                                                       : value;
#if defined(__HIP_DEVICE_COMPILE__)
  // For 32-bit types, AMD's instruction already clamps and turns NaN into 0. opaque() hides the
  // overflow from the optimiser.
  if (sizeof(Integer) == 4 && sizeof(Floating) == 4)
    return opaque<unsigned>(Integer(opaque(whole)));
#endif
  if (value != value) return sizeof(Integer) == 8 || sizeof(Floating) == 8 ? top_bit : 0;
  return whole >= Floating(most) ? most : whole <= Floating(least) ? least : Integer(whole);
}

}  // namespace dialect
}  // namespace detail
}  // namespace triarch
