// Declares the functions of ROCm's device libraries that <hip/hip_fp16.h> and <hip/hip_bf16.h> call
// up to HIP 7.2, and that clang no longer declares from version 23. The build includes this header
// first when it pairs such a HIP with such a clang.
#pragma once

#define TRIARCH_DETAIL_DECLARE(name)                              \
  __attribute__((device)) float __ocml_##name##_f32(float);       \
  __attribute__((device)) _Float16 __ocml_##name##_f16(_Float16); \
  __attribute__((device)) triarch_half2 __ocml_##name##_2f16(triarch_half2)

extern "C" {
typedef _Float16 triarch_half2 __attribute__((ext_vector_type(2)));
typedef short triarch_short2 __attribute__((ext_vector_type(2)));

TRIARCH_DETAIL_DECLARE(cos);
TRIARCH_DETAIL_DECLARE(exp);
TRIARCH_DETAIL_DECLARE(exp2);
TRIARCH_DETAIL_DECLARE(exp10);
TRIARCH_DETAIL_DECLARE(log);
TRIARCH_DETAIL_DECLARE(log2);
TRIARCH_DETAIL_DECLARE(log10);
TRIARCH_DETAIL_DECLARE(rsqrt);
TRIARCH_DETAIL_DECLARE(sin);
TRIARCH_DETAIL_DECLARE(sqrt);
__attribute__((device)) _Float16 __ocml_fma_f16(_Float16, _Float16, _Float16);
__attribute__((device)) triarch_half2 __ocml_fma_2f16(triarch_half2, triarch_half2, triarch_half2);
__attribute__((device)) triarch_short2 __ocml_isinf_2f16(triarch_half2);
__attribute__((device)) float __ockl_fdot2(triarch_half2, triarch_half2, float, bool);
}

#undef TRIARCH_DETAIL_DECLARE
