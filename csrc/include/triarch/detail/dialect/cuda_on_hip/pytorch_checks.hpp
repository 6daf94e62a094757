// ATen's checks of a maths library's status, for CUDA sources on a ROCm PyTorch. PyTorch's macros
// take only HIP's enumerations, and the dialect's functions return CUDA's. Success is 0 in all
// these enumerations.
#pragma once
#pragma GCC system_header

#include <cublas_v2.h>
#include <cusparse.h>

#define TRIARCH_DETAIL_TORCH_CHECK(call, text)                                          \
  do {                                                                                  \
    const int triarch_status = (call);                                                  \
    TORCH_CHECK(!triarch_status, "CUDA error: status ", triarch_status, " from " text); \
  } while (0)

#undef TORCH_CUDABLAS_CHECK
#undef TORCH_CUDASPARSE_CHECK
#undef TORCH_CUSOLVER_CHECK
#define TORCH_CUDABLAS_CHECK(call) TRIARCH_DETAIL_TORCH_CHECK(call, #call)
#define TORCH_CUDASPARSE_CHECK(call) TRIARCH_DETAIL_TORCH_CHECK(call, #call)
#define TORCH_CUSOLVER_CHECK(call) TRIARCH_DETAIL_TORCH_CHECK(call, #call)
