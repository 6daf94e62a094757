// CUDA's <cuda_fp8.h>: the formats E4M3 and E5M2. They are converted in software, as MI300's own
// formats of 8 bits have another bias. The host compiler also reads this header, as C++11.
#pragma once
#pragma GCC system_header

#include <cuda_bf16.h>
#include <cuda_fp16.h>

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned __nv_fp8x4_storage_t;
enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE };
enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 };

// Rounds to the nearest, and a tie to even. E4M3 has no infinity, so it overflows to NaN.
__host__ __device__ inline __nv_fp8_storage_t __nv_cvt_double_to_fp8(
    double value, __nv_saturation_t saturation, __nv_fp8_interpretation_t format) {
  const bool is_e4m3 = format == __NV_E4M3;
  const int fraction_bits = is_e4m3 ? 3 : 2, least_exponent = is_e4m3 ? -6 : -14;
  const unsigned largest = is_e4m3 ? 0x7e : 0x7b;
  const uint64_t bits = triarch_cuda::same_bits<uint64_t>(value), size = bits << 1 >> 1;
  if (size > 0x7ff0000000000000) return 0x7f;
  const unsigned sign = bits >> 63 << 7;
  const int exponent = int(size >> 52) - 1023;
  if (exponent < least_exponent - fraction_bits - 1) return sign;

  // A subnormal result keeps fewer digits. A carry out of the digits raises the exponent.
  const int above_least = exponent - least_exponent;
  const int dropped = 52 - fraction_bits + (above_least < 0 ? -above_least : 0);
  const uint64_t digits = (size << 12 >> 12) | uint64_t{1} << 52;
  const uint64_t below_half = (uint64_t{1} << (dropped - 1)) - 1;
  const unsigned code = ((digits + below_half + (digits >> dropped & 1)) >> dropped) +
                        (above_least < 0 ? 0 : above_least << fraction_bits);
  if (code <= largest) return sign | code;
  return sign | (saturation == __NV_SATFINITE ? largest : largest + 1);
}

__host__ __device__ inline __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t code,
                                                              __nv_fp8_interpretation_t format) {
  const unsigned size = code & 0x7f, sign = code >> 7 << 15;
  if (size > (format == __NV_E4M3 ? 0x7e : 0x7c)) return {triarch_cuda::canonical_nan};
  if (format == __NV_E5M2) return {uint16_t(code << 8)};  // the upper byte of a half
  // An E4M3 number's bits, once shifted, are those of a half that is 256 times smaller.
  return {triarch_cuda::Half::nearest(256 * triarch_cuda::Half::widen(sign | size << 7))};
}

__host__ __device__ inline __half2_raw __nv_cvt_fp8x2_to_halfraw2(
    __nv_fp8x2_storage_t codes, __nv_fp8_interpretation_t format) {
  return {__nv_cvt_fp8_to_halfraw(codes, format).x, __nv_cvt_fp8_to_halfraw(codes >> 8, format).x};
}

#define TRIARCH_DETAIL_FROM(name, T, widened)                                    \
  __host__ __device__ inline __nv_fp8_storage_t __nv_cvt_##name##_to_fp8(        \
      T value, __nv_saturation_t saturation, __nv_fp8_interpretation_t format) { \
    return __nv_cvt_double_to_fp8(widened, saturation, format);                  \
  }
TRIARCH_DETAIL_FROM(float, float, value)
TRIARCH_DETAIL_FROM(halfraw, __half_raw, triarch_cuda::Half::widen(value.x))
TRIARCH_DETAIL_FROM(bfloat16raw, __nv_bfloat16_raw, triarch_cuda::Bfloat16::widen(value.x))
#undef TRIARCH_DETAIL_FROM

#define TRIARCH_DETAIL_FROM(name, Pair)                                            \
  __host__ __device__ inline __nv_fp8x2_storage_t __nv_cvt_##name##2_to_fp8x2(     \
      Pair pair, __nv_saturation_t saturation, __nv_fp8_interpretation_t format) { \
    return __nv_cvt_##name##_to_fp8({pair.x}, saturation, format) |                \
           __nv_cvt_##name##_to_fp8({pair.y}, saturation, format) << 8;            \
  }
TRIARCH_DETAIL_FROM(double, double2)
TRIARCH_DETAIL_FROM(float, float2)
TRIARCH_DETAIL_FROM(halfraw, __half2_raw)
TRIARCH_DETAIL_FROM(bfloat16raw, __nv_bfloat162_raw)
#undef TRIARCH_DETAIL_FROM

namespace triarch {
namespace detail {
namespace dialect {

// The 8-bit types saturate when they are constructed from a wider type.
template <__nv_fp8_interpretation_t format>
struct Float8 {
  __nv_fp8_storage_t __x;

  Float8() = default;
  template <class T, class = typename std::enable_if<std::is_convertible<T, float>::value>::type>
  __host__ __device__ explicit Float8(T value)
      : __x(__nv_cvt_double_to_fp8(double(value), __NV_SATFINITE, format)) {}

  __host__ __device__ explicit operator __half() const {
    return __nv_cvt_fp8_to_halfraw(__x, format);
  }
  __host__ __device__ explicit operator __nv_bfloat16() const { return float(*this); }
  // A conversion to an integer clamps, as it does from a half.
  template <class T, class = typename std::enable_if<std::is_arithmetic<T>::value>::type>
  __host__ __device__ explicit operator T() const {
    return __half(__nv_cvt_fp8_to_halfraw(__x, format)).operator T();
  }
};

template <__nv_fp8_interpretation_t format>
struct Float8x2 {
  __nv_fp8x2_storage_t __x;

  Float8x2() = default;
  template <class Pair, class = decltype(double(Pair::x), double(Pair::y))>
  __host__ __device__ explicit Float8x2(Pair pair)
      : __x(Float8<format>(pair.x).__x | Float8<format>(pair.y).__x << 8) {}

  __host__ __device__ explicit operator __half2() const {
    return __nv_cvt_fp8x2_to_halfraw2(__x, format);
  }
  __host__ __device__ explicit operator float2() const {
    return __half22float2(__nv_cvt_fp8x2_to_halfraw2(__x, format));
  }
};

template <__nv_fp8_interpretation_t format>
struct Float8x4 {
  __nv_fp8x4_storage_t __x;

  Float8x4() = default;
  template <class Pair>
  __host__ __device__ explicit Float8x4(Pair low, Pair high)
      : __x(Float8x2<format>(low).__x | unsigned{Float8x2<format>(high).__x} << 16) {}
  template <class Four, class = decltype(Four::w)>
  __host__ __device__ explicit Float8x4(Four four)
      : Float8x4(make_double2(four.x, four.y), make_double2(four.z, four.w)) {}

  __host__ __device__ explicit operator float4() const {
    const float2 low = __half22float2(__nv_cvt_fp8x2_to_halfraw2(__x, format));
    const float2 high = __half22float2(__nv_cvt_fp8x2_to_halfraw2(__x >> 16, format));
    return {low.x, low.y, high.x, high.y};
  }
};

}  // namespace dialect
}  // namespace detail
}  // namespace triarch

// These types are structures, not aliases, because sources forward-declare them.
#define TRIARCH_DETAIL_TYPES(count, Base)                         \
  struct __nv_fp8##count##_e4m3 : triarch_cuda::Base<__NV_E4M3> { \
    using Base::Base;                                             \
  };                                                              \
  struct __nv_fp8##count##_e5m2 : triarch_cuda::Base<__NV_E5M2> { \
    using Base::Base;                                             \
  };
TRIARCH_DETAIL_TYPES(, Float8)
TRIARCH_DETAIL_TYPES(x2, Float8x2)
TRIARCH_DETAIL_TYPES(x4, Float8x4)
#undef TRIARCH_DETAIL_TYPES
