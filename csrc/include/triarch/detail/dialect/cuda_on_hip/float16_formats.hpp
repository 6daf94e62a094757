// The two formats of 16 bits, as operations on their bits. The host compiler also reads this
// header, as C++11.
#pragma once
#pragma GCC system_header

#include <math.h>

#include <triarch/detail/dialect/cuda_on_hip/rounding.hpp>

namespace triarch {
namespace detail {
namespace dialect {

constexpr uint16_t canonical_nan = 0x7fff;

// Does a format's arithmetic in floats. A float has over twice the digits, so rounding twice does
// no harm.
template <class Format>
struct ThroughFloats {
  __host__ __device__ static uint16_t add(uint16_t a, uint16_t b) {
    return Format::nearest(opaque(Format::widen(a) + Format::widen(b)));
  }
  __host__ __device__ static uint16_t multiply(uint16_t a, uint16_t b) {
    return Format::nearest(opaque(Format::widen(a) * Format::widen(b)));
  }
  __host__ __device__ static uint16_t divide(uint16_t a, uint16_t b) {
    return Format::nearest(opaque(Format::widen(a) / Format::widen(b)));
  }

  // These apply the operations to two numbers that are packed in a word.
  __host__ __device__ static uint32_t add2(uint32_t a, uint32_t b) {
    return add(a, b) | uint32_t{add(a >> 16, b >> 16)} << 16;
  }
  __host__ __device__ static uint32_t multiply2(uint32_t a, uint32_t b) {
    return multiply(a, b) | uint32_t{multiply(a >> 16, b >> 16)} << 16;
  }
  __host__ __device__ static uint32_t fuse2(uint32_t a, uint32_t b, uint32_t c) {
    return Format::fuse(a, b, c) | uint32_t{Format::fuse(a >> 16, b >> 16, c >> 16)} << 16;
  }
};

// IEEE 754's binary16: 5 bits of exponent and 10 of fraction.
struct Half : ThroughFloats<Half> {
  static constexpr uint16_t infinity = 0x7c00;

#if defined(__HIP_DEVICE_COMPILE__)
  __host__ __device__ static _Float16 native(uint16_t a) { return same_bits<_Float16>(a); }
  __host__ __device__ static uint16_t bits(_Float16 a) { return same_bits<uint16_t>(a); }

  __host__ __device__ static float widen(uint16_t a) { return native(a); }
  // Rounds a float to a half. Without opaque(), clang would fuse a product and this conversion into
  // an instruction that adds +0, and so loses a -0.
  __host__ __device__ static uint16_t nearest(float a) {
    return bits(__builtin_constant_p(a) ? a : opaque(a));
  }
  __host__ __device__ static uint16_t add(uint16_t a, uint16_t b) {
    return bits(native(a) + native(b));
  }
  __host__ __device__ static uint16_t multiply(uint16_t a, uint16_t b) {
    return bits(native(a) * native(b));
  }
  __host__ __device__ static uint16_t fuse(uint16_t a, uint16_t b, uint16_t c) {
    return bits(__builtin_fmaf16(native(a), native(b), native(c)));
  }

  using Two = _Float16 __attribute__((ext_vector_type(2)));
  __host__ __device__ static Two two(uint32_t a) { return same_bits<Two>(a); }
  __host__ __device__ static uint32_t add2(uint32_t a, uint32_t b) {
    return same_bits<uint32_t>(two(a) + two(b));
  }
  __host__ __device__ static uint32_t multiply2(uint32_t a, uint32_t b) {
    return same_bits<uint32_t>(two(a) * two(b));
  }
  __host__ __device__ static uint32_t fuse2(uint32_t a, uint32_t b, uint32_t c) {
    return same_bits<uint32_t>(__builtin_elementwise_fma(two(a), two(b), two(c)));
  }
#else
  __host__ __device__ static uint16_t fuse(uint16_t a, uint16_t b, uint16_t c) {
    return nearest(to_float(Rounding::odd, odd_fma(widen(a), widen(b), widen(c))));
  }

  __host__ __device__ static float widen(uint16_t a) {
    const uint32_t size = a & 0x7fff;
    const float value = size < 0x400      ? size / 16777216.0f
                        : size < infinity ? same_bits<float>((size << 13) + (112u << 23))
                                          : same_bits<float>(size << 13 | 0x7f800000u);
    return a >> 15 ? -value : value;
  }

  __host__ __device__ static uint16_t nearest(float a) {
    const uint32_t sign = same_bits<uint32_t>(a) >> 31 << 15,
                   size = same_bits<uint32_t>(a) & 0x7fffffff;
    if (size > 0x7f800000) return canonical_nan;
    if (size >= 0x477ff000) return sign | infinity;  // from 65520
    // Below 2^-14 a half is a multiple of 2^-24, which is also the last place of a float near 0.5.
    // So adding 0.5 does the rounding.
    if (size < 0x38800000)
      return sign | (same_bits<uint32_t>(opaque(same_bits<float>(size) + 0.5f)) & 0x7ff);
    return sign | (size - (112u << 23) + 0xfff + (size >> 13 & 1)) >> 13;
  }
#endif
};

// bfloat16 is the upper half of a float.
struct Bfloat16 : ThroughFloats<Bfloat16> {
  static constexpr uint16_t infinity = 0x7f80;

  __host__ __device__ static float widen(uint16_t a) { return same_bits<float>(uint32_t{a} << 16); }
  __host__ __device__ static uint16_t nearest(float a) {
    const uint32_t bits = same_bits<uint32_t>(a);
    return (bits & 0x7fffffff) > 0x7f800000 ? canonical_nan
                                            : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
  }

  // Returns a * b + c, rounded once. Rounding the float result again goes wrong only where it lies
  // halfway between two bfloat16 values.
  __host__ __device__ static uint16_t fuse(uint16_t a, uint16_t b, uint16_t c) {
    const float sum = __builtin_fmaf(widen(a), widen(b), widen(c));
    if (__builtin_expect(uint16_t(same_bits<uint32_t>(sum)) != 0x8000, true)) return nearest(sum);
    return nearest(to_float(Rounding::odd, odd_fma(widen(a), widen(b), widen(c))));
  }
};

template <class Format>
__host__ __device__ uint16_t narrow(Rounding rounding, float value) {
  const uint16_t nearest = Format::nearest(value);
  return redirect_bits(rounding, nearest, compare(value, Format::widen(nearest)));
}

template <class Format>
__host__ __device__ uint16_t narrow(Rounding rounding, double value) {
  return narrow<Format>(rounding, to_float(Rounding::odd, value));
}

template <class Format, class Integer>
__host__ __device__ uint16_t narrow(Rounding rounding, Integer value) {
  return sizeof value <= 2 ? narrow<Format>(rounding, float(value))
                           : narrow<Format>(rounding, odd_double(value));
}

// Returns the larger or the smaller operand. A number is preferred to NaN, and -0 is less than +0.
template <class Format>
__host__ __device__ uint16_t extreme(bool larger, uint16_t a, uint16_t b) {
  const float x = Format::widen(a), y = Format::widen(b);
  if (x != x) return y != y ? canonical_nan : b;
  if (x == y) return larger ? a & b : a | b;
  return (larger ? y > x : y < x) ? b : a;
}

}  // namespace dialect
}  // namespace detail
}  // namespace triarch
