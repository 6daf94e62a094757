// In CUDA, and in HIP from version 7, the last error stays until it is read. In HIP 6 the next call
// that succeeds clears it, so with HIP 6 each call and launch first saves the error. This header is
// also compiled as C.
#pragma once
#pragma GCC system_header

#if HIP_VERSION_MAJOR >= 7
#define TRIARCH_DETAIL_KEEPING_ERRORS(call) call
#else

// The variable is weak, so all libraries of a program share it.
__attribute__((weak, visibility("default"))) __thread hipError_t triarch_detail_kept_error;

static inline hipError_t triarch_detail_keep(hipError_t status) {
  if (status != hipSuccess && status != hipErrorNotReady) triarch_detail_kept_error = status;
  return status;
}

static inline hipError_t triarch_detail_peek_at_last_error(void) {
  (void)triarch_detail_keep(hipPeekAtLastError());
  return triarch_detail_kept_error;
}

static inline hipError_t triarch_detail_get_last_error(void) {
  const hipError_t last = triarch_detail_peek_at_last_error();
  (void)hipGetLastError();
  triarch_detail_kept_error = hipSuccess;
  return last;
}

#define hipPeekAtLastError triarch_detail_peek_at_last_error
#define hipGetLastError triarch_detail_get_last_error
#define TRIARCH_DETAIL_KEEPING_ERRORS(call) \
  triarch_detail_keep(((void)triarch_detail_peek_at_last_error(), call))

#if defined(__HIP__)
// The compiler starts each <<<>>> with a call of __hipPushCallConfiguration. These declarations
// send that call through the function below, and give the runtime's function another name.
extern "C" hipError_t __hipPushCallConfiguration(dim3, dim3, size_t,
                                                 hipStream_t) __asm__("triarch_detail_push_launch");
hipError_t triarch_hip_push_launch(dim3, dim3, size_t,
                                   hipStream_t) __asm__("__hipPushCallConfiguration");

extern "C" inline hipError_t __hipPushCallConfiguration(dim3 grid, dim3 block, size_t shared,
                                                        hipStream_t stream) {
  return TRIARCH_DETAIL_KEEPING_ERRORS(triarch_hip_push_launch(grid, block, shared, stream));
}
#endif
#endif
