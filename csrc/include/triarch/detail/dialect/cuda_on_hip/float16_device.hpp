// The functions of a 16-bit type and its pair that only a device has. See float16.hpp.
#pragma GCC system_header

#define TRIARCH_DETAIL_FUSED(T, two, Word)                                              \
  TRIARCH_DETAIL_DEVICE T __hfma##two(T a, T b, T c) {                                  \
    using triarch_cuda::same_bits;                                                      \
    return same_bits<T>(                                                                \
        Format::fuse##two(same_bits<Word>(a), same_bits<Word>(b), same_bits<Word>(c))); \
  }                                                                                     \
  TRIARCH_DETAIL_DEVICE T __hfma##two##_sat(T a, T b, T c) {                            \
    return triarch_cuda::saturated(__hfma##two(a, b, c));                               \
  }                                                                                     \
  TRIARCH_DETAIL_DEVICE T __hfma##two##_relu(T a, T b, T c) {                           \
    return __hmax##two##_nan(__hfma##two(a, b, c), T{});                                \
  }
TRIARCH_DETAIL_FUSED(Real, , uint16_t)
TRIARCH_DETAIL_FUSED(Pair, 2, uint32_t)
#undef TRIARCH_DETAIL_FUSED

// Returns a * b + c, treating the pairs as complex numbers.
TRIARCH_DETAIL_DEVICE Pair __hcmadd(Pair a, Pair b, Pair c) {
  return {__hfma(__hneg(a.y), b.y, __hfma(a.x, b.x, c.x)), __hfma(a.y, b.x, __hfma(a.x, b.y, c.y))};
}

// Defines a function from `result`, a float expression of the float x. opaque() keeps the optimiser
// from evaluating it in 16 bits.
#define TRIARCH_DETAIL_FUNCTION(name, result)   \
  TRIARCH_DETAIL_DEVICE Real h##name(Real a) {  \
    const float x = a;                          \
    return triarch_cuda::opaque(result);        \
  }                                             \
  TRIARCH_DETAIL_DEVICE Pair h2##name(Pair a) { \
    return {h##name(a.x), h##name(a.y)};        \
  }
TRIARCH_DETAIL_FUNCTION(trunc, truncf(x))
TRIARCH_DETAIL_FUNCTION(ceil, ceilf(x))
TRIARCH_DETAIL_FUNCTION(floor, floorf(x))
TRIARCH_DETAIL_FUNCTION(rint, rintf(x))
TRIARCH_DETAIL_FUNCTION(sqrt, sqrtf(x))
TRIARCH_DETAIL_FUNCTION(rsqrt, rsqrtf(x))
TRIARCH_DETAIL_FUNCTION(rcp, 1 / x)
TRIARCH_DETAIL_FUNCTION(log, logf(x))
TRIARCH_DETAIL_FUNCTION(log2, log2f(x))
TRIARCH_DETAIL_FUNCTION(log10, log10f(x))
TRIARCH_DETAIL_FUNCTION(exp, expf(x))
TRIARCH_DETAIL_FUNCTION(exp2, exp2f(x))
TRIARCH_DETAIL_FUNCTION(exp10, exp10f(x))
TRIARCH_DETAIL_FUNCTION(sin, sinf(x))
TRIARCH_DETAIL_FUNCTION(cos, cosf(x))
TRIARCH_DETAIL_FUNCTION(tanh, tanhf(x))
TRIARCH_DETAIL_FUNCTION(tanh_approx, tanhf(x))
#undef TRIARCH_DETAIL_FUNCTION

TRIARCH_DETAIL_SHUFFLES(Real)
TRIARCH_DETAIL_SHUFFLES(Pair)

// These overloads are templates, because programs for Volta define their own atomicAdd for
// __nv_bfloat16.
template <int = 0>
__device__ Real atomicAdd(Real* target, Real value) {
  return triarch_cuda::atomic_update<triarch_cuda::device_scope>(
      target, [=](Real old) { return __hadd(old, value); });
}
template <int = 0>
__device__ Pair atomicAdd(Pair* target, Pair value) {
  return triarch_cuda::atomic_update<triarch_cuda::device_scope>(
      target, [=](Pair old) { return __hadd2(old, value); });
}
