// cuBLAS gives the same bits in every run unless atomics are asked for. hipBLAS before ROCm 7
// allows atomics by default, so cublasCreate turns them off here. This header is also compiled as
// C.
#pragma once
#pragma GCC system_header

static inline cublasStatus_t triarch_detail_create_blas(cublasHandle_t* handle) {
  const cublasStatus_t status = cublasCreate(handle);
  return status ? status : cublasSetAtomicsMode(*handle, CUBLAS_ATOMICS_NOT_ALLOWED);
}
#undef cublasCreate
#undef cublasCreate_v2
#define cublasCreate triarch_detail_create_blas
#define cublasCreate_v2 triarch_detail_create_blas

static inline const char* cublasGetStatusName(cublasStatus_t status) {
  const char* const name = triarch_detail_name_in_cublasStatus_t(status);
  return name ? name : "<unknown>";
}
#define cublasGetStatusString cublasGetStatusName
