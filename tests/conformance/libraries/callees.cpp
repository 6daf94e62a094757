// Takes the place of hipBLAS, hipFFT, hipSOLVER and hipSPARSE, and says what arrives there.
#include <hip/hip_runtime_api.h>
#include <hipblas/hipblas.h>
#include <hipfft/hipfft.h>
#include <hipsolver/hipsolver.h>
#include <hipsparse/hipsparse.h>

#include <cstdio>

static hipblasMath_t math_mode;

hipblasStatus_t hipblasCreate(hipblasHandle_t*) {
  return HIPBLAS_STATUS_SUCCESS;
}

hipblasStatus_t hipblasSetAtomicsMode(hipblasHandle_t, hipblasAtomicsMode_t mode) {
  std::puts(mode == HIPBLAS_ATOMICS_NOT_ALLOWED ? "no atomics" : "atomics");
  return HIPBLAS_STATUS_SUCCESS;
}

hipblasStatus_t hipblasSetMathMode(hipblasHandle_t, hipblasMath_t mode) {
  math_mode = mode;
  return mode == HIPBLAS_TENSOR_OP_MATH ? HIPBLAS_STATUS_SUCCESS : HIPBLAS_STATUS_INVALID_ENUM;
}

hipblasStatus_t hipblasGetMathMode(hipblasHandle_t, hipblasMath_t* mode) {
  *mode = math_mode;
  return HIPBLAS_STATUS_SUCCESS;
}

hipblasStatus_t hipblasStrsm(hipblasHandle_t, hipblasSideMode_t side, hipblasFillMode_t fill,
                             hipblasOperation_t operation, hipblasDiagType_t diagonal, int m, int n,
                             const float*, const float*, int lda, float*, int ldb) {
  std::printf("%s %s %s %s %d %d %d %d\n", side == HIPBLAS_SIDE_LEFT ? "left" : "right",
              fill == HIPBLAS_FILL_MODE_LOWER ? "lower" : "upper",
              operation == HIPBLAS_OP_N ? "plain" : "transposed",
              diagonal == HIPBLAS_DIAG_NON_UNIT ? "general" : "unit", m, n, lda, ldb);
  return m < 0 ? HIPBLAS_STATUS_INVALID_VALUE : HIPBLAS_STATUS_SUCCESS;
}

hipsolverStatus_t hipsolverDnDsyevd(hipsolverHandle_t, hipsolverEigMode_t job,
                                    hipblasFillMode_t fill, int n, double*, int lda, double*,
                                    double*, int, int*) {
  std::printf("%s %s %d %d\n", job == HIPSOLVER_EIG_MODE_VECTOR ? "vectors" : "values",
              fill == HIPBLAS_FILL_MODE_LOWER ? "lower" : "upper", n, lda);
  return n < 0 ? HIPSOLVER_STATUS_NOT_SUPPORTED : HIPSOLVER_STATUS_SUCCESS;
}

hipsparseStatus_t hipsparseSpMV(hipsparseHandle_t, hipsparseOperation_t operation, const void*,
                                hipsparseConstSpMatDescr_t, hipsparseConstDnVecDescr_t, const void*,
                                const hipsparseDnVecDescr_t, hipDataType type,
                                hipsparseSpMVAlg_t method, void*) {
  std::printf("%s %s %s\n", operation == HIPSPARSE_OPERATION_TRANSPOSE ? "transposed" : "plain",
              type == HIP_R_64F ? "double" : "other",
              method == HIPSPARSE_SPMV_CSR_ALG1 ? "csr" : "other");
  return HIPSPARSE_STATUS_NOT_SUPPORTED;
}

// As rocFFT may, these ruin their input. They give its first and its last element, and the caller
// has put the index of the last in the output.
template <class Real, class Complex>
hipfftResult ruin(Real* in, Complex* out) {
  const int last = out->x;
  Real ends[2];
  if (hipMemcpy(ends, in, sizeof(Real), hipMemcpyDefault) ||
      hipMemcpy(ends + 1, in + last, sizeof(Real), hipMemcpyDefault) ||
      hipMemset(in, 0, (last + 1) * sizeof(Real)) || hipDeviceSynchronize()) {
    return HIPFFT_EXEC_FAILED;
  }
  *out = {ends[0], ends[1]};
  return HIPFFT_SUCCESS;
}
hipfftResult hipfftExecR2C(hipfftHandle, float* in, hipfftComplex* out) {
  return ruin(in, out);
}
hipfftResult hipfftExecD2Z(hipfftHandle, double* in, hipfftDoubleComplex* out) {
  return ruin(in, out);
}

static int plan_object;
hipfftResult hipfftCreate(hipfftHandle* plan) {
  *plan = reinterpret_cast<hipfftHandle>(&plan_object);
  return HIPFFT_SUCCESS;
}

#define TAKES_THE_PLAN(name, ...)                                                      \
  hipfftResult hipfft##name(hipfftHandle plan __VA_OPT__(, ) __VA_ARGS__) {            \
    return plan == reinterpret_cast<hipfftHandle>(&plan_object) ? HIPFFT_SUCCESS       \
                                                                : HIPFFT_INVALID_PLAN; \
  }
#define SHAPE(name, ...)                               \
  TAKES_THE_PLAN(MakePlan##name, __VA_ARGS__, size_t*) \
  TAKES_THE_PLAN(GetSize##name, __VA_ARGS__, size_t*)
#define MANY(Integer) \
  int, Integer*, Integer*, Integer, Integer, Integer*, Integer, Integer, hipfftType, Integer
SHAPE(1d, int, hipfftType, int)
SHAPE(2d, int, int, hipfftType)
SHAPE(3d, int, int, int, hipfftType)
SHAPE(Many, MANY(int))
SHAPE(Many64, MANY(long long))
TAKES_THE_PLAN(Destroy)
TAKES_THE_PLAN(GetSize, size_t*)
TAKES_THE_PLAN(SetAutoAllocation, int)
TAKES_THE_PLAN(SetWorkArea, void*)
TAKES_THE_PLAN(SetStream, hipStream_t)
TAKES_THE_PLAN(ExecC2C, hipfftComplex*, hipfftComplex*, int)
TAKES_THE_PLAN(ExecZ2Z, hipfftDoubleComplex*, hipfftDoubleComplex*, int)
TAKES_THE_PLAN(ExecC2R, hipfftComplex*, float*)
TAKES_THE_PLAN(ExecZ2D, hipfftDoubleComplex*, double*)
