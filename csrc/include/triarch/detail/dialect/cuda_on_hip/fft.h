// cuFFT keeps the input of a real-to-complex transform that is out of place, and rocFFT may
// overwrite it. So such a transform is given a copy, and a plan remembers its stream and how far
// its input reaches. This header is also compiled as C.
#pragma once
#pragma GCC system_header

#include <stdlib.h>

typedef struct triarch_detail_fft_plan {
  hipfftHandle hip;
  hipStream_t stream;
  size_t real_inputs;  // the span from the first input to the last, in elements
}* cufftHandle;

// Defines a function that returns the index of the last input of the last transform, plus one. With
// no `embedding` the inputs are contiguous.
#define TRIARCH_DETAIL_REACH(name, Integer)                                                     \
  static inline size_t name(int rank, const Integer* sizes, const Integer* embedding,           \
                            Integer stride, Integer distance, Integer batch) {                  \
    size_t last = 0;                                                                            \
    for (int axis = 0; axis < rank; ++axis) {                                                   \
      last = last * (embedding ? embedding : sizes)[axis] + sizes[axis] - 1;                    \
    }                                                                                           \
    return embedding ? (batch - 1) * (size_t)distance + last * stride + 1 : batch * (last + 1); \
  }
TRIARCH_DETAIL_REACH(triarch_detail_reach, int)
TRIARCH_DETAIL_REACH(triarch_detail_reach64, long long)
#undef TRIARCH_DETAIL_REACH

static inline cufftResult cufftCreate(cufftHandle* plan) {
  *plan = (cufftHandle)calloc(1, sizeof **plan);
  if (!*plan) return CUFFT_ALLOC_FAILED;
  const cufftResult status = hipfftCreate(&(*plan)->hip);
  if (status) free(*plan), *plan = NULL;
  return status;
}

static inline cufftResult cufftDestroy(cufftHandle plan) {
  if (!plan) return CUFFT_INVALID_PLAN;
  const cufftResult status = hipfftDestroy(plan->hip);
  free(plan);
  return status;
}

#define TRIARCH_DETAIL_LIST(...) __VA_ARGS__
// Defines a function that takes a plan and the `parameters`, and passes them on as `arguments`. If
// the hipFFT call succeeds, the function evaluates the macro's last argument.
#define TRIARCH_DETAIL_OF_A_PLAN(name, parameters, arguments, ...)                          \
  static inline cufftResult cufft##name(cufftHandle plan, TRIARCH_DETAIL_LIST parameters) { \
    if (!plan) return CUFFT_INVALID_PLAN;                                                   \
    const cufftResult status = hipfft##name(plan->hip, TRIARCH_DETAIL_LIST arguments);      \
    if (!status) (void)(__VA_ARGS__);                                                       \
    return status;                                                                          \
  }
// Defines cufftMakePlan and cufftGetSize for one shape of transform.
#define TRIARCH_DETAIL_SHAPE(shape, parameters, arguments, reach)                            \
  TRIARCH_DETAIL_OF_A_PLAN(MakePlan##shape, (TRIARCH_DETAIL_LIST parameters, size_t* work),  \
                           (TRIARCH_DETAIL_LIST arguments, work), plan->real_inputs = reach) \
  TRIARCH_DETAIL_OF_A_PLAN(GetSize##shape, (TRIARCH_DETAIL_LIST parameters, size_t* work),   \
                           (TRIARCH_DETAIL_LIST arguments, work), 0)
// Defines cufftMakePlan, cufftGetSize and cufftPlan for one shape of transform.
#define TRIARCH_DETAIL_PLAN(shape, parameters, arguments, reach)                                  \
  TRIARCH_DETAIL_SHAPE(shape, parameters, arguments, reach)                                       \
  static inline cufftResult cufftPlan##shape(cufftHandle* plan, TRIARCH_DETAIL_LIST parameters) { \
    size_t work;                                                                                  \
    cufftResult status = cufftCreate(plan);                                                       \
    if (status) return status;                                                                    \
    status = cufftMakePlan##shape(*plan, TRIARCH_DETAIL_LIST arguments, &work);                   \
    if (status) cufftDestroy(*plan), *plan = NULL;                                                \
    return status;                                                                                \
  }
#define TRIARCH_DETAIL_MANY(Integer)                                                            \
  (int rank, Integer* sizes, Integer* in, Integer in_stride, Integer in_distance, Integer* out, \
   Integer out_stride, Integer out_distance, cufftType type, Integer batch)
#define TRIARCH_DETAIL_MANY_ARGUMENTS \
  (rank, sizes, in, in_stride, in_distance, out, out_stride, out_distance, type, batch)

TRIARCH_DETAIL_PLAN(1d, (int x, cufftType type, int batch), (x, type, batch), (size_t)x* batch)
TRIARCH_DETAIL_PLAN(2d, (int x, int y, cufftType type), (x, y, type), (size_t)x* y)
TRIARCH_DETAIL_PLAN(3d, (int x, int y, int z, cufftType type), (x, y, z, type), (size_t)x * y * z)
TRIARCH_DETAIL_PLAN(Many, TRIARCH_DETAIL_MANY(int), TRIARCH_DETAIL_MANY_ARGUMENTS,
                    triarch_detail_reach(rank, sizes, in, in_stride, in_distance, batch))
TRIARCH_DETAIL_SHAPE(Many64, TRIARCH_DETAIL_MANY(long long), TRIARCH_DETAIL_MANY_ARGUMENTS,
                     triarch_detail_reach64(rank, sizes, in, in_stride, in_distance, batch))

TRIARCH_DETAIL_OF_A_PLAN(GetSize, (size_t* work), (work), 0)
TRIARCH_DETAIL_OF_A_PLAN(SetAutoAllocation, (int allocates), (allocates), 0)
TRIARCH_DETAIL_OF_A_PLAN(SetWorkArea, (void* work), (work), 0)
TRIARCH_DETAIL_OF_A_PLAN(SetStream, (cudaStream_t stream), (stream), plan->stream = stream)
TRIARCH_DETAIL_OF_A_PLAN(ExecC2C, (cufftComplex * in, cufftComplex* out, int sign), (in, out, sign),
                         0)
TRIARCH_DETAIL_OF_A_PLAN(ExecZ2Z, (cufftDoubleComplex * in, cufftDoubleComplex* out, int sign),
                         (in, out, sign), 0)
TRIARCH_DETAIL_OF_A_PLAN(ExecC2R, (cufftComplex * in, cufftReal* out), (in, out), 0)
TRIARCH_DETAIL_OF_A_PLAN(ExecZ2D, (cufftDoubleComplex * in, cufftDoubleReal* out), (in, out), 0)

#define TRIARCH_DETAIL_FROM_REALS(name, Real, Complex)                                        \
  static inline cufftResult cufft##name(cufftHandle plan, Real* in, Complex* out) {           \
    if (!plan || !plan->real_inputs) return CUFFT_INVALID_PLAN;                               \
    if ((void*)in == (void*)out) return hipfft##name(plan->hip, in, out);                     \
    const size_t size = plan->real_inputs * sizeof(Real);                                     \
    void* copy;                                                                               \
    if (hipMallocAsync(&copy, size, plan->stream)) return CUFFT_ALLOC_FAILED;                 \
    const cufftResult status = hipMemcpyAsync(copy, in, size, hipMemcpyDefault, plan->stream) \
                                   ? CUFFT_EXEC_FAILED                                        \
                                   : hipfft##name(plan->hip, (Real*)copy, out);               \
    return hipFreeAsync(copy, plan->stream) ? CUFFT_EXEC_FAILED : status;                     \
  }
TRIARCH_DETAIL_FROM_REALS(ExecR2C, cufftReal, cufftComplex)
TRIARCH_DETAIL_FROM_REALS(ExecD2Z, cufftDoubleReal, cufftDoubleComplex)

#undef TRIARCH_DETAIL_FROM_REALS
#undef TRIARCH_DETAIL_MANY_ARGUMENTS
#undef TRIARCH_DETAIL_MANY
#undef TRIARCH_DETAIL_PLAN
#undef TRIARCH_DETAIL_SHAPE
#undef TRIARCH_DETAIL_OF_A_PLAN
#undef TRIARCH_DETAIL_LIST
